//! Limits on one message, whether it arrives by HTTP, by WebSocket or on standard input.

use alcove_protocol::{ErrorKind, Result, ToolError};

use super::memory::MemoryReservation;

/// Maximum size of one tool call, which may contain a floor plan's image.
pub const MAX_CALL_BYTES: usize = 48 << 20;
/// Copies of a JSON message that are in memory at once while it is received, parsed and decoded.
pub const JSON_COPY_COUNT: usize = 4;
const MAX_JSON_VALUES: usize = 500_000;
/// Below serde_json's limit of 128, so that an input can still be parsed when it is stored inside a proposal.
const MAX_JSON_DEPTH: usize = 120;
/// Estimated memory of one parsed value, including its copies.
const BYTES_PER_JSON_VALUE: usize = 400;
/// Processing a larger message would stall the other tasks of an async worker thread.
const MAX_INLINE_BYTES: usize = 256 << 10;

/// Checks the depth and value count of `json` without parsing it, and reserves memory for its parsed values.
pub fn check_json_limits(json: &[u8], reservation: &mut MemoryReservation) -> Result<()> {
    let (mut value_count, mut depth, mut is_in_string, mut bytes) = (0, 0_usize, false, json.iter());
    while let Some(byte) = bytes.next().filter(|_| value_count <= MAX_JSON_VALUES && depth <= MAX_JSON_DEPTH) {
        match (byte, is_in_string) {
            (b'"', _) => is_in_string = !is_in_string,
            (b'\\', true) => _ = bytes.next(),
            (b'[' | b'{', false) => (value_count, depth) = (value_count + 1, depth + 1),
            (b']' | b'}', false) => depth = depth.saturating_sub(1),
            (b',', false) => value_count += 1,
            _ => {}
        }
    }
    if depth > MAX_JSON_DEPTH {
        return Err(ToolError::invalid(format!("The input is nested more than {MAX_JSON_DEPTH} deep."), "Flatten it."));
    }
    if value_count > MAX_JSON_VALUES {
        let detail = format!("The input has more than {MAX_JSON_VALUES} values.");
        return Err(ToolError::invalid(detail, "Send less at once, or give a large plan as a file."));
    }
    reservation.grow_by(value_count * BYTES_PER_JSON_VALUE)
}

pub fn build_too_large_error(max_bytes: usize) -> ToolError {
    let detail = format!("That is more than the limit of {} MB.", max_bytes >> 20);
    ToolError::new(ErrorKind::TooLarge, detail, "Send something smaller.")
}

/// Runs `process` on this thread. If `message_bytes` is large, the thread's other async tasks move to another first.
pub fn run_blocking_if_large<T>(message_bytes: usize, process: impl FnOnce() -> T) -> T {
    if message_bytes > MAX_INLINE_BYTES { tokio::task::block_in_place(process) } else { process() }
}
