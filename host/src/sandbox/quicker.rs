//! A second build of a bot that thinks for long, with guard pages in place of bounds checks.
//!
//! Guard pages cost system calls in every game and a second compile, so a bot gets them only once its
//! long games have shown that they will pay. The builds can differ in one thing alone: how deep a call
//! overflows the stack. So the quicker one has a far smaller stack, and an overflow there is a fault,
//! after which the game is played again as it was first compiled.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::{Bot, Memory, Revision, Sandbox};
use crate::model::Limits;

/// In a shorter game, the system calls take more than the checks did.
const LONG_GAME_FUEL: u64 = 100_000;
/// For each byte of a module, about the fuel in whose time the byte could be compiled.
const FUEL_FOR_A_BYTE: u64 = 2_000;
/// A larger module is not kept for a second compile.
const LARGEST_BYTES: usize = 2 << 20;

/// A sandbox with guard pages, made when the first bot needs it.
pub struct Annex {
    limits: Limits,
    instances: usize,
    sandbox: OnceLock<Option<Sandbox>>,
}

pub struct Quicker {
    annex: Arc<Annex>,
    /// As the compiler is given it.
    module: Arc<[u8]>,
    long_games_fuel: AtomicU64,
    bot: OnceLock<Bot>,
    is_given_up: AtomicBool,
}

impl Annex {
    pub fn new(limits: Limits, instances: usize) -> Arc<Self> {
        Arc::new(Self { limits, instances, sandbox: OnceLock::new() })
    }

    /// What a bot of this module needs for a second build.
    pub fn keep(module: Vec<u8>) -> Option<Arc<[u8]>> {
        (module.len() <= LARGEST_BYTES).then(|| module.into())
    }
}

impl Quicker {
    pub fn new(annex: &Arc<Annex>, module: &Arc<[u8]>) -> Arc<Self> {
        let (long_games_fuel, bot, is_given_up) = Default::default();
        Arc::new(Self {
            annex: annex.clone(),
            module: module.clone(),
            long_games_fuel,
            bot,
            is_given_up,
        })
    }
}

impl Bot {
    /// A game that it plays as this may end in a fault that the bot itself would not meet.
    pub fn quicker(&self) -> Option<&Self> {
        let quicker = self.quicker.as_ref()?;
        quicker.bot.get().filter(|_| !quicker.is_given_up.load(Relaxed))
    }

    pub fn give_up_quicker(&self) {
        self.quicker.iter().for_each(|quicker| quicker.is_given_up.store(true, Relaxed));
    }

    /// Notes the fuel of one game. The caller whose game tips the balance waits for the compile.
    pub fn count_game(&self, fuel: u64) {
        if let Some(quicker) =
            self.quicker.as_ref().filter(|own| fuel >= LONG_GAME_FUEL && own.bot.get().is_none())
        {
            let (before, price) = (
                quicker.long_games_fuel.fetch_add(fuel, Relaxed),
                FUEL_FOR_A_BYTE * quicker.module.len() as u64,
            );
            if before < price && price <= before + fuel {
                self.build_quicker();
            }
        }
    }

    /// Any trouble, such as too little address space, costs only speed.
    pub fn build_quicker(&self) -> Option<&Self> {
        let Quicker { annex, module, bot, .. } = &**self.quicker.as_ref()?;
        let new =
            || Sandbox::with(Memory::Guarded, Revision::NEWEST, annex.limits, annex.instances).ok();
        let sandbox = annex.sandbox.get_or_init(new).as_ref()?;
        let built =
            sandbox.relink(self, &sandbox.load(&sandbox.machine_code(module).ok()?).ok()?).ok()?;
        Some(bot.get_or_init(|| Self { quicker: None, is_quicker: true, ..built }))
    }
}
