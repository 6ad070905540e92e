//! Limits how many photographs are rendered at once, since each uses every core and much memory.

use std::{collections::VecDeque, time::Duration};

use alcove_protocol::{Result, ToolError};
use parking_lot::{Condvar, Mutex};

use crate::call::CancellationToken;

/// A job that costs at most this, in default photographs, has a queue of its own, so that it waits for no long one.
const MAX_QUICK_COST: f64 = 0.25;
/// Each waiting job holds a thread.
const MAX_QUEUE_LENGTH: usize = 32;
const CANCELLATION_POLL_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Default)]
struct QueueState {
    /// The tickets of quick jobs and of long ones. The first of each is running.
    queues: [VecDeque<u64>; 2],
    next_ticket: u64,
}

#[derive(Default)]
pub struct RenderQueue {
    state: Mutex<QueueState>,
    ticket_removed: Condvar,
}

pub struct RenderPermit<'a> {
    queue: &'a RenderQueue,
    ticket: u64,
}

impl RenderQueue {
    /// Blocks until the earlier jobs of the same kind have finished.
    pub fn acquire_permit(&self, cost: f64, cancellation: &CancellationToken) -> Result<RenderPermit<'_>> {
        let (index, mut state) = (usize::from(cost > MAX_QUICK_COST), self.state.lock());
        if state.queues[index].len() >= MAX_QUEUE_LENGTH {
            let detail = format!("{MAX_QUEUE_LENGTH} photographs are waiting to be taken.");
            return Err(ToolError::rate_limited(detail, "Try again in a few minutes."));
        }
        let ticket = state.next_ticket;
        state.next_ticket += 1;
        state.queues[index].push_back(ticket);
        while state.queues[index].front() != Some(&ticket) && !cancellation.is_cancelled() {
            self.ticket_removed.wait_for(&mut state, CANCELLATION_POLL_INTERVAL);
        }
        drop(state);
        let permit = RenderPermit { queue: self, ticket };
        cancellation.check_cancelled().map(|()| permit)
    }
}

impl Drop for RenderPermit<'_> {
    fn drop(&mut self) {
        self.queue.state.lock().queues.iter_mut().for_each(|queue| queue.retain(|ticket| *ticket != self.ticket));
        self.queue.ticket_removed.notify_all();
    }
}
