//! How close ratrace comes to the engine's own speed.

use std::hint::black_box;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use ratrace_sdk::fluffy_cat::{MAX_ROUNDS, Start};
use ratrace_sdk::harness;
use ratrace_sdk::wumpus::Board;

use crate::bare;
use crate::rig::{Rig, best, on_cores, project, report, seconds, succeed};

const IDLE_CAT: &str =
    r#"(module (func (export "cat_v1_turn") (param i64) (result i32) i32.const 0))"#;
const RUNNER: &str =
    r#"(module (func (export "mouse_v1_turn") (param i32 i32 i32 i32) (result i32) i32.const 82))"#;

/// Lays out and grows its memory as a Rust bot with the default stack and allocator does.
const GROWER: &str = r#"(module (memory 17) (global $next (mut i32) (i32.const -1))
    (func (export "guesser_v1_start") (param i64 i32)
      (i32.store (i32.const 1048000) (i32.const 1))
      (i32.store (i32.mul (memory.grow (i32.const 1)) (i32.const 65536)) (i32.const 1)))
    (func (export "guesser_v1_turn") (param i32 i32) (result i32)
      (global.set $next (i32.add (global.get $next) (i32.const 1))) (global.get $next)))"#;

fn nanoseconds(ours: f64, theirs: f64) -> String {
    format!("{:.0} ns against {:.0} ns", ours * 1e9, theirs * 1e9)
}

fn times(ours: f64, theirs: f64) -> String {
    format!("{ours:.2} s against {theirs:.2} s")
}

pub fn long_games(rig: &Rig, python: &Path) {
    let (cat, mouse) = (rig.wat("cat.wasm", IDLE_CAT), rig.wat("mouse.wasm", RUNNER));
    let round_of = |cat: &str, games: u32| {
        let tournament = format!(
            "[fluffy-cat]\ngames = {games}\nstarts = [[1, 0]]\ncats = ['{cat}']\nmice = ['mouse.wasm']"
        );
        let seconds = rig.best_run(1, &tournament);
        assert_eq!(rig.results()["leaderboards"][1]["rows"][0]["score"], f64::from(MAX_ROUNDS - 1));
        seconds / f64::from(games * MAX_ROUNDS)
    };
    let ours = round_of("cat.wasm", 2_000);
    let bare = bare::chases(&cat, &mouse, 1_000, 10_000) / 1e7;
    report(
        "a round, against a bare wasmtime loop",
        &nanoseconds(ours, bare),
        ours / bare,
        "at most 1.5× the time",
    );

    for (output, target) in [("native", None), ("stdio.wasm", Some("--target=wasm32-wasi"))] {
        succeed(
            Command::new("clang")
                .args(target)
                .arg("-O2")
                .arg(project("bench/idle_cat.c"))
                .arg("-o")
                .arg(rig.path(output)),
        );
    }
    let pipes =
        [1, 2].map(|cores| on_cores(cores, || best(|| round_on_pipes(&rig.path("native")))));
    for (pipes, cores) in pipes.into_iter().zip(["one core", "two cores"]) {
        report(
            &format!("the same, against pipes on {cores}"),
            &nanoseconds(ours, pipes),
            pipes / ours,
            "at least 100× faster",
        );
    }

    let printed =
        on_cores(1, || succeed(Command::new(python).arg(project("bench/kaggle_chase.py"))).stdout);
    let kaggle: f64 = String::from_utf8_lossy(&printed).lines().last().unwrap().parse().unwrap();
    report(
        "the same, against kaggle-environments",
        &nanoseconds(ours, kaggle),
        kaggle / ours,
        "at least 5,000× faster",
    );

    let stdio = round_of("stdio.wasm", 200);
    for (pipes, cores) in pipes.into_iter().zip(["one core", "two cores"]) {
        report(
            &format!("a stdio round, against pipes on {cores}"),
            &nanoseconds(stdio, pipes),
            pipes / stdio,
            "at least 20× faster",
        );
    }
}

/// This process is the judge, as in a contest.
fn round_on_pipes(cat: &Path) -> f64 {
    const ROUNDS: u64 = 30_000;
    let mut cat = Command::new(cat).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut moves) =
        (cat.stdin.take().unwrap(), BufReader::new(cat.stdout.take().unwrap()).lines());
    let seconds = seconds(|| {
        for round in (0..ROUNDS).rev() {
            assert_eq!(moves.next().unwrap().unwrap(), "0");
            input
                .write_all(
                    format!("{}\n", (round % 10_000 + u64::from(round > 0)).pow(2)).as_bytes(),
                )
                .unwrap();
        }
    });
    cat.wait().unwrap();
    seconds / ROUNDS as f64
}

pub fn short_games(rig: &Rig) {
    let on_one_and_two = |bot: &str, games: u32| {
        [1, 2].map(|cores| {
            rig.best_run(cores, &format!("[wumpus]\ngames = {games}\nguessers = ['{bot}']"))
        })
    };
    let [one, two] = on_one_and_two("builtin:eliminator", 200_000);
    let bare =
        bare::hunts(&std::fs::read(project("host/bundled/eliminator.wasm")).unwrap(), 200_000);
    report(
        "200,000 short games, against a bare loop",
        &times(one, bare),
        one / bare,
        "at most 2× the time",
    );
    report(
        "the same, on two cores against one",
        &times(two, one),
        one / two,
        "at least 1.6× faster",
    );

    rig.wat("grower.wasm", GROWER);
    let [one, two] = on_one_and_two("grower.wasm", 50_000);
    report("a bot that grows its memory, likewise", &times(two, one), one / two, "faster");
}

pub fn champions(rig: &Rig) {
    let seeds: Vec<u64> = (10_000..1_000_000).step_by(99).collect();
    let ours =
        rig.best_run(1, &format!("[wumpus]\nboards = {seeds:?}\nguessers = ['builtin:bayes']"));
    let hunt =
        |&seed: &u64| drop(black_box(harness::hunt::<bayes::Bayes>(Board::classic(seed), 0)));
    let native = on_cores(1, || best(|| seconds(|| seeds.iter().for_each(hunt))));
    report(
        "bayes, against the same code native",
        &times(ours, native),
        ours / native,
        "aim: 2× the time",
    );

    let starts: Vec<[i32; 2]> =
        (0..5_000).map(|index| [1 + index % 700, index * 37 % 700]).collect();
    let ours = rig.best_run(1, &format!("[fluffy-cat]\nstarts = {starts:?}\ncats = ['builtin:stalker']\nmice = ['builtin:coward']"));
    let chase = |(seed, &[x, y]): (u64, &[i32; 2])| {
        black_box(harness::chase::<stalker::Stalker, coward::Coward>(
            Start::new(x, y).unwrap(),
            MAX_ROUNDS,
            seed,
            0,
        ));
    };
    let native = on_cores(1, || best(|| seconds(|| (0..).zip(&starts).for_each(chase))));
    report("stalker, likewise", &times(ours, native), ours / native, "aim: 2× the time");
}
