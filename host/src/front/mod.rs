//! The front ends: the command line, the terminal viewer, and people and native programs as players.
//! They hold no rules and no statistics, and only they print, read the terminal or exit.

mod cli;
mod console;
mod interrupt;
mod judge;
mod person;
mod scaffold;
mod view;

pub use cli::main;
