//! Limits on concurrent blocking jobs. A job holds a thread while it waits for a lock, a store or the user, so further
//! jobs with the same key wait here without one.

use std::{collections::HashMap, sync::Arc};

use alcove_protocol::truncate_with_ellipsis;
use alcove_tools::AccessScope;
use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::ClientKey;

const MAX_JOBS_PER_KEY: usize = 8;
/// Bounds a key's memory, since a call's `home` is not yet validated.
const MAX_HOME_CHARS: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum JobKind {
    /// Separate from `AgentCall`, so that the user never queues behind an agent that is waiting for their answer.
    UserCall,
    AgentCall,
    Snapshot,
    Receipt,
    Export,
    Photo,
    CatalogSearch,
    Erasure,
    TemplateImage,
    ProductImage,
    StoredFile,
    Reauthorization,
}

#[derive(PartialEq, Eq, Hash)]
pub enum ConcurrencyKey {
    /// Shared by all clients.
    Global(JobKind),
    Client(ClientKey, JobKind),
    /// The operator has separate limits for each home.
    OperatorHome(String, JobKind),
}

impl ConcurrencyKey {
    pub fn new(scope: &AccessScope, home: &str, kind: JobKind) -> Self {
        match ClientKey::from_scope(scope) {
            Some(client) => Self::Client(client, kind),
            None => Self::OperatorHome(truncate_with_ellipsis(home, MAX_HOME_CHARS), kind),
        }
    }
}

/// One semaphore of `MAX_JOBS_PER_KEY` permits for each key.
#[derive(Default)]
pub struct ConcurrencyLimiter {
    semaphores: Mutex<HashMap<ConcurrencyKey, Arc<Semaphore>>>,
}

impl ConcurrencyLimiter {
    pub async fn acquire_permit(&self, key: ConcurrencyKey) -> Option<OwnedSemaphorePermit> {
        let semaphore = {
            let mut semaphores = self.semaphores.lock();
            // Unused semaphores are evicted just before the map would grow.
            if semaphores.len() == semaphores.capacity() {
                semaphores.retain(|_, semaphore| Arc::strong_count(semaphore) > 1);
            }
            semaphores.entry(key).or_insert_with(|| Semaphore::new(MAX_JOBS_PER_KEY).into()).clone()
        };
        semaphore.acquire_owned().await.ok()
    }
}
