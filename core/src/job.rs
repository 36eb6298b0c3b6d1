//! Progress and cancellation for long work.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::InvalidValue;

/// Why long work gave no result.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum JobError {
    /// A setting was refused before any work was done.
    #[error(transparent)]
    Invalid(#[from] InvalidValue),
    /// The cancel flag was set.
    #[error("cancelled")]
    Cancelled,
}

/// Lets another thread follow and stop long work. The default does neither.
#[derive(Clone, Copy, Default)]
pub struct Job<'a> {
    /// Receives the share that is done, from 0 to 1, on the working thread.
    pub progress: Option<&'a (dyn Fn(f64) + Sync)>,
    /// Set it to make the work return [`JobError::Cancelled`] soon.
    pub cancel: Option<&'a AtomicBool>,
}

impl Job<'_> {
    /// Runs a step that makes up the shares `from` to `to` of this job.
    pub fn part<T>(&self, from: f64, to: f64, step: impl FnOnce(Job) -> T) -> T {
        let report = |share: f64| {
            if let Some(progress) = self.progress {
                progress(from + (to - from) * share);
            }
        };
        step(Job { progress: Some(&report), cancel: self.cancel })
    }

    /// [`reached`](Self::reached) for a loop whose turns are too quick to report each one.
    #[inline]
    pub(crate) fn passing(&self, done: usize, total: usize) -> Result<(), JobError> {
        if done.is_multiple_of(1024) { self.reached(done, total) } else { Ok(()) }
    }

    /// The same job for a piece of work whose progress is not worth reporting.
    pub(crate) fn quiet(&self) -> Self {
        Self { progress: None, ..*self }
    }

    /// Fails if the job has been cancelled.
    pub(crate) fn go_on(&self) -> Result<(), JobError> {
        self.quiet().reached(0, 1)
    }

    /// Reports progress, and fails if the job has been cancelled.
    pub fn reached(&self, done: usize, total: usize) -> Result<(), JobError> {
        if let Some(progress) = self.progress {
            progress(done as f64 / total as f64);
        }
        if self.cancel.is_some_and(|cancel| cancel.load(Relaxed)) {
            Err(JobError::Cancelled)
        } else {
            Ok(())
        }
    }
}
