//! A bot outside any tournament.

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::config::{Config, rules_in};
use crate::error::{Error, Result, note};
use crate::games::Part;
use crate::lines::Lines;
use crate::play::Chair;
use crate::roster::{Applicant, Bundled, Candidate};
use crate::sandbox::{Bot, Briefing, Sandbox};
use crate::seed::Seed;
use crate::text::{listed, printable};

pub struct Solo {
    pub name: String,
    pub part: Part,
    pub bot: Bot,
    pub hash: blake3::Hash,
}

impl Solo {
    /// The BOT in `argument`, in `part` or else in the only role that it plays.
    pub fn load(sandbox: &Sandbox, argument: &Path, part: Option<Part>) -> Result<Self> {
        Self::load_for(None, sandbox, argument, part)
    }

    /// [`load`](Self::load), with a trial under the rules of `config`.
    pub fn load_for(
        config: Option<&Config>,
        sandbox: &Sandbox,
        argument: &Path,
        part: Option<Part>,
    ) -> Result<Self> {
        let Candidate { name, bytes } = Candidate::of_argument(argument)?;
        let refuse = |reason: &str| {
            Error::bad_input(
                format!("`{name}` cannot play: {reason}"),
                "`ratrace check` goes through a bot step by step",
            )
        };
        let bytes = bytes.map_err(|reason| refuse(&reason))?;
        let mut applicant = Applicant::new(sandbox, &bytes);
        let parts = match part {
            Some(part) => vec![part],
            None => applicant.parts()?.map_err(|refusal| refuse(&refusal.reason))?,
        };
        let [part] = parts[..] else {
            let roles =
                listed(parts.iter().map(|part| format!("--role {}", part.role().name)), "or");
            return Err(Error::bad_input(
                format!("`{name}` plays several roles"),
                format!("add {roles}"),
            ));
        };
        let bot = applicant
            .admit(part, Some(&*rules_in(config, part.game)?), &mut |_, _| {})?
            .map_err(|refusal| refuse(&refusal.reason))?;
        Ok(Self { part, bot, hash: blake3::hash(&bytes), name })
    }

    pub fn bundled(sandbox: &Sandbox, name: &str) -> Result<Self> {
        Self::load(sandbox, &PathBuf::from(format!("builtin:{name}")), None)
    }

    /// Every bundled bot in `part`.
    pub fn all_bundled(sandbox: &Sandbox, part: Part) -> Result<Vec<Self>> {
        Bundled::playing(part.role().name).map(|bot| Self::bundled(sandbox, bot.name)).collect()
    }

    /// A chair for one game under the default rules.
    pub fn chair(&self, seed: u64, keeps_log: bool) -> Result<Chair<'_>> {
        let turn_limit = self.part.game.default_rules()?.turn_limit();
        Ok(Chair::new(&self.bot, self.part.seat, Briefing { seed, turn_limit, keeps_log }))
    }

    /// Plays one game in the role's text protocol, and says whether it went without a forfeit.
    pub fn speak(&self, seed: &Seed, lines: &mut Lines, out: &mut dyn Write) -> Result<bool> {
        let protocol = &self.part.role().protocol;
        let mut chair =
            self.chair(seed.dealer(self.part.game.name).deal(0).bot_seed(self.part.seat), true)?;
        let mut is_first = true;
        while let Some(prompt) = (protocol.read_prompt)(std::mem::take(&mut is_first), lines)? {
            let answer = chair.ask_legal(&prompt);
            chair
                .take_notes()
                .iter()
                .flat_map(|turn| &turn.log)
                .for_each(|line| note!("{}", printable(line)));
            match answer {
                Ok(answer) => {
                    writeln!(out, "{}", (protocol.write_move)(answer)).and_then(|()| out.flush())?
                }
                Err(stop) => {
                    note!("{} forfeits: {}", printable(&self.name), stop.into_words()?);
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}

/// `bot` in its seat, and `opponent`, if the game has one, in the other.
pub fn seated<'a>(bot: &'a Bot, seat: usize, opponent: Option<&'a Bot>) -> Vec<&'a Bot> {
    let mut bots = Vec::from_iter(opponent);
    bots.insert(seat, bot);
    bots
}
