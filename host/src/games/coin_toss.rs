//! A third game, for tests alone: call a coin ten times. It shows that a game is one module and
//! one registration, and holds the test that every game must pass.

use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::{Better, Game, Int, Prompt, Protocol, Role, Rules, Story};
use crate::play::{Chair, Ending};
use crate::seed::{Deal, Listing};
use crate::view::{Ink, Screen};

const TOSSES: u32 = 10;

pub static GAME: Game = Game {
    name: "coin-toss",
    title: "Coin Toss",
    roles: &[Role {
        name: "caller",
        plural: "callers",
        better: Better::Higher,
        parameters: &[Int::I32],
        is_legal: |call| matches!(call, 0 | 1),
        legal_answers: "0 or 1",
        protocol: Protocol {
            write_prompt: |&[coin, ..], text| text.extend(format!("{coin}\n").bytes()),
            read_prompt: |_, lines| {
                lines.parsed("0 or 1", |line| Some([line.parse().ok()?, 0, 0, 0]))
            },
            write_move: |call| call.to_string(),
            read_move: |line| line.parse().map_err(|_| "a call is 0 or 1"),
        },
        starter: "none",
    }],
    unit: "right calls",
    scoring: "The caller is shown the coin first.",
    turn: "toss",
    default_games: 50,
    keys: &[],
    read_rules: |_| Ok(Arc::new(CoinToss)),
};

struct CoinToss;

impl Rules for CoinToss {
    fn settings(&self) -> Map<String, Value> {
        Map::new()
    }

    fn listed(&self) -> Option<Listing> {
        None
    }

    fn spread(&self) -> f64 {
        TOSSES.into()
    }

    fn opening(&self, _: usize, _: &Deal) -> Prompt {
        [0; 4]
    }

    fn turn_limit(&self) -> u32 {
        TOSSES
    }

    fn scenario(&self, deal: &Deal) -> (&'static str, Value) {
        ("coins", deal.dice().below(1 << TOSSES).into())
    }

    fn play(&self, deal: &Deal, chairs: &mut [Chair]) -> Ending {
        let (coins, mut turns, mut score) = (deal.dice().below(1 << TOSSES) as i64, 0, 0);
        let result = (0..TOSSES).map(|toss| coins >> toss & 1).try_for_each(|coin| {
            score += i32::from(i64::from(chairs[0].ask_legal(&[coin, 0, 0, 0])?) == coin);
            turns += 1;
            Ok(())
        });
        Ending { turns, score, result: result.map(|()| ("called", (score == 10).then_some(0))) }
    }

    fn retell(&self, _: &Deal, answers: &[Vec<i32>]) -> Box<dyn Story> {
        Box::new(answers[0].clone())
    }
}

impl Story for Vec<i32> {
    fn turns(&self) -> usize {
        self.len()
    }

    fn moves(&self, turn: usize) -> Value {
        json!(self[..turn].last())
    }

    fn caption(&self, turn: usize) -> String {
        format!("call {}", self.moves(turn))
    }

    fn picture(&self, turn: usize) -> Value {
        self.moves(turn)
    }

    fn draw(&self, turn: usize, screen: &mut Screen) {
        screen.write(0, 0, &self.caption(turn), Ink::Plain);
    }
}

mod tests {
    use super::*;
    use crate::config::Config;
    use crate::report::{Format, Report};
    use crate::roster::Roster;
    use crate::schedule::Shard;
    use crate::store::Store;
    use crate::{play, tasks};

    fn roster(folder: &std::path::Path, more: &str) -> Roster {
        for (name, call) in [("copier", "local.get 0"), ("heads", "i32.const 1")] {
            let wat = format!(
                r#"(module (func (export "caller_v1_turn") (param i32) (result i32) {call}))"#
            );
            std::fs::write(folder.join(format!("{name}.wasm")), wat::parse_str(wat).unwrap())
                .unwrap();
        }
        let file = format!("[coin-toss]\ncallers = ['*.wasm']\n{more}");
        Roster::of(Config::parse(&file, &folder.join("toss.toml")).unwrap()).unwrap()
    }

    #[test]
    fn a_third_game_runs_through_schedule_store_statistics_and_report() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open_or_create(&folder.path().join("toss.db")).unwrap();
        let (_, counts) = tasks::run::run(&store, roster(folder.path(), ""), Shard::WHOLE).unwrap();
        assert_eq!(counts.played, 100);

        let tournament = store.last_tournament().unwrap();
        let written = |format| {
            let mut out = Vec::new();
            Report::new(&store, &tournament).unwrap().write(format, true, &mut out).unwrap();
            String::from_utf8(out).unwrap()
        };
        let json: Value = serde_json::from_str(&written(Format::Json)).unwrap();
        let rows = &json["leaderboards"][0]["rows"];
        assert_eq!(
            [&rows[0]["bot"], &rows[0]["score"], &rows[0]["wins"]],
            [&json!("copier"), &json!(10.0), &json!(50)]
        );
        assert!((4.0..6.0).contains(&rows[1]["gap"].as_f64().unwrap()));
        for format in [Format::Table, Format::Markdown, Format::Html] {
            assert!(written(format).contains("Callers: mean right calls, higher is better"));
        }
    }

    #[test]
    fn every_game_repeats_itself_retells_itself_and_draws_on_any_screen() {
        let folder = tempfile::tempdir().unwrap();
        let others = "[wumpus]\nguessers = ['builtin:eliminator']\n[fluffy-cat]\ncats = ['builtin:tracker']\nmice = ['builtin:dodger']";
        let Roster { tournament, cast, .. } = roster(folder.path(), others);
        assert_eq!(tournament.divisions.len(), crate::games::GAMES.len());
        for (pairing, index) in
            tournament.pairings().flat_map(|pairing| (0..5).map(move |index| (pairing, index)))
        {
            let division = tournament.division(pairing);
            let (deal, bots) = (division.dealer.deal(index), cast.bots(division, pairing).unwrap());
            let replay = play::replay(&*division.rules, &deal, &bots).unwrap();
            assert_eq!(replay.record, play::game(&*division.rules, &deal, &bots).unwrap());
            assert_eq!(replay.story.turns(), replay.record.turns as usize);
            for turn in 0..=replay.story.turns() {
                assert_eq!(replay.story.moves(turn).is_null(), turn == 0);
                for (width, height) in [(0, 1), (1, 1), (7, 3), (80, 20)] {
                    replay.story.draw(turn, &mut Screen::new(width, height));
                }
            }
            for (role, journal) in division.game.roles.iter().zip(&replay.seats) {
                for answer in journal.notes.iter().filter_map(|note| note.answer) {
                    assert_eq!(
                        (role.protocol.read_move)(&(role.protocol.write_move)(answer)),
                        Ok(answer)
                    );
                }
            }
        }
    }
}
