//! A TCP stream with a write timeout, memory accounting for WebSocket input, and a lingering close.

use std::{
    io,
    pin::Pin,
    sync::Arc,
    task::{Context, Poll, ready},
    time::Duration,
};

use parking_lot::Mutex;
use tokio::{
    io::{AsyncRead, AsyncWrite, AsyncWriteExt, ReadBuf},
    net::TcpStream,
    sync::OwnedSemaphorePermit,
    time::{Sleep, sleep, timeout},
};

use crate::limits::{memory::MemoryReservation, message::JSON_COPY_COUNT};

/// Maximum time to send a request's headers, and maximum stall while sending or receiving a body.
pub const IO_TIMEOUT: Duration = Duration::from_secs(30);
/// How long unread input is discarded after the write side is shut down.
const LINGER_TIMEOUT: Duration = Duration::from_secs(2);

/// Tracks the bytes read from a WebSocket, whose library reports nothing of a message until it is complete.
/// It is inactive until the first `take_reservation`.
#[derive(Clone, Default)]
pub struct ReadTracker(Arc<Mutex<Option<ReadTrackerState>>>);

#[derive(Default)]
struct ReadTrackerState {
    reservation: MemoryReservation,
    has_activity: bool,
}

impl ReadTracker {
    /// Returns the reservation for the bytes read since the last call.
    pub fn take_reservation(&self) -> MemoryReservation {
        std::mem::take(&mut self.0.lock().get_or_insert_default().reservation)
    }

    /// Returns whether any bytes were read since the last call.
    pub fn take_activity(&self) -> bool {
        self.0.lock().as_mut().is_some_and(|state| std::mem::take(&mut state.has_activity))
    }

    /// Fails if the memory budget is exhausted.
    fn record_read(&self, byte_count: usize) -> io::Result<()> {
        self.0.lock().as_mut().map_or(Ok(()), |state| {
            state.has_activity = true;
            state.reservation.grow_by(byte_count * JSON_COPY_COUNT).map_err(io::Error::other)
        })
    }
}

pub struct ClientSocket {
    /// The stream and its connection permit. `None` only during `drop`.
    inner: Option<(TcpStream, OwnedSemaphorePermit)>,
    pub read_meter: ReadTracker,
    /// Set while a write is pending.
    write_timer: Option<Pin<Box<Sleep>>>,
}

impl ClientSocket {
    pub fn new(stream: TcpStream, permit: OwnedSemaphorePermit) -> Self {
        stream.set_nodelay(true).ok();
        Self { inner: Some((stream, permit)), read_meter: ReadTracker::default(), write_timer: None }
    }

    fn get_stream(&mut self) -> io::Result<Pin<&mut TcpStream>> {
        self.inner.as_mut().map(|(stream, _)| Pin::new(stream)).ok_or_else(|| io::ErrorKind::NotConnected.into())
    }
}

impl AsyncRead for ClientSocket {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        let previous_length = buffer.filled().len();
        ready!(self.get_stream()?.poll_read(context, buffer))?;
        Poll::Ready(self.read_meter.record_read(buffer.filled().len() - previous_length))
    }
}

impl AsyncWrite for ClientSocket {
    fn poll_write(self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[io::IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        slices: &[io::IoSlice],
    ) -> Poll<io::Result<usize>> {
        let result = self.get_stream()?.poll_write_vectored(context, slices);
        if result.is_ready() {
            self.write_timer = None;
            return result;
        }
        ready!(self.write_timer.get_or_insert_with(|| Box::pin(sleep(IO_TIMEOUT))).as_mut().poll(context));
        Poll::Ready(Err(io::ErrorKind::TimedOut.into()))
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        self.get_stream()?.poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        self.get_stream()?.poll_shutdown(context)
    }
}

/// Closing a socket with unread input resets the connection, and the client would lose the error response.
impl Drop for ClientSocket {
    fn drop(&mut self) {
        let Some((mut stream, permit)) = self.inner.take() else { return };
        let Ok(runtime) = tokio::runtime::Handle::try_current() else { return };
        runtime.spawn(async move {
            stream.shutdown().await.ok();
            timeout(LINGER_TIMEOUT, tokio::io::copy(&mut stream, &mut tokio::io::sink())).await.ok();
            drop((stream, permit));
        });
    }
}
