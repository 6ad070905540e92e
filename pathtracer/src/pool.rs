//! The threads that render photographs.

use rayon::ThreadPoolBuilder;
use thread_priority::{ThreadPriority, ThreadPriorityValue, set_current_thread_priority};

/// On a scale of 0 to 99. On Linux it is a niceness of 10, which takes a tenth of a core that another thread wants.
const PRIORITY: u8 = 22;

/// Runs `job`, and its parallel work, on one low-priority thread for each core. Each call has a pool of its own: in a
/// shared one, a thread that waits within a short job could start a long one, and the short job would wait for it.
pub fn run_at_low_priority<T: Send>(job: impl FnOnce() -> T + Send) -> T {
    let lower_priority = |_| {
        if let Ok(value) = ThreadPriorityValue::try_from(PRIORITY) {
            // A sandbox may forbid it, and the picture is the same at any priority.
            set_current_thread_priority(ThreadPriority::Crossplatform(value)).ok();
        }
    };
    match ThreadPoolBuilder::new().thread_name(|index| format!("photo-{index}")).start_handler(lower_priority).build() {
        Ok(pool) => pool.install(job),
        Err(_) => job(),
    }
}
