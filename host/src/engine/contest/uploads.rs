//! Taking an upload, and showing it to its owner.

use jiff::{SignedDuration, Timestamp};

use super::{Opening, Registry};
use crate::model::limits::{NAME_BYTES, UPLOAD_BYTES_A_DAY};
use crate::model::text::{counted, size};
use crate::model::{Denial, Error, Person, Result, Upload};
use crate::store::{NewUpload, Which};

/// Only its last part, since some browsers send a whole path.
fn file_name(typed: &str) -> Result<&str> {
    let name = typed.rsplit(['/', '\\']).next().unwrap_or_default().trim();
    let problem = "give the file's name, of at most 255 bytes, since its ending says its language";
    let is_valid = (1..=NAME_BYTES).contains(&name.len());
    is_valid.then_some(name).ok_or_else(|| Error::denied(Denial::Invalid, problem))
}

impl Registry {
    /// Why `person` can hand in nothing now, if that is so.
    pub fn closure_for(&self, person: &Person) -> Result<Option<String>> {
        Ok(match &person.disqualified {
            _ if person.is_organiser => {
                Some("an organiser sees every entry, and so cannot enter: invite yourself under another name".into())
            }
            Some(reason) => Some(format!("you are disqualified: {reason}")),
            None => self.calendar()?.closure(Timestamp::now()),
        })
    }

    /// Once this returns, the upload is on the disk.
    pub fn hand_in(
        &self,
        owner: &Person,
        Opening { game, role, .. }: &Opening,
        (file, bytes): (&str, &[u8]),
        most_a_minute: u32,
    ) -> Result<Upload> {
        let id = self.write(|| {
            if let Some(closure) = self.closure_for(owner)? {
                return Err(Error::denied(Denial::Forbidden, closure));
            }
            let (file, time) = (file_name(file)?, Timestamp::now());
            let usage =
                |minutes| self.usage_since(owner, time - SignedDuration::from_mins(minutes));
            let limit = if usage(1)?.0 >= most_a_minute {
                counted(most_a_minute, "upload") + " a minute"
            } else if usage(24 * 60)?.1 as usize + bytes.len() > UPLOAD_BYTES_A_DAY {
                size(UPLOAD_BYTES_A_DAY) + " a day"
            } else {
                return self.add_upload(NewUpload { owner, game, role, file, bytes, time });
            };
            Err(Error::denied(
                Denial::TooOften,
                format!("this is over the limit of {limit}: try again later"),
            ))
        })?;
        self.upload_for(owner, id)
    }

    /// Nobody but its owner and an organiser learns whether it exists.
    pub fn upload_for(&self, person: &Person, id: i64) -> Result<Upload> {
        let found = self.uploads(Which::One(id))?.pop();
        let allowed = found.filter(|upload| person.is_organiser || upload.owner == person.id);
        allowed.ok_or_else(|| Error::denied(Denial::NotFound, format!("you have no entry {id}")))
    }

    /// The newest first.
    pub fn history(&self, person: &Person) -> Result<Vec<Upload>> {
        let which = if person.is_organiser { Which::All } else { Which::OwnedBy(person.id) };
        Ok(self.uploads(which)?.into_iter().rev().collect())
    }
}
