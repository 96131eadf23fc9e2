//! Whether a module may enter. The quarantine and `ratrace check` both ask here.

use crate::error::{Error, Result};
use crate::games::{Part, Rules};
use crate::play::Chair;
use crate::sandbox::{ABI_VERSION, Bot, Briefing, Interface, Program, Sandbox, Shape};
use crate::seed::Seed;
use crate::text::{counted, listed};

/// A bot needs a legal first move in one of this many games. They do not depend on the tournament's seed.
const TRIALS: u32 = 5;

pub struct Applicant<'a> {
    sandbox: &'a Sandbox,
    bytes: &'a [u8],
    shape: Result<Shape<'a>, String>,
    program: Option<Result<Program, String>>,
}

pub struct Refusal {
    pub step: &'static str,
    pub reason: String,
}

enum Halt {
    Refused(Refusal),
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

fn refuse<R: ToString>(step: &'static str) -> impl FnOnce(R) -> Halt {
    move |reason| Halt::Refused(Refusal { step, reason: reason.to_string() })
}

impl<'a> Applicant<'a> {
    pub fn new(sandbox: &'a Sandbox, bytes: &'a [u8]) -> Self {
        Self { sandbox, bytes, shape: Shape::of(bytes), program: None }
    }

    /// The roles that its exports name. A stdio bot could be playing any, which is bad input.
    pub fn parts(&self) -> Result<Result<Vec<Part>, Refusal>> {
        let refusal =
            |step: &'static str, reason: String| Ok(Err(self.explain(Refusal { step, reason })));
        match &self.shape {
            Err(reason) => refusal("loads", reason.clone()),
            Ok(shape) if shape.is_stdio() => {
                let roles =
                    listed(Part::all().map(|part| format!("--role {}", part.role().name)), "or");
                Err(Error::bad_input(
                    "a stdio bot's exports do not say its role",
                    format!("add {roles}"),
                ))
            }
            Ok(shape) if shape.parts().is_empty() => refusal("role", shape.why_no_role()),
            Ok(shape) => Ok(Ok(shape.parts())),
        }
    }

    /// The bot, or why not. `passed` hears of each step that it passes. Without `rules` it gets no
    /// trial, as a stored bot has had one.
    pub fn admit(
        &mut self,
        part: Part,
        rules: Option<&dyn Rules>,
        passed: &mut dyn FnMut(&str, String),
    ) -> Result<Result<Bot, Refusal>> {
        match self.steps(part, rules, passed) {
            Ok(bot) => Ok(Ok(bot)),
            Err(Halt::Refused(refusal)) => Ok(Err(self.explain(refusal))),
            Err(Halt::Failed(error)) => Err(error),
        }
    }

    fn steps(
        &mut self,
        part: Part,
        rules: Option<&dyn Rules>,
        passed: &mut dyn FnMut(&str, String),
    ) -> Result<Bot, Halt> {
        let role = part.role();
        let shape = self.shape.as_ref().map_err(refuse("loads"))?;
        shape.check_size(self.sandbox.limits()).map_err(refuse("loads"))?;
        passed("loads", format!("valid WebAssembly, {}", counted(self.bytes.len() as u64, "byte")));
        passed(
            "role",
            match shape.interface(role).map_err(refuse("role"))? {
                Interface::Abi => format!("a {}, on bot ABI version {ABI_VERSION}", role.name),
                Interface::Stdio => format!("a stdio bot, tried as a {}", role.name),
            },
        );
        let imports = shape.check_imports().map_err(refuse("imports"))?;
        passed("imports", format!("{}, none unknown", counted(imports as u64, "import")));

        let program = match &mut self.program {
            Some(program) => program,
            empty => empty.insert(self.sandbox.compile(shape)?),
        };
        let bot = program.as_ref().map_err(refuse("compiles"))?.cast(role);
        if let Some(rules) = rules {
            first_move(&bot, part, rules)?;
            passed("first move", "legal".into());
        }
        Ok(bot)
    }

    /// A module made for a browser fails in several ways, and all have one cure.
    fn explain(&self, refusal: Refusal) -> Refusal {
        let is_for_browsers =
            self.bytes.windows(6).any(|bytes| bytes == b"__wbin" || bytes == b"__wbg_");
        let reason = "it was built with wasm-bindgen, for a browser: drop that dependency and any `js` \
                      feature, and run `cargo build --release --target wasm32-unknown-unknown`";
        match refusal.step {
            "loads" | "role" | "imports" if is_for_browsers => {
                Refusal { reason: reason.into(), ..refusal }
            }
            _ => refusal,
        }
    }
}

fn first_move(bot: &Bot, part: Part, rules: &dyn Rules) -> Result<(), Halt> {
    let dealer = Seed::default().dealer("trial");
    let turn_limit = rules.turn_limit();
    let mut first_forfeit = None;
    for deal in (0..TRIALS).map(|index| dealer.deal(index)) {
        let briefing = Briefing { seed: deal.bot_seed(part.seat), turn_limit, keeps_log: false };
        match Chair::new(bot, part.seat, briefing).ask_legal(&rules.opening(part.seat, &deal)) {
            Ok(_) => return Ok(()),
            Err(stop) => first_forfeit = first_forfeit.or(Some(stop.into_words()?)),
        }
    }
    let forfeit = first_forfeit.unwrap_or_default();
    Err(refuse("first move")(format!("no legal first move in {TRIALS} trial games ({forfeit})")))
}
