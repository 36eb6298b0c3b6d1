//! What a generator's check found.

use std::ffi::{CString, c_char};

use groundwork_core::Problem;

use crate::pointers::{Buffer, c_string};

/// Something that a check found. The object that listed it owns the text, which is never null.
#[repr(C)]
pub struct GwProblem {
    /// Names the rule, and stays the same between releases.
    pub code: *const c_char,
    /// Says what is wrong and where.
    pub message: *const c_char,
}

/// Codes and messages, kept to be lent.
#[derive(Default)]
pub(crate) struct Problems(Vec<[CString; 2]>);

impl Problems {
    pub(crate) fn new(found: &[Problem]) -> Self {
        let mut problems = Self::default();
        problems.catch_up(found);
        problems
    }

    /// Follows a list that only grows. Text that has been lent stays where it is.
    pub(crate) fn catch_up(&mut self, found: &[Problem]) {
        let new = &found[self.0.len()..];
        self.0.extend(new.iter().map(|each| [each.code, &each.message].map(c_string)));
    }

    pub(crate) fn list(&self, buffer: Buffer<GwProblem>) {
        let lend = |[code, message]: &[CString; 2]| GwProblem {
            code: code.as_ptr(),
            message: message.as_ptr(),
        };
        buffer.fill(self.0.iter().map(lend));
    }
}
