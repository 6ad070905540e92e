//! The clock, and the generation and hashing of secrets.

use std::time::{SystemTime, UNIX_EPOCH};

use sha2::{Digest, Sha256};

use crate::error::{Result, StoreError};

/// Milliseconds since the Unix epoch.
pub fn get_unix_time_ms() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |elapsed| elapsed.as_millis() as u64)
}

/// `byte_count` bytes from the operating system's random source, in hexadecimal.
pub fn generate_random_hex(byte_count: usize) -> Result<String> {
    let mut bytes = vec![0; byte_count];
    getrandom::fill(&mut bytes).map_err(StoreError::NoRandomness)?;
    Ok(hex::encode(bytes))
}

/// The SHA-256 hash that is stored instead of `secret`, in hexadecimal.
pub fn hash_secret(secret: &str) -> String {
    hex::encode(Sha256::digest(secret))
}
