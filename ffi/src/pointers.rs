//! From a caller's pointers to references, refusing what can be seen to be wrong.
//!
//! Each function requires that a non-null pointer is valid, for the count given, until the call
//! that received it returns.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;

use groundwork_core::InvalidValue;

use crate::status::Outcome;

const MAX_ITEMS: usize = 1 << 26;
const MAX_TEXT_BYTES: usize = 4096;

/// A result that the caller may not want.
pub(crate) type OptionalOut<'a, T> = Option<&'a mut MaybeUninit<T>>;

/// Where a function that lists puts the items that fit, and how many there are in all.
pub(crate) struct Buffer<'a, T> {
    items: *mut T,
    capacity: usize,
    count: &'a mut MaybeUninit<usize>,
}

impl<T> Buffer<'_, T> {
    pub(crate) unsafe fn new(
        name: &'static str,
        items: *mut T,
        capacity: usize,
        count: *mut usize,
    ) -> Outcome<Self> {
        has_items(usize::MAX, name, items.is_null(), capacity)?;
        // SAFETY: by the module's contract.
        Ok(Self { items, capacity, count: unsafe { output("count", count) }? })
    }

    pub(crate) fn fill(self, items: impl ExactSizeIterator<Item = T>) {
        self.fill_counted(items.len(), items);
    }

    /// Takes no more of the `count` items than fit.
    pub(crate) fn fill_counted(self, count: usize, items: impl Iterator<Item = T>) {
        self.count.write(count);
        for (index, item) in items.take(self.capacity).enumerate() {
            // SAFETY: by the module's contract, there is room for `capacity` items.
            unsafe { self.items.add(index).write(item) };
        }
    }

    pub(crate) fn copy(self, items: &[T])
    where
        T: Copy,
    {
        self.fill(items.iter().copied());
    }
}

/// Text to lend to C, where a zero would cut it short.
pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

pub(crate) fn required<T>(name: &'static str, pointer: Option<T>) -> Outcome<T> {
    pointer.ok_or_else(|| null(name).into())
}

pub(crate) fn write_optional<T>(out: OptionalOut<T>, value: T) {
    if let Some(out) = out {
        out.write(value);
    }
}

pub(crate) unsafe fn input<'a, T>(name: &'static str, pointer: *const T) -> Outcome<&'a T> {
    // SAFETY: by the module's contract.
    required(name, unsafe { pointer.as_ref() })
}

pub(crate) unsafe fn output<'a, T>(
    name: &'static str,
    pointer: *mut T,
) -> Outcome<&'a mut MaybeUninit<T>> {
    // SAFETY: by the module's contract.
    required(name, unsafe { optional_output(pointer) })
}

pub(crate) unsafe fn optional_output<'a, T>(pointer: *mut T) -> OptionalOut<'a, T> {
    // SAFETY: by the module's contract.
    unsafe { pointer.cast::<MaybeUninit<T>>().as_mut() }
}

pub(crate) unsafe fn inputs<'a, T>(
    name: &'static str,
    pointer: *const T,
    count: usize,
) -> Outcome<&'a [T]> {
    // SAFETY: by the module's contract.
    unsafe { inputs_up_to(MAX_ITEMS, name, pointer, count) }
}

pub(crate) unsafe fn inputs_up_to<'a, T>(
    limit: usize,
    name: &'static str,
    pointer: *const T,
    count: usize,
) -> Outcome<&'a [T]> {
    if !has_items(limit, name, pointer.is_null(), count)? {
        return Ok(&[]);
    }
    // SAFETY: by the module's contract.
    Ok(unsafe { std::slice::from_raw_parts(pointer, count) })
}

pub(crate) unsafe fn outputs<'a, T>(
    name: &'static str,
    pointer: *mut T,
    count: usize,
) -> Outcome<&'a mut [MaybeUninit<T>]> {
    if !has_items(MAX_ITEMS, name, pointer.is_null(), count)? {
        return Ok(&mut []);
    }
    // SAFETY: by the module's contract.
    Ok(unsafe { std::slice::from_raw_parts_mut(pointer.cast(), count) })
}

pub(crate) unsafe fn text<'a>(name: &'static str, pointer: *const c_char) -> Outcome<&'a str> {
    if pointer.is_null() {
        return Err(null(name).into());
    }
    // SAFETY: by the module's contract, the bytes up to the first zero can be read.
    let bytes = unsafe {
        std::slice::from_raw_parts(pointer.cast::<u8>(), libc::strnlen(pointer, MAX_TEXT_BYTES + 1))
    };
    if bytes.len() > MAX_TEXT_BYTES {
        return Err(
            InvalidValue::new(name, "too long", format!("at most {MAX_TEXT_BYTES} bytes")).into()
        );
    }
    Ok(str::from_utf8(bytes).map_err(|_| InvalidValue::new(name, bytes.escape_ascii(), "UTF-8"))?)
}

pub(crate) unsafe fn texts(
    name: &'static str,
    pointer: *const *const c_char,
    count: usize,
) -> Outcome<Vec<String>> {
    // SAFETY: by the module's contract, for the array and for each text in it.
    unsafe {
        inputs(name, pointer, count)?.iter().map(|&each| Ok(text(name, each)?.to_owned())).collect()
    }
}

fn has_items(
    limit: usize,
    name: &'static str,
    is_null: bool,
    count: usize,
) -> Result<bool, InvalidValue> {
    match count {
        0 => Ok(false),
        _ if is_null => Err(null(name)),
        _ if count <= limit => Ok(true),
        _ => Err(InvalidValue::new(name, format!("{count} long"), format!("at most {limit}"))),
    }
}

#[cold]
fn null(name: &'static str) -> InvalidValue {
    InvalidValue::new(name, "null", "a pointer")
}
