//! The bounded queue of messages to one tab. A tab that falls behind is disconnected, and takes a new snapshot when it
//! reconnects.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use alcove_tools::MessageSink;
use tokio::sync::mpsc;

const MAX_QUEUED_MESSAGES: usize = 1024;
const MAX_QUEUED_BYTES: usize = 16 << 20;
/// The most that one message counts for, so that a large home's snapshot alone never fills the queue.
const MAX_COUNTED_MESSAGE_BYTES: usize = MAX_QUEUED_BYTES / 4;

/// Queues replies to the tab's own calls. It does not keep the queue open.
pub struct ReplySender {
    sender: mpsc::WeakSender<Arc<str>>,
    queued_bytes: Arc<AtomicUsize>,
}

pub struct OutboxReceiver {
    receiver: mpsc::Receiver<Arc<str>>,
    queued_bytes: Arc<AtomicUsize>,
}

/// The home owns the returned sink, which is the only strong sender, so the queue closes when the home drops the tab.
pub fn create_outbox() -> (MessageSink, ReplySender, OutboxReceiver) {
    let ((sender, receiver), queued_bytes) = (mpsc::channel(MAX_QUEUED_MESSAGES), Arc::<AtomicUsize>::default());
    let reply_sender = ReplySender { sender: sender.downgrade(), queued_bytes: queued_bytes.clone() };
    let receiver = OutboxReceiver { receiver, queued_bytes: queued_bytes.clone() };
    let sink: MessageSink = Box::new(move |text| {
        queued_bytes.fetch_add(get_capped_message_size(&text), Ordering::Relaxed) < MAX_QUEUED_BYTES
            && sender.try_send(text).is_ok()
    });
    (sink, reply_sender, receiver)
}

impl ReplySender {
    /// Returns false if the queue is full or closed.
    pub fn try_send(&self, text: String) -> bool {
        self.queued_bytes.fetch_add(get_capped_message_size(&text), Ordering::Relaxed);
        self.sender.upgrade().is_some_and(|sender| sender.try_send(text.into()).is_ok())
    }
}

impl OutboxReceiver {
    pub async fn receive_message(&mut self) -> Option<Arc<str>> {
        let text = self.receiver.recv().await?;
        self.queued_bytes.fetch_sub(get_capped_message_size(&text), Ordering::Relaxed);
        Some(text)
    }
}

fn get_capped_message_size(text: &str) -> usize {
    text.len().min(MAX_COUNTED_MESSAGE_BYTES)
}
