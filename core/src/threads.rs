//! Threads that belong to an object and are joined when it drops, since an editor may unload the library.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::JoinHandle;
use std::time::Instant;

use crossbeam::channel::{Receiver, bounded};
use parking_lot::Mutex;
use rayon::iter::{IntoParallelIterator, ParallelBridge, ParallelIterator};

use crate::{InvalidValue, Job, JobError};

const MAX_THREADS: usize = 64;
/// Several, so that a thread whose runs are easy can take over another's.
const RUNS_FOR_EACH_THREAD: usize = 8;
/// Work that runs beside a game takes no more threads than this unless asked.
const MAX_BACKGROUND_THREADS: usize = 4;

pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// For work that runs beside a game, which keeps a core for itself.
pub(crate) fn spare_cores() -> usize {
    (cores() - 1).clamp(1, MAX_BACKGROUND_THREADS)
}

pub(crate) struct Pool {
    /// Dropped first, which ends the threads.
    pool: rayon::ThreadPool,
    _threads: Joined,
}

struct Joined(Vec<JoinHandle<()>>);

impl Drop for Joined {
    fn drop(&mut self) {
        self.0.drain(..).for_each(|thread| _ = thread.join());
    }
}

impl Pool {
    /// With a `count` of 0 there is a thread for each core.
    pub(crate) fn new(count: usize) -> Result<Self, InvalidValue> {
        let count = if count == 0 { cores() } else { count }.min(MAX_THREADS);
        let mut threads = Joined(Vec::new());
        let builder = rayon::ThreadPoolBuilder::new().num_threads(count).spawn_handler(|thread| {
            let named = std::thread::Builder::new().name("groundwork".into());
            named.spawn(|| thread.run()).map(|started| threads.0.push(started))
        });
        let refuse = |cause| {
            InvalidValue::new("threads", count, format!("as many as can be started ({cause})"))
        };
        Ok(Self { pool: builder.build().map_err(refuse)?, _threads: threads })
    }

    pub(crate) fn thread_count(&self) -> usize {
        self.pool.current_num_threads()
    }

    /// Starts work in the background, after all that was started before.
    pub(crate) fn start<T: Send + 'static>(
        &self,
        work: impl FnOnce(Job) -> T + Send + 'static,
    ) -> Task<T> {
        let (sender, result) = bounded(1);
        let task = Task { result, cancel: Arc::default() };
        let cancel = task.cancel.clone();
        self.pool.spawn_fifo(move || {
            if !cancel.load(Relaxed) {
                _ = sender
                    .send(catching_panics(|| work(Job { progress: None, cancel: Some(&cancel) })));
            }
        });
        task
    }

    /// Works on each item, roughly in order, and reports each to `job`. It stops at the first error,
    /// which is the inner one unless the job was cancelled.
    pub(crate) fn for_each<T: Send, E: Send>(
        &self,
        items: impl ExactSizeIterator<Item = T> + Send,
        job: Job,
        work: impl Fn(T) -> Result<(), E> + Sync,
    ) -> Result<Result<(), E>, JobError> {
        let total = items.len();
        let done = Mutex::new(0);
        let work_and_report = |item| {
            work(item).map_err(Ok)?;
            let mut done = done.lock();
            *done += 1;
            job.reached(*done, total).map_err(Err)
        };
        let outcome = self.pool.install(|| items.par_bridge().try_for_each(work_and_report));
        outcome.err().map_or(Ok(Ok(())), |stop| stop.map(Err))
    }
}

/// The threads that share one piece of work. The default is the caller's alone.
#[derive(Clone, Default)]
pub(crate) struct Threads(Option<Arc<Pool>>);

impl Threads {
    /// With a `count` of 0 there is a thread for each core.
    pub(crate) fn new(count: usize) -> Result<Self, InvalidValue> {
        let is_one = count == 1 || count == 0 && cores() == 1;
        Ok(Self(if is_one { None } else { Some(Pool::new(count)?.into()) }))
    }

    /// The results in the order of the items, whichever thread made each.
    pub(crate) fn map<T: Send, R: Send>(
        &self,
        items: impl IntoIterator<Item = T>,
        work: impl Fn(T) -> R + Send + Sync,
    ) -> Vec<R> {
        let Some(owned) = &self.0 else { return items.into_iter().map(work).collect() };
        let items = Vec::from_iter(items);
        owned.pool.install(|| items.into_par_iter().map(work).collect())
    }

    /// [`map`](Self::map) over runs of the numbers up to `count`, with a few runs for each thread.
    pub(crate) fn map_runs<R: Send>(
        &self,
        count: usize,
        work: impl Fn(Range<usize>) -> R + Send + Sync,
    ) -> Vec<R> {
        let runs = self.0.as_ref().map_or(1, |pool| RUNS_FOR_EACH_THREAD * pool.thread_count());
        let length = count.div_ceil(runs).max(1);
        self.map((0..count).step_by(length).map(|first| first..count.min(first + length)), work)
    }

    pub(crate) fn join<A: Send, B: Send>(
        &self,
        first: impl FnOnce() -> A + Send,
        second: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        match &self.0 {
            Some(owned) => owned.pool.join(first, second),
            None => (first(), second()),
        }
    }
}

/// Work in the background. Dropping it cancels the work.
pub(crate) struct Task<T> {
    result: Receiver<Result<T, String>>,
    cancel: Arc<AtomicBool>,
}

impl<T> Task<T> {
    /// The result or a panic's message, if it is ready now or by a deadline.
    pub(crate) fn take(&self, wait_until: Option<Instant>) -> Option<Result<T, String>> {
        match wait_until {
            Some(deadline) => self.result.recv_deadline(deadline).ok(),
            None => self.result.try_recv().ok(),
        }
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.cancel.store(true, Relaxed);
    }
}

/// Runs some work, and turns a panic into a message for the user.
pub fn catching_panics<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied());
        format!("the work panicked: {}", text.unwrap_or("no message"))
    })
}
