//! Plays a tournament file, prints its leaderboards, and replays its first game.
//! Try `cargo run --release --example tournament tournaments/wumpus.toml`.

use ratrace::{Event, Runner, TournamentSpec};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let file = std::env::args_os().nth(1).ok_or("name a tournament file")?;
    let runner = Runner::new().on_event(|event| match event {
        Event::Progress { stage, done, total } => eprint!("\r{stage:?}: {done} of {total}"),
        Event::StageOver => eprintln!(),
        _ => {}
    });
    let results = runner.run(&TournamentSpec::load(file)?, "example.results.db")?;

    for leaderboard in results.leaderboards()? {
        println!("{} in {}", leaderboard.role, leaderboard.game);
        for row in leaderboard.rows {
            println!("{:>4} {:>9.2}  {:?}", row.rank, row.score, row.bot);
        }
    }

    let mut first = None;
    results.each_game(|game| first = first.or(Some(game.id())))?;
    let replay = results.replay(&runner, first.ok_or("no game was played")?)?;
    replay.captions().for_each(|caption| println!("{caption}"));
    Ok(())
}
