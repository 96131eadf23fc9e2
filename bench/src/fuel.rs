//! Whether any abuse buys more time for a unit of fuel than a plain loop does.

use crate::rig::{Rig, report};

const IMPORTS: &str = r#"
    (import "ratrace_v1" "log" (func $log (param i32 i32)))
    (import "wasi_snapshot_preview1" "clock_time_get" (func $clock (param i32 i64 i32) (result i32)))
    (import "wasi_snapshot_preview1" "random_get" (func $random (param i32 i32) (result i32)))
    (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
    (import "wasi_snapshot_preview1" "fd_sync" (func $unsupported (param i32) (result i32)))"#;

/// Each is the body of a loop. The parameter `$zero` hides a constant from the optimiser.
const ABUSES: [(&str, &str); 16] = [
    ("a plain loop", ""),
    ("memory.grow by 0", "(drop (memory.grow (local.get $zero)))"),
    (
        "memory.fill of 0 bytes",
        "(memory.fill (local.get $zero) (local.get $zero) (local.get $zero))",
    ),
    (
        "memory.fill of 64 KiB",
        "(memory.fill (local.get $zero) (local.get $zero) (i32.const 65536))",
    ),
    ("table.copy", "(table.copy (i32.const 1) (local.get $zero) (i32.const 999))"),
    ("table.grow by 0", "(drop (table.grow (ref.null func) (local.get $zero)))"),
    ("indirect calls", "(call_indirect (param i32) (local.get $zero) (local.get $zero))"),
    ("deep recursion", "(call $descend (i32.const 20000))"),
    ("square roots", "(local.set $real (f64.sqrt (f64.add (local.get $real) (f64.const 3))))"),
    ("empty log calls", "(call $log (local.get $zero) (local.get $zero))"),
    ("a log flood", "(call $log (local.get $zero) (i32.const 1000))"),
    ("reading the clock", "(drop (call $clock (local.get $zero) (i64.const 0) (local.get $zero)))"),
    ("random bytes", "(drop (call $random (local.get $zero) (i32.const 65536)))"),
    (
        "empty writes",
        "(drop (call $write (i32.const 2) (local.get $zero) (i32.const 1000) (i32.const 9000)))",
    ),
    ("unsupported WASI calls", "(drop (call $unsupported (local.get $zero)))"),
    // It stops one page short with an illegal move, since the fuel of a turn that traps is unknown.
    (
        "allocation up to the cap",
        "(if (i32.eq (memory.grow (i32.const 1)) (i32.const 1023)) (then (return (i32.const -1))))",
    ),
];

/// The seconds and the fuel of one game.
fn game(rig: &Rig, body: &str, games: u32) -> (f64, f64) {
    rig.wat("bot.wasm", &format!(
        r#"(module {IMPORTS} (memory (export "memory") 1) (table 1000 funcref) (elem (i32.const 0) $descend)
             (func $descend (param i32) (if (local.get 0) (then (call $descend (i32.sub (local.get 0) (i32.const 1))))))
             (func (export "guesser_v1_turn") (param $zero i32) (param $distance i32) (result i32) (local $real f64)
               (if (i32.ge_s (local.get $distance) (i32.const 0)) (then (loop {body} (br 0))))
               (i32.const 0)))"#
    ));
    let seconds =
        rig.time(1, &format!("[wumpus]\ngames = {games}\nboards = [132]\nguessers = ['bot.wasm']"));
    (
        seconds / f64::from(games),
        2.0 * rig.results()["leaderboards"][0]["rows"][0]["fuel_per_turn"].as_f64().unwrap(),
    )
}

pub fn prices(rig: &Rig) {
    let mut plain = None;
    for (what, body) in ABUSES {
        let (seconds, fuel) = game(rig, body, if body.contains("return") { 2_000 } else { 10 });
        let each = 1e9 * seconds / fuel;
        report(
            what,
            &format!("{each:.2} ns a unit of fuel"),
            each / *plain.get_or_insert(each),
            "at most 5× a plain loop's",
        );
    }
    let touch = "(if (i32.eqz (local.get $zero)) (then (drop (memory.grow (i32.const 1023)))))
                 (i32.store (local.get $zero) (i32.const 1))
                 (if (i32.eq (local.tee $zero (i32.add (local.get $zero) (i32.const 4096))) (i32.const 0x4000000))
                   (then (return (i32.const -1))))";
    println!(
        "touching every page of 64 MiB, which a game can do once: {:.0} ms",
        1e3 * game(rig, touch, 20).0
    );
}
