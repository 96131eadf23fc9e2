//! The slowest modules to compile that fit inside the sandbox's bounds.

use crate::rig::{Rig, on_cores};

/// A function's body, given a size.
type Body = fn(usize) -> String;

fn each(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

/// `count` locals that are all live across `middle`.
fn live_across(count: usize, middle: &str) -> String {
    let load = each(count, |local| format!("global.get 0 local.set {} call $other ", local + 1));
    format!(
        "(local {}) {load} {middle} {}",
        "i32 ".repeat(count),
        each(count, |local| format!("local.get {} global.set 0 ", local + 1))
    )
}

const SHAPES: [(&str, Body); 14] = [
    ("arithmetic", |size| {
        format!(
            "local.get 0 {} global.set 0",
            "local.get 0 i32.mul i32.const 7 i32.xor ".repeat(size)
        )
    }),
    ("loads", |size| format!("local.get 0 {} global.set 0", "i32.load ".repeat(size))),
    ("loads with live locals", |size| {
        live_across(size / 10, &format!("local.get 0 {} global.set 0", "i32.load ".repeat(size)))
    }),
    ("square roots", |size| {
        let roots = "f32.sqrt ".repeat(size);
        format!("local.get 0 f32.reinterpret_i32 {roots} i32.reinterpret_f32 global.set 0")
    }),
    ("conversions", |size| {
        format!("local.get 0 {} global.set 0", "f32.convert_i32_u i32.trunc_f32_u ".repeat(size))
    }),
    ("loops", |size| "(loop (br_if 0 (global.get 0))) ".repeat(size)),
    ("nested loops with live locals", |size| {
        live_across(size, &("loop ".repeat(size) + &"global.get 0 br_if 0 end ".repeat(size)))
    }),
    ("branches with live locals", |size| {
        live_across(
            size,
            &each(size, |local| {
                format!(
                    "(if (global.get 0) (then (local.set {} (global.get 0)) call $other))",
                    local + 1
                )
            }),
        )
    }),
    ("calls", |size| "call $other ".repeat(size)),
    ("ways to return", |size| "call $other (br_if 0 (global.get 0)) ".repeat(size)),
    ("indirect calls", |size| "(call_indirect (global.get 0)) ".repeat(size)),
    ("memory copies", |size| {
        "(memory.copy (local.get 0) (global.get 0) (local.get 0)) ".repeat(size)
    }),
    ("table copies", |size| {
        "(table.copy (local.get 0) (global.get 0) (local.get 0)) ".repeat(size)
    }),
    ("table writes", |size| "(table.set (global.get 0) (ref.func $other)) ".repeat(size)),
];

fn write(rig: &Rig, import: &str, body: &str, copies: usize) {
    let functions = format!("(func (param i32) {body})").repeat(copies);
    rig.wat("bot.wasm", &format!(
        r#"(module {import} (memory 1) (table 1 funcref) (global (mut i32) (i32.const 0)) (func $other) (elem declare func $other)
             (func (export "guesser_v1_turn") (param i32 i32) (result i32) i32.const 0) {functions})"#
    ));
}

/// An unknown import stops `check` after the bounds, and before compiling.
fn fits(rig: &Rig, body: &str, copies: usize) -> bool {
    write(rig, r#"(import "stop" "here" (func))"#, body, copies);
    String::from_utf8_lossy(&rig.command("check bot.wasm").output().unwrap().stdout)
        .contains("unknown import")
}

/// Within a few percent.
fn largest(fits: impl Fn(usize) -> bool) -> usize {
    let mut size = 1;
    while fits(2 * size) {
        size *= 2;
    }
    (1..6)
        .map(|halving| size >> halving)
        .collect::<Vec<_>>()
        .into_iter()
        .fold(size, |size, step| if step > 0 && fits(size + step) { size + step } else { size })
}

pub fn worst_cases(rig: &Rig) {
    for (what, body) in SHAPES {
        let size = largest(|size| fits(rig, &body(size), 1));
        let copies = largest(|copies| fits(rig, &body(size), copies));
        write(rig, "", &body(size), copies);
        let cost = on_cores(1, || rig.cost("check bot.wasm"));
        println!(
            "compiling {what:<30} {copies:>3} × {size:<7} {:>5.1} s {:>5.0} MiB",
            cost.seconds, cost.mib
        );
    }
}
