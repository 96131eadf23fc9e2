#![no_main]

use libfuzzer_sys::arbitrary::Unstructured;
use wasm_smith::{Config, Module};

/// What a guesser exports, and some of what it may import.
const EXPORTS: &str = r#"(module (memory (export "memory") 1)
    (func (export "guesser_v1_start") (param i64 i32))
    (func (export "guesser_v1_turn") (param i32 i32) (result i32) unreachable))"#;
const IMPORTS: &str = r#"(module
    (import "ratrace_v1" "log" (func (param i32 i32)))
    (import "ratrace_v1" "param" (func (param i32 i32 i32 i32) (result i32)))
    (import "wasi_snapshot_preview1" "fd_write" (func (param i32 i32 i32 i32) (result i32)))
    (import "wasi_snapshot_preview1" "args_get" (func (param i32 i32) (result i32)))
    (import "wasi_snapshot_preview1" "poll_oneoff" (func (param i32 i32 i32 i32) (result i32)))
    (import "wasi_snapshot_preview1" "clock_time_get" (func (param i32 i64 i32) (result i32)))
    (import "wasi_snapshot_preview1" "random_get" (func (param i32 i32) (result i32))))"#;

fn config(choices: u8) -> Config {
    Config {
        // Seldom, as most such modules use `externref`, which the sandbox refuses.
        reference_types_enabled: choices.is_multiple_of(8),
        // Otherwise most trap on their data segments, before any code has run.
        disallow_traps: choices >= 128,
        exports: wat::parse_str(EXPORTS).ok(),
        available_imports: wat::parse_str(IMPORTS).ok(),
        // The one memory comes with the exports.
        max_memories: 0,
        max_tables: 1,
        max_table_elements: 100,
        max_funcs: 12,
        exceptions_enabled: false,
        gc_enabled: false,
        memory64_enabled: false,
        relaxed_simd_enabled: false,
        tail_call_enabled: false,
        threads_enabled: false,
        wide_arithmetic_enabled: false,
        ..Config::default()
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [choices, bytes @ ..] = bytes else { return };
    if let Ok(module) = Module::new(config(*choices), &mut Unstructured::new(bytes)) {
        let module = module.to_bytes();
        // A bot may use more stack than this thread has.
        let thread = std::thread::Builder::new().stack_size(80 << 20);
        thread.spawn(move || ratrace::fuzzing::valid_modules(&module)).unwrap().join().unwrap();
    }
});
