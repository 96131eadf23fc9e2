//! The real binary, real wasm and real databases. Tests that need more than stock Rust are marked
//! `ignore`, and `scripts/test` sets up their tools and runs them too.

mod authoring;
mod c_bots;
mod champions;
mod class;
mod compare;
mod compiled;
mod contest;
mod doctored;
mod durability;
mod forfeits;
mod install;
mod judge;
mod keys;
mod languages;
mod library;
mod params;
mod play;
mod plugins;
mod quarantine;
mod rankings;
mod results;
mod revisions;
mod scripts;
mod seasons;
mod server;
mod shards;
mod stdio_bots;
mod support;
mod terminal;
mod tournament;
mod why;
