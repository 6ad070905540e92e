//! Runs the engine's blocking calls from async code.

use alcove_protocol::{Result, ToolError};
use alcove_tools::CancellationToken;

/// Runs `job` on tokio's blocking pool. A panic becomes an error.
pub async fn run_blocking<T: Send + 'static>(job: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(job).await.unwrap_or_else(|_| Err(ToolError::from_panic()))
}

/// Cancels a blocking job when the future that awaits it is dropped, as happens when a client disconnects.
pub struct CancelOnDrop(pub CancellationToken);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}
