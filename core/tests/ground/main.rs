//! The ground service, through its public API.

mod accuracy;
mod changes;
mod level;
mod property;
mod queries;
mod scenarios;
mod scheduling;
mod terrain;
mod threads;
mod tickets;
