//! A fixed-size blocking object pool.

use std::ops::Deref;

use parking_lot::{Condvar, Mutex};

pub struct ObjectPool<T> {
    idle: Mutex<Vec<T>>,
    released: Condvar,
}

/// An object borrowed from a [`ObjectPool`]. Dropping the guard returns it.
pub struct PoolGuard<'a, T>(&'a ObjectPool<T>, Option<T>);

impl<T> ObjectPool<T> {
    pub fn new(objects: Vec<T>) -> Self {
        Self { idle: Mutex::new(objects), released: Condvar::new() }
    }

    /// Blocks until an object is idle. A thread that holds a guard must not acquire another, or it may deadlock.
    pub fn acquire(&self) -> PoolGuard<'_, T> {
        let mut idle = self.idle.lock();
        self.released.wait_while(&mut idle, |idle| idle.is_empty());
        PoolGuard(self, idle.pop())
    }
}

impl<T> Deref for PoolGuard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.1.as_ref().expect("the guard is empty only while it is dropped")
    }
}

impl<T> Drop for PoolGuard<'_, T> {
    fn drop(&mut self) {
        self.0.idle.lock().extend(self.1.take());
        self.0.released.notify_one();
    }
}
