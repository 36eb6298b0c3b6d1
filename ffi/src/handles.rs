//! The table behind every handle. Its lock is never held while a callback runs.

use std::any::Any;
use std::mem::MaybeUninit;
use std::sync::{Arc, LazyLock};

use groundwork_core::ground::Reader;
use parking_lot::{Mutex, MutexGuard, RwLock};
use slotmap::{DefaultKey, Key, KeyData, SlotMap};

use crate::pointers::Buffer;
use crate::status::{Failure, GW_ERROR_BUSY, GW_ERROR_INVALID_HANDLE, GwStatus, Outcome, guard};

pub(crate) struct Object {
    pub shared: Arc<dyn Any + Send + Sync>,
    /// A ground's. It stands apart so that a cached height is read without counting a reference.
    pub reader: Option<Reader>,
}

/// What a handle stands for.
pub(crate) trait Kind: Any + Send + Sync {
    /// The handle's type in C.
    const NAME: &str;
}

static OBJECTS: LazyLock<RwLock<SlotMap<DefaultKey, Object>>> = LazyLock::new(RwLock::default);

pub(crate) fn insert(object: Object) -> u64 {
    OBJECTS.write().insert(object).data().as_ffi()
}

/// Looks at an object. `pick` returns `None` if it is of the wrong kind.
#[inline(always)]
pub(crate) fn find<T>(
    handle: u64,
    kind: &str,
    pick: impl FnOnce(&Object) -> Option<T>,
) -> Outcome<T> {
    key(handle).and_then(|key| pick(OBJECTS.read().get(key)?)).ok_or_else(|| invalid(handle, kind))
}

/// Makes a new handle to an object.
pub(crate) fn share<K: Kind>(object: Arc<K>) -> u64 {
    insert(Object { shared: object, reader: None })
}

pub(crate) fn get<K: Kind>(handle: u64) -> Outcome<Arc<K>> {
    find(handle, K::NAME, |object| object.shared.clone().downcast().ok())
}

/// The body of an export that gives one value of an object.
pub(crate) fn give<K: Kind, T>(
    handle: u64,
    out: Outcome<&mut MaybeUninit<T>>,
    value: impl FnOnce(&K) -> T,
) -> GwStatus {
    guard(|| {
        out?.write(value(&*get(handle)?));
        Ok(())
    })
}

/// The body of an export that lists something of an object.
pub(crate) fn list<K: Kind, T>(
    handle: u64,
    buffer: Outcome<Buffer<T>>,
    fill: impl FnOnce(&K, Buffer<T>),
) -> GwStatus {
    guard(|| {
        let buffer = buffer?;
        fill(&*get(handle)?, buffer);
        Ok(())
    })
}

/// The body of an export that destroys a handle.
pub(crate) fn destroy<K: Kind>(handle: u64) -> GwStatus {
    guard(|| get::<K>(handle).map(|_| remove(handle)))
}

pub(crate) fn replace(handle: u64, object: Object) {
    let mut objects = OBJECTS.write();
    if let Some(slot) = key(handle).and_then(|key| objects.get_mut(key)) {
        *slot = object;
    }
}

pub(crate) fn remove(handle: u64) {
    // Freed after the lock is released.
    let _object = key(handle).and_then(|key| OBJECTS.write().remove(key));
}

/// Takes an object for a "one at a time" call.
pub(crate) fn claim<T>(object: &Mutex<T>) -> Outcome<MutexGuard<'_, T>> {
    let message = "the object is in use, by another thread or by the call that ran this callback";
    object.try_lock().ok_or_else(|| Failure::new(GW_ERROR_BUSY, message))
}

#[inline(always)]
fn key(handle: u64) -> Option<DefaultKey> {
    let data = KeyData::from_ffi(handle);
    (data.as_ffi() == handle).then(|| data.into())
}

#[cold]
pub(crate) fn invalid(handle: u64, kind: &str) -> Failure {
    Failure::new(GW_ERROR_INVALID_HANDLE, format_args!("{handle:#x} is not a live {kind} handle"))
}
