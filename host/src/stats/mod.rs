//! From stored games to standings. Games that share a scenario are one sample.

mod moments;
mod profile;
mod samples;
mod sequential;
mod standings;

pub use moments::{Interval, rounded};
pub use profile::{Profile, Sample, bin_range};
pub use sequential::Sequential;
pub use standings::{Row, Standings};
