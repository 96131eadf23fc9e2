//! How time and memory grow with games and with entries.

use std::fs;

use crate::rig::{Cost, Rig, median, report, variant};

fn compare(what: &str, large: Cost, small: Cost, [time_target, memory_target]: [&str; 2]) {
    let times = format!("{:.2} s against {:.2} s", large.seconds, small.seconds);
    report(&format!("{what}: time"), &times, large.seconds / small.seconds, time_target);
    let memories = format!("{:.0} MiB against {:.0} MiB", large.mib, small.mib);
    report(&format!("{what}: peak memory"), &memories, large.mib / small.mib, memory_target);
}

pub fn games(rig: &Rig) {
    let costs = |games: u32| {
        let run = rig.run(&format!("[wumpus]\ngames = {games}\nguessers = ['builtin:eliminator']"));
        [run, rig.cost("run"), rig.cost("show"), rig.cost("show --games --format json")]
    };
    let pairs = [(); 3].map(|()| [100_000, 1_000_000].map(costs));
    let [small, large] = median(pairs, |[small, large]| large[0].seconds / small[0].seconds);
    compare("ten times the games, run", large[0], small[0], ["at most 11×", "at most 1.5×"]);
    compare("the same, show", large[2], small[2], ["", "at most 1.5×"]);
    compare("the same, show --games", large[3], small[3], ["", "at most 1.5×"]);

    let times = pairs.map(|[_, large]| (large[1].seconds, large[0].seconds));
    let (again, first) = median(times, |(again, first)| again / first);
    let figures = format!("{again:.2} s against {first:.2} s");
    report("a million games run again", &figures, again / first, "at most 0.2× the time");
    let bytes = fs::metadata(rig.path("tournament.results.db")).unwrap().len();
    println!("a stored game takes {:.0} bytes", bytes as f64 / 1e6);
}

pub fn entries(rig: &Rig) {
    let [small, large] = [30, 300].map(|each: u16| {
        for (role, bot) in [("cat", "tracker"), ("mouse", "dodger")] {
            (0..each).for_each(|number| {
                rig.write(&format!("{role}{number}.wasm"), variant(bot, number))
            });
        }
        let tournament = "[fluffy-cat]\ngames = 10\ncats = ['cat*.wasm']\nmice = ['mouse*.wasm']";
        let _ = fs::remove_dir_all(rig.path("cache"));
        rig.write("tournament.toml", tournament);
        let compile = rig.cost(&format!("pack --shards 1 --output {each}.pack"));
        let run = rig.run(tournament);
        println!(
            "{} entries: compiled in {:.1} s; {:.0} µs a game",
            2 * each,
            compile.seconds,
            1e5 * run.seconds / f64::from(each).powi(2)
        );
        run
    });
    compare("ten times the entries", large, small, ["100× the games", "10× the bots"]);
}
