use serde_json::json;

use crate::support::*;

#[test]
fn the_verdict_follows_each_roles_direction() {
    let desk = Desk::new();
    for (a, b, verdict, sign) in [
        ("eliminator", "sweeper", "better", -1.0),
        ("sniffer", "tracker", "worse", 1.0),
        ("coward", "drifter", "better", 1.0),
    ] {
        let result = desk.json(&format!("compare builtin:{a} builtin:{b}"));
        let [low, middle, high] = [&result["ci95"][0], &result["difference"], &result["ci95"][1]]
            .map(|value| value.as_f64().unwrap());
        assert!(
            result["verdict"] == verdict
                && low < middle
                && middle < high
                && sign * low > 0.0
                && sign * high > 0.0,
            "{result}"
        );
        assert_eq!(result, desk.json(&format!("compare builtin:{a} builtin:{b} --jobs 1")));
    }
    desk.run("compare builtin:bayes builtin:eliminator")
        .ok()
        .says("bayes is better than eliminator")
        .says("fewer moves");
    desk.run("compare builtin:bayes builtin:tracker").exits(2).says("it is a cat, not a guesser");
}

#[test]
fn bots_that_play_identically_are_told_so_at_once() {
    let desk = Desk::new();
    desk.wat("same.wasm", &guesser("", "(global.get $turn)"));
    for (other, games) in [("builtin:sweeper", 0), ("same.wasm", 200)] {
        let result = desk.json(&format!("compare builtin:sweeper {other}"));
        assert_eq!(
            json!([result["verdict"], result["difference"], result["games"], result["identical"]]),
            json!(["undecided", 0.0, games, true])
        );
    }
}

#[test]
fn equal_bots_are_undecided_at_the_cap_on_a_tournaments_boards() {
    let desk = Desk::with("[wumpus]\nboards = 'uniform'\nguessers = ['not-needed.wasm']");
    desk.wat("backwards.wasm", &guesser("", "(i32.sub (i32.const 99) (global.get $turn))"));
    let result = desk.json(
        "compare builtin:sweeper backwards.wasm --tournament tournament.toml --max-scenarios 3000",
    );
    assert_eq!(
        json!([result["verdict"], result["games"], result["identical"]]),
        json!(["undecided", 3_000, false])
    );
}

#[test]
fn a_tournament_file_gives_the_opponents() {
    let desk = Desk::with(SMALL);
    let result = desk.json(
        "compare builtin:tracker builtin:stalker --tournament tournament.toml --max-scenarios 3",
    );
    assert_eq!(json!([result["games"], result["ci95"]]), json!([6, null]));
}
