//! Runs a node's long work on a thread of its own, where only the newest request counts.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::thread::{self, JoinHandle};

use groundwork_core::{Job, catching_panics};

/// The result of some work, or a message for the user.
pub type Outcome<T> = Result<T, String>;

type Work<T> = Box<dyn FnOnce(Job) -> Outcome<T> + Send>;

/// Only dropping it and [`wait`](Self::wait) block. No thread exists while there is no work.
pub struct Worker<T> {
    running: Option<Running<T>>,
    /// Starts at a poll, so that several requests in one frame cost one run.
    next: Option<Work<T>>,
}

struct Running<T> {
    thread: JoinHandle<Outcome<T>>,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    cancel: AtomicBool,
    /// The bits of an `f64`.
    progress: AtomicU64,
}

impl<T> Default for Worker<T> {
    fn default() -> Self {
        Self { running: None, next: None }
    }
}

impl<T: Send + 'static> Worker<T> {
    /// Cancels any earlier request, whose outcome is never seen.
    pub fn request(&mut self, work: impl FnOnce(Job) -> Outcome<T> + Send + 'static) {
        self.cancel();
        self.next = Some(Box::new(work));
    }

    /// The outcome of the newest request, once. Call it every frame while busy.
    pub fn poll(&mut self) -> Option<Outcome<T>> {
        if self.running.as_ref().is_some_and(|running| !running.thread.is_finished()) {
            return None;
        }
        self.advance()
    }

    /// Blocks until the newest request has an outcome.
    pub fn wait(&mut self) -> Option<Outcome<T>> {
        self.advance().or_else(|| self.advance())
    }

    pub fn is_busy(&self) -> bool {
        self.running.is_some() || self.next.is_some()
    }

    /// The share of the newest request that is done.
    pub fn progress(&self) -> f64 {
        let current = self.running.as_ref().filter(|_| self.next.is_none());
        current.map_or(0.0, |running| f64::from_bits(running.shared.progress.load(Relaxed)))
    }

    /// Joins the running thread, and starts the next.
    fn advance(&mut self) -> Option<Outcome<T>> {
        let ended = self.running.take().map(|running| running.thread.join());
        let Some(work) = self.next.take() else { return ended?.ok() };
        let shared = Arc::<Shared>::default();
        let theirs = shared.clone();
        let started = thread::Builder::new().name("Groundwork".into()).spawn(move || {
            let progress = |share: f64| theirs.progress.store(share.to_bits(), Relaxed);
            let job = Job { progress: Some(&progress), cancel: Some(&theirs.cancel) };
            catching_panics(|| work(job)).flatten()
        });
        match started {
            Ok(thread) => self.running = Some(Running { thread, shared }),
            Err(error) => return Some(Err(format!("cannot start a thread: {error}"))),
        }
        None
    }
}

impl<T> Worker<T> {
    fn cancel(&self) {
        self.running.iter().for_each(|running| running.shared.cancel.store(true, Relaxed));
    }
}

impl<T> Drop for Worker<T> {
    fn drop(&mut self) {
        self.cancel();
        if let Some(running) = self.running.take() {
            _ = running.thread.join();
        }
    }
}
