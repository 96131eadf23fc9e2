//! What an organiser can do.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;
use serde::Deserialize;

use super::{Invitation, Registry};
use crate::model::text::shortened;
use crate::model::{Calendar, Denial, Error, Result, Seed};
use crate::store::Setting;

const REASON_CHARS: usize = 200;

#[derive(Clone, Deserialize)]
#[serde(tag = "order", rename_all = "lowercase")]
pub enum Order {
    /// A name on each line.
    Invite {
        name: String,
    },
    Renew {
        name: String,
    },
    /// Their token stops working, and their entries stay.
    Revoke {
        name: String,
    },
    /// Their entries leave the standings, and they can hand in no more.
    Disqualify {
        name: String,
        reason: Option<String>,
    },
    Reinstate {
        name: String,
    },
    Freeze,
    /// It lifts a deadline that has passed, too.
    Unfreeze,
    /// An empty one lifts it.
    Deadline {
        at: String,
    },
    Final,
}

/// One without an offset is in UTC, as the organiser's page says.
fn deadline(typed: &str) -> Result<Timestamp> {
    let in_utc = |_| Offset::UTC.to_timestamp(typed.parse::<DateTime>()?);
    typed.parse().or_else(in_utc).map_err(|_| {
        let problem =
            format!("`{}` is no time: write one such as 2027-03-01T17:00Z", shortened(typed, 40));
        Error::denied(Denial::Invalid, problem)
    })
}

impl Registry {
    pub fn calendar(&self) -> Result<Calendar> {
        Ok(Calendar {
            is_frozen: self.setting(Setting::Frozen)?.unwrap_or(false),
            deadline: self.setting(Setting::Deadline)?,
            final_seed: self.setting(Setting::FinalSeed)?,
        })
    }

    /// Gives the invitations that it made, if any.
    pub fn obey(&self, order: &Order) -> Result<Vec<Invitation>> {
        match order {
            Order::Invite { name } => {
                let names = name.lines().filter(|line| !line.trim().is_empty());
                self.invite(&Vec::from_iter(names.map(String::from)), false)
            }
            Order::Renew { name } => self.renew(std::slice::from_ref(name)),
            _ => self.write(|| self.change(order)).map(|()| Vec::new()),
        }
    }

    fn change(&self, order: &Order) -> Result<()> {
        let calendar = self.calendar()?;
        let given = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        match order {
            Order::Invite { .. } | Order::Renew { .. } => unreachable!("they make invitations"),
            Order::Revoke { name } => self.set_token(&self.person_named(name)?, None),
            Order::Disqualify { name, reason } => {
                let reason =
                    reason.as_deref().and_then(given).unwrap_or("no reason was given".into());
                let reason = shortened(&reason, REASON_CHARS);
                self.set_disqualified(&self.person_named(name)?, Some(&reason))
            }
            Order::Reinstate { name } => self.set_disqualified(&self.person_named(name)?, None),
            Order::Freeze => self.set(Setting::Frozen, Some(true)),
            // A second final would let an organiser draw seeds until the result pleased.
            _ if calendar.final_seed.is_some() => Err(Error::denied(
                Denial::Conflict,
                "the final has been called, and there is only one",
            )),
            Order::Unfreeze => {
                self.set(Setting::Frozen, Some(false))?;
                self.set(Setting::Deadline, calendar.deadline.filter(|&at| at > Timestamp::now()))
            }
            Order::Deadline { at } => {
                self.set(Setting::Deadline, given(at).map(|at| deadline(&at)).transpose()?)
            }
            Order::Final => self.set(Setting::FinalSeed, Some(Seed::secret()?)),
        }
    }
}
