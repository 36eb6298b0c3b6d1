//! The ground service, through its public API.

mod against_brute_force;
mod brute_force;
mod changes;
mod level;
mod property;
mod queries;
mod reading;
mod sampling;
mod scenarios;
mod scheduling;
mod shapes;
#[path = "../common/sweep.rs"]
mod sweep;
mod terrain;
mod threads;
mod tickets;
