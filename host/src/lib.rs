//! The `ratrace` command. Its interface is the command line and the JSON that it prints; bots are
//! written against the `ratrace-sdk` crate.
//!
//! Data flows one way: config → roster → schedule → play → store → stats → report.
//! `docs/architecture.md` has the map.

mod cli;
mod config;
mod error;
mod games;
mod interrupt;
mod judge;
mod limits;
mod lines;
mod play;
mod report;
mod roster;
mod sandbox;
mod schedule;
mod seed;
mod stats;
mod store;
mod tasks;
mod text;
mod tournament;
mod view;

pub use cli::main;
