//! The cache of each node in the tree, reachable without borrowing the node.
//!
//! Borrowing a node takes several locks and waits for its tick, which a cached query must not.

use godot::obj::InstanceId;
use groundwork_core::ground::Reader;
use parking_lot::RwLock;

struct Entry {
    /// The address that Godot passes to the node's methods.
    binding: usize,
    node: InstanceId,
    reader: Reader,
}

static ENTRIES: RwLock<Vec<Entry>> = RwLock::new(Vec::new());

pub fn add(binding: usize, node: InstanceId, reader: Reader) {
    ENTRIES.write().push(Entry { binding, node, reader });
}

pub fn refresh(node: InstanceId, reader: Reader) {
    if let Some(entry) = ENTRIES.write().iter_mut().find(|entry| entry.node == node) {
        entry.reader = reader;
    }
}

pub fn remove(node: InstanceId) {
    ENTRIES.write().retain(|entry| entry.node != node);
}

pub fn nodes() -> Vec<InstanceId> {
    ENTRIES.read().iter().map(|entry| entry.node).collect()
}

pub fn of(node: InstanceId) -> Option<Reader> {
    ENTRIES.read().iter().find(|entry| entry.node == node).map(|entry| entry.reader.clone())
}

#[inline(always)]
pub fn with_binding<T>(binding: usize, read: impl FnOnce(InstanceId, &Reader) -> T) -> Option<T> {
    let entries = ENTRIES.read();
    let entry = entries.iter().find(|entry| entry.binding == binding)?;
    Some(read(entry.node, &entry.reader))
}
