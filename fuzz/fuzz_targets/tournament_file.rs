#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| ratrace::fuzzing::tournament_file(bytes));
