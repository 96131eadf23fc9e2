//! What every native game must do.

use super::three_seats::bidders;
use crate::games::{NATIVE_GAMES, NativeGame, Screen};
use crate::{Runner, TournamentSpec};

#[test]
fn every_game_repeats_itself_retells_itself_and_draws_on_any_screen() {
    let folder = bidders(&[("a", "i32.const 1"), ("b", "local.get 0"), ("c", "i32.const 9")]);
    let file = "[auction]\ngames = 2\nbidders = ['*.wasm']\n[wumpus]\ngames = 5\nguessers = ['builtin:eliminator']
        [fluffy-cat]\ngames = 5\ncats = ['builtin:tracker']\nmice = ['builtin:dodger']";
    let (spec, runner) =
        (TournamentSpec::parse(file, &folder.path().join("all.toml")).unwrap(), Runner::new());
    let results = runner.run(&spec, folder.path().join("all.db")).unwrap();
    assert_eq!(results.tournament.divisions.len(), NATIVE_GAMES.len());
    let mut games = Vec::new();
    results.each_game(|game| games.push(game)).unwrap();
    assert_eq!(games.len(), 16);
    for stored in games {
        let (replay, game) =
            (results.replay(&runner, stored.id()).unwrap(), &stored.division().setup.game);
        assert_eq!(
            (&replay.game.record, replay.story.turns()),
            (&stored.record, stored.record.turns as usize)
        );
        for turn in 0..=replay.story.turns() {
            assert_eq!(replay.story.moves(turn).is_null(), turn == 0);
            for (width, height) in [(0, 1), (1, 1), (7, 3), (80, 20)] {
                replay.story.draw(turn, &mut Screen::new(width, height, true));
            }
        }
        for (seat, history) in replay.seats.iter().enumerate() {
            let dialect = &NativeGame::of(game).unwrap().dialects[game.role_number(seat)];
            for answer in history.turns.iter().filter_map(|turn| turn.answer) {
                assert_eq!((dialect.read_move)(&(dialect.write_move)(answer)), Ok(answer));
            }
        }
    }
}
