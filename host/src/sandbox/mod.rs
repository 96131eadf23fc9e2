//! Runs strangers' WebAssembly. No other module names wasmtime.

mod abi_bot;
mod assemblyscript;
mod bounds;
mod cache;
mod engine;
mod failure;
mod guard;
mod guest;
mod imports;
mod log;
mod metering;
mod revision;
mod rewrite;
mod shape;
mod stdio_bot;
mod wasi;

pub use engine::WASMTIME;
pub use failure::{Failure, Reason};
pub use revision::Revision;
pub use shape::{ABI_VERSION, Interface, Shape};

use std::panic::{AssertUnwindSafe, catch_unwind};

use wasmtime::{Engine, InstancePre, Linker};

use crate::error::{Error, Result};
use crate::games::{Prompt, Role};
use crate::limits::Limits;
use crate::text::shortened;
use abi_bot::{AbiBot, Exports};
use cache::Compiled;
use guard::Guard;
use guest::{Guest, State};
use stdio_bot::StdioBot;

pub struct Sandbox {
    engine: Engine,
    revision: Revision,
    limits: Limits,
    for_abi_bots: Linker<Guest>,
    for_stdio_bots: Linker<Guest>,
}

/// A compiled module.
pub struct Program {
    linked: InstancePre<Guest>,
    revision: Revision,
    limits: Limits,
}

/// A program in one role, ready for any number of games.
#[derive(Clone)]
pub struct Bot {
    linked: InstancePre<Guest>,
    revision: Revision,
    limits: Limits,
    pub role: &'static Role,
    /// `None` for a stdio bot.
    exports: Option<Exports>,
}

/// What a bot is given for one game.
#[derive(Clone, Copy)]
pub struct Briefing {
    pub seed: u64,
    pub turn_limit: u32,
    pub keeps_log: bool,
}

/// A bot in one game. It is instantiated on its first turn, and nothing outlives it.
pub struct Instance<'a>(Kind<'a>);

enum Kind<'a> {
    Abi(AbiBot<'a>),
    Stdio(StdioBot<'a>),
}

impl Sandbox {
    /// A sandbox with room for `instances` at once.
    pub fn new(revision: Revision, limits: Limits, instances: usize) -> Result<Self> {
        let build = || {
            let engine = engine::new(revision, &limits, instances as u32)?;
            let for_abi_bots = imports::linker(&engine, revision)?;
            let mut for_stdio_bots = for_abi_bots.clone();
            stdio_bot::link(&mut for_stdio_bots)?;
            wasmtime::error::Ok(Self { engine, revision, limits, for_abi_bots, for_stdio_bots })
        };
        build().map_err(|error| {
            Error::Fault(format!("cannot set up the sandbox (try fewer --jobs): {error:#}"))
        })
    }

    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// Compiles a module that has passed its checks. The inner error is the module's fault.
    pub fn compile(&self, shape: &Shape) -> Result<Result<Program, String>> {
        let bytes = match rewrite::rewritten(shape.bytes(), self.revision) {
            Ok(bytes) => bytes,
            Err(error) => return Ok(Err(format!("it does not compile: {error}"))),
        };
        let compile = || {
            catch_unwind(AssertUnwindSafe(|| self.engine.precompile_module(&bytes)))
                .unwrap_or_else(|_| Err(wasmtime::format_err!("the compiler gave up")))
        };
        match cache::compiled(&self.engine, &bytes, compile) {
            Ok(compiled) => self.load(&compiled, shape.is_stdio()).map(Ok),
            Err(error) if error.is::<wasmtime::OutOfMemory>() => Err(cannot_load(error)),
            Err(error) => {
                Ok(Err(format!("it does not compile: {}", shortened(&format!("{error:#}"), 200))))
            }
        }
    }

    /// A copy in this sandbox of a bot from another with the same limits. Nothing is compiled.
    pub fn adopt(&self, bot: &Bot) -> Result<Bot> {
        let compiled = Compiled::of(bot.linked.module()).map_err(cannot_load)?;
        Ok(self.load(&compiled, bot.exports.is_none())?.cast(bot.role))
    }

    fn load(&self, compiled: &Compiled, is_stdio: bool) -> Result<Program> {
        let linker = if is_stdio { &self.for_stdio_bots } else { &self.for_abi_bots };
        let linked = compiled.load(&self.engine).and_then(|module| linker.instantiate_pre(&module));
        Ok(Program {
            linked: linked.map_err(cannot_load)?,
            revision: self.revision,
            limits: self.limits,
        })
    }
}

fn cannot_load(error: wasmtime::Error) -> Error {
    Error::Fault(format!("cannot load a bot: {error:#}"))
}

impl Program {
    /// The program in a role, which `Shape::interface` has allowed.
    pub fn cast(&self, role: &'static Role) -> Bot {
        let exports = Exports::find(self.linked.module(), role);
        Bot {
            linked: self.linked.clone(),
            revision: self.revision,
            limits: self.limits,
            role,
            exports,
        }
    }
}

impl Bot {
    pub fn instance(&self, briefing: Briefing) -> Instance<'_> {
        let state = State::new(self.limits, briefing);
        let guard = (self.revision == Revision::One).then(Guard::new);
        Instance(match &self.exports {
            Some(exports) => Kind::Abi(AbiBot::new(&self.linked, exports, state, guard)),
            None => Kind::Stdio(StdioBot::new(&self.linked, self.role, state, guard)),
        })
    }
}

impl Instance<'_> {
    /// The bot's answer, legal or not. After a failure there is no further turn.
    #[inline(always)]
    pub fn turn(&mut self, prompt: &Prompt) -> Result<i32, Box<Failure>> {
        match &mut self.0 {
            Kind::Abi(bot) => bot.turn(prompt),
            Kind::Stdio(bot) => bot.turn(prompt),
        }
    }

    fn with_state<T>(&mut self, take: impl FnOnce(&mut State) -> T) -> T {
        match &mut self.0 {
            Kind::Abi(bot) => take(bot.state()),
            Kind::Stdio(bot) => take(&mut bot.state()),
        }
    }

    /// The fuel used so far. A turn that traps is left out, since its count is not exact.
    pub fn fuel(&mut self) -> u64 {
        self.with_state(|state| state.meter.spent)
    }

    pub fn memory_bytes(&mut self) -> usize {
        self.with_state(|state| state.ceiling.peak)
    }

    /// The lines logged since the last call.
    pub fn take_log(&mut self) -> Vec<String> {
        self.with_state(|state| state.log.take_lines())
    }
}
