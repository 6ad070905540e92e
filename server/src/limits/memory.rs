//! The process-wide memory budget for large requests and responses.

use std::sync::atomic::{AtomicUsize, Ordering};

use alcove_protocol::{Result, ToolError};

const BUDGET_BYTES: usize = 400 << 20;
/// Estimates are capped at this, so that a message of any allowed size fits when it is the only large one.
const MAX_RESERVATION_BYTES: usize = BUDGET_BYTES * 3 / 4;
/// The part of each reservation that is not charged, so that a small message is never refused.
const UNCHARGED_BYTES: usize = 128 << 10;
/// Total usage above which idle reservations should be released.
const PRESSURE_THRESHOLD_BYTES: usize = BUDGET_BYTES / 4;

static CHARGED_BYTES: AtomicUsize = AtomicUsize::new(0);

/// One message's estimated memory. Dropping it returns the bytes to the budget.
#[derive(Default)]
pub struct MemoryReservation {
    size_bytes: usize,
}

impl MemoryReservation {
    pub fn grow_by(&mut self, additional_bytes: usize) -> Result<()> {
        self.grow_to(self.size_bytes + additional_bytes)
    }

    /// Never shrinks the reservation. Fails, and changes nothing, if the budget is exhausted.
    pub fn grow_to(&mut self, size_bytes: usize) -> Result<()> {
        let size_bytes = size_bytes.clamp(self.size_bytes, MAX_RESERVATION_BYTES);
        let increase = size_bytes.saturating_sub(UNCHARGED_BYTES) - self.get_charged_bytes();
        let add_increase = |total| Some(total + increase).filter(|total| *total <= BUDGET_BYTES);
        CHARGED_BYTES.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add_increase).map_err(|_| {
            ToolError::unavailable("The studio is busy with other large requests.", "Try again in a moment.")
        })?;
        self.size_bytes = size_bytes;
        Ok(())
    }

    /// Whether it holds part of the budget while total usage is high.
    pub fn is_contended(&self) -> bool {
        self.get_charged_bytes() > 0 && CHARGED_BYTES.load(Ordering::Relaxed) > PRESSURE_THRESHOLD_BYTES
    }

    fn get_charged_bytes(&self) -> usize {
        self.size_bytes.saturating_sub(UNCHARGED_BYTES)
    }
}

impl Drop for MemoryReservation {
    fn drop(&mut self) {
        CHARGED_BYTES.fetch_sub(self.get_charged_bytes(), Ordering::Relaxed);
    }
}
