//! The front ends: the command line, the terminal viewer, the server, and people and native programs as players.
//! They hold no rules and no statistics, and only they print, read the terminal or exit.

mod cli;
mod client;
mod console;
mod interrupt;
mod judge;
mod person;
mod scaffold;
mod server;
mod view;

pub use cli::main;
