//! The key-value storage interface for catalogs, carts and cached media.

use std::{
    collections::BTreeMap,
    io,
    sync::{Mutex, MutexGuard, PoisonError},
};

/// A durable key-value store. Some values contain tokens, so none may be exported.
pub trait KeyValueStorage: Send + Sync {
    fn get(&self, key: &str) -> io::Result<Option<Vec<u8>>>;
    fn put(&self, key: &str, bytes: &[u8]) -> io::Result<()>;
    fn delete(&self, key: &str) -> io::Result<()>;
    /// The keys that start with `prefix`, in order.
    fn list(&self, prefix: &str) -> io::Result<Vec<String>>;
}

/// In-memory storage, for tests and dry runs.
#[derive(Debug, Default)]
pub struct MemoryStorage(Mutex<BTreeMap<String, Vec<u8>>>);

impl KeyValueStorage for MemoryStorage {
    fn get(&self, key: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(lock_ignoring_poison(&self.0).get(key).cloned())
    }

    fn put(&self, key: &str, bytes: &[u8]) -> io::Result<()> {
        lock_ignoring_poison(&self.0).insert(key.into(), bytes.into());
        Ok(())
    }

    fn delete(&self, key: &str) -> io::Result<()> {
        lock_ignoring_poison(&self.0).remove(key);
        Ok(())
    }

    fn list(&self, prefix: &str) -> io::Result<Vec<String>> {
        Ok(lock_ignoring_poison(&self.0).keys().filter(|key| key.starts_with(prefix)).cloned().collect())
    }
}

pub(crate) fn lock_ignoring_poison<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
