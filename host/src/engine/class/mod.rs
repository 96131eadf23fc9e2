//! A class contest: from a course site's download to a folder of entries, and from results to marks.

mod choice;
mod collect;
mod download;
mod feedback;
mod folder;
#[cfg(feature = "fuzzing")]
pub mod fuzzing;
mod gradebook;
mod layouts;
mod likeness;
mod marks;
mod roster;
mod sheet;
mod starting_file;
mod unpack;

pub use collect::collect;
pub use feedback::Feedback;
pub use folder::REPLACED;
pub use gradebook::fill_in;
pub use likeness::Alike;
pub use marks::{Marked, Marks};
pub use roster::{ROSTER, Roster};
