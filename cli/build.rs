//! Links this crate to run on other people's machines.

#[path = "../link/link.rs"]
mod link;

fn main() {
    link::configure(None);
}
