//! Invitations and signing in.

use std::collections::HashSet;

use itertools::Itertools;
use jiff::{SignedDuration, Timestamp};
use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

use super::{Key, Registry};
use crate::model::limits::PERSON_NAME_CHARS;
use crate::model::text::{printable, secret, shortened};
use crate::model::{Denial, Error, Person, Result};
use crate::store::Setting;

pub const SESSION: SignedDuration = SignedDuration::from_hours(30 * 24);
const SECRET_BYTES: usize = 20;
const DEFAULT_ADDRESS: &str = "http://127.0.0.1:8080";

#[derive(Serialize)]
pub struct Invitation {
    pub name: String,
    pub token: String,
    pub link: String,
}

fn tidied(name: &str) -> String {
    Vec::from_iter(name.split(' ').filter(|word| !word.is_empty())).join(" ").trim().nfc().collect()
}

/// Names that differ only in this would be mistaken for each other.
fn folded(name: &str) -> String {
    tidied(name).nfkc().flat_map(char::to_lowercase).collect()
}

fn checked(typed: &str) -> Result<String> {
    let name = tidied(typed);
    let problem = match name.chars().count() {
        0 => "it is empty".into(),
        length if length > PERSON_NAME_CHARS => {
            format!("it is over {PERSON_NAME_CHARS} characters")
        }
        _ if printable(&name) != name => "it holds a control character or an invisible one".into(),
        _ => return Ok(name),
    };
    Err(Error::denied(
        Denial::Invalid,
        format!("`{}` cannot be a name: {problem}", shortened(typed, 70)),
    ))
}

impl Registry {
    /// Remembers where the server is reached, for the links of later invitations.
    pub fn set_address(&self, address: &str) -> Result<()> {
        self.set(Setting::Address, Some(address.trim_end_matches('/')))
    }

    fn invitation(&self, name: String) -> Result<Invitation> {
        let token = secret(SECRET_BYTES)?;
        let address = self.setting(Setting::Address)?.unwrap_or(DEFAULT_ADDRESS.to_owned());
        // A browser never sends what follows `#`, so no proxy can log it.
        Ok(Invitation { link: format!("{address}/join#{token}"), name, token })
    }

    /// Invites all of `names`, or nobody.
    pub fn invite(&self, names: &[String], is_organiser: bool) -> Result<Vec<Invitation>> {
        self.write(|| {
            let mut taken = HashSet::<_>::from_iter(self.people()?.iter().map(|person| folded(&person.name)));
            let invite = |name: &String| {
                let invitation = self.invitation(checked(name)?)?;
                if !taken.insert(folded(name)) {
                    let problem = format!(
                        "the name `{}` is taken, so nobody was invited. Renew that person's link (--renew), or tell the two apart",
                        invitation.name
                    );
                    return Err(Error::denied(Denial::Conflict, problem));
                }
                self.add_person(&invitation.name, is_organiser, &invitation.token).map(|()| invitation)
            };
            names.iter().map(invite).collect()
        })
    }

    /// Gives each a new token in place of the old one. Their entries stay.
    pub fn renew(&self, names: &[String]) -> Result<Vec<Invitation>> {
        let renew = |name: &String| {
            let person = self.person_named(name)?;
            let invitation = self.invitation(person.name.clone())?;
            self.set_token(&person, Some(&invitation.token)).map(|()| invitation)
        };
        self.write(|| names.iter().unique_by(|name| folded(name)).map(renew).collect())
    }

    pub(super) fn person_named(&self, typed: &str) -> Result<Person> {
        let (wanted, shown) = (folded(typed), shortened(typed, 70));
        let found = self.people()?.into_iter().find(|person| folded(&person.name) == wanted);
        found.ok_or_else(|| {
            Error::denied(Denial::NotFound, format!("nobody called `{shown}` is invited"))
        })
    }

    /// Gives a new session's cookie.
    pub fn sign_in(&self, token: &str) -> Result<String> {
        let cookie = secret(SECRET_BYTES)?;
        let token = token.trim().rsplit('#').next().unwrap_or_default().into();
        let key = Key::Token(token);
        // A stranger's guess takes no lock, and a token that is revoked meanwhile gets no session.
        self.known(&key)?;
        self.write(|| self.add_session(&self.known(&key)?, &cookie, Timestamp::now() + SESSION))?;
        Ok(cookie)
    }

    pub fn known(&self, key: &Key) -> Result<Person> {
        let problem = "this token is unknown or revoked: ask the organiser for a new link";
        self.holder(key)?.ok_or_else(|| Error::denied(Denial::NotSignedIn, problem))
    }
}
