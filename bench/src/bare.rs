//! Yardsticks: the least that a host could do to make the same calls.

use std::hint::black_box;

use ratrace_sdk::wumpus::{Board, Hunt, Square};
use wasmtime::{
    Config, Engine, Instance, InstancePre, Linker, Module, PoolingAllocationConfig, Store,
};

use crate::rig::{on_cores, seconds};

const MEMORY: usize = 64 << 20;

type Bots = Vec<InstancePre<()>>;

/// A way to time `work` on one core, under whichever settings suit it best.
fn with_best_settings<W: Fn(&Bots)>(modules: &[&[u8]], work: W) -> impl Fn() -> f64 + use<W> {
    let load = |(has_guard_pages, is_copy_on_write): (bool, bool)| {
        let mut pool = PoolingAllocationConfig::new();
        pool.total_memories(4)
            .max_memory_size(MEMORY)
            .linear_memory_keep_resident(MEMORY)
            .table_keep_resident(MEMORY);
        let mut config = Config::new();
        config.consume_fuel(true).memory_init_cow(is_copy_on_write).allocation_strategy(pool);
        if !has_guard_pages {
            config
                .signals_based_traps(false)
                .memory_guard_size(0)
                .memory_reservation(MEMORY as u64);
        }
        let engine = Engine::new(&config).unwrap();
        let mut linker = Linker::new(&engine);
        linker.func_wrap("ratrace_v1", "log", |_: i32, _: i32| {}).unwrap();
        let link = |bytes: &&[u8]| {
            linker.instantiate_pre(&Module::from_binary(&engine, bytes).unwrap()).unwrap()
        };
        Bots::from_iter(modules.iter().map(link))
    };
    let time = move |bots: &Bots| on_cores(1, || seconds(|| work(bots)));
    let settings = [(true, true), (true, false), (false, false)].map(load);
    let trials = settings.iter().cycle().take(3 * settings.len()).map(|bots| (time(bots), bots));
    let best = trials.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1.clone();
    move || time(&best)
}

fn instantiate(bot: &InstancePre<()>) -> (Store<()>, Instance) {
    let mut store = Store::new(bot.module().engine(), ());
    store.set_fuel(1_000_000_000).unwrap();
    let instance = bot.instantiate(&mut store).unwrap();
    (store, instance)
}

pub fn chases(cat: &[u8], mouse: &[u8], games: u32, rounds: i32) -> impl Fn() -> f64 {
    with_best_settings(&[cat, mouse], move |bots| {
        for _game in 0..games {
            let ((mut cat_store, cat), (mut mouse_store, mouse)) =
                (instantiate(&bots[0]), instantiate(&bots[1]));
            let cat = cat.get_typed_func::<i64, i32>(&mut cat_store, "cat_v1_turn").unwrap();
            let mouse = mouse
                .get_typed_func::<(i32, i32, i32, i32), i32>(&mut mouse_store, "mouse_v1_turn")
                .unwrap();
            for round in 0..rounds {
                black_box(cat.call(&mut cat_store, round.into()).unwrap());
                black_box(mouse.call(&mut mouse_store, (0, 0, round, 0)).unwrap());
            }
        }
    })
}

pub fn hunts(guesser: &[u8], games: u64) -> impl Fn() -> f64 {
    with_best_settings(&[guesser], move |bots| {
        for seed in 10_000..10_000 + games {
            let (mut store, bot) = instantiate(&bots[0]);
            let start =
                bot.get_typed_func::<(u64, u32), ()>(&mut store, "guesser_v1_start").unwrap();
            let turn =
                bot.get_typed_func::<(i32, i32), u32>(&mut store, "guesser_v1_turn").unwrap();
            start.call(&mut store, (seed, 250)).unwrap();
            let (mut hunt, mut prompt) = (Hunt::new(Board::classic(seed)), (0, -1));
            while hunt.outcome().is_none() {
                let clue = hunt.guess(Square::ALL[turn.call(&mut store, prompt).unwrap() as usize]);
                prompt = (clue.hit.into(), clue.distance.map_or(-1, i32::from));
            }
        }
    })
}
