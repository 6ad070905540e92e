//! Runs CPU-bound jobs that take long, apart from short calls.

use alcove_protocol::{Result, ToolError};
use parking_lot::{Condvar, Mutex};
use rayon::{ThreadPool, ThreadPoolBuilder};
use thread_priority::{ThreadPriority, ThreadPriorityValue, set_current_thread_priority};

/// On a scale of 0 to 99. On Linux it is a niceness of 7: below a short call's 0, and above a photograph's 10.
const THREAD_PRIORITY: u8 = 30;

/// A rayon pool of its own, so that a long job's parallel iterators never delay those of a short call.
pub(crate) struct LongJobPool {
    threads: ThreadPool,
    /// One permit for each thread. A waiting rayon thread starts another job, so without them memory use is unbounded.
    free_permits: Mutex<usize>,
    permit_released: Condvar,
}

impl LongJobPool {
    pub fn new() -> Result<Self> {
        let thread_count = std::thread::available_parallelism().map_or(1, usize::from).max(2);
        let builder =
            ThreadPoolBuilder::new().num_threads(thread_count).thread_name(|index| format!("long-job-{index}"));
        let builder = builder.start_handler(|_| lower_thread_priority());
        let threads = builder.build().map_err(|error| {
            ToolError::unavailable(
                format!("{thread_count} threads could not be started: {error}."),
                "Raise the process limit.",
            )
        })?;
        Ok(Self { threads, free_permits: Mutex::new(thread_count), permit_released: Condvar::new() })
    }

    /// Blocks until a permit is free and `job` has finished. A panic in `job` is propagated.
    pub fn run<T: Send>(&self, job: impl FnOnce() -> T + Send) -> T {
        let _permit = self.acquire_permit();
        self.threads.install(job)
    }

    fn acquire_permit(&self) -> JobPermit<'_> {
        let mut free_permits = self.free_permits.lock();
        self.permit_released.wait_while(&mut free_permits, |count| *count == 0);
        *free_permits -= 1;
        JobPermit(self)
    }
}

fn lower_thread_priority() {
    if let Ok(value) = ThreadPriorityValue::try_from(THREAD_PRIORITY) {
        // A sandbox may forbid it, and a job's result is the same at any priority.
        set_current_thread_priority(ThreadPriority::Crossplatform(value)).ok();
    }
}

struct JobPermit<'a>(&'a LongJobPool);

impl Drop for JobPermit<'_> {
    fn drop(&mut self) {
        *self.0.free_permits.lock() += 1;
        self.0.permit_released.notify_one();
    }
}
