//! Tests that go through several layers.

mod conformance;
mod layers;
mod three_seats;
