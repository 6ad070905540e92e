//! The data directory. One process at a time holds its lock, and other processes are clients of that one.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Write},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use alcove_protocol::{Result, ToolError};
use alcove_tools::{
    generate_random_hex,
    store::{get_private_file_options, restrict_to_owner},
};
use serde::{Deserialize, Serialize};

use crate::config::AppConfig;

const LOCK_FILE_NAME: &str = "alcove.lock";
const KEY_FILE_NAME: &str = "operator.key";
const SERVER_FILE_NAME: &str = "server.json";
/// Maximum wait for another command to release the lock.
const LOCK_TIMEOUT: Duration = Duration::from_secs(60);
const LOCK_POLL_INTERVAL: Duration = Duration::from_millis(10);
const OPERATOR_KEY_BYTES: usize = 24;
/// A shorter key file is treated as truncated, and replaced.
const MIN_OPERATOR_KEY_LENGTH: usize = 32;

pub struct DataDirectory {
    path: PathBuf,
}

/// Exclusive access to the database. The operating system releases it even if the process is killed.
pub struct DirectoryLock {
    _file: File,
}

/// The content of `server.json`: how to reach the server that holds the lock.
#[derive(Serialize, Deserialize)]
pub struct ServerInfo {
    /// The origin of its listening socket.
    #[serde(rename = "local")]
    pub local_origin: String,
    /// The origin that the operator opens in a browser.
    #[serde(rename = "address")]
    pub browser_origin: String,
    /// The origin of links for other devices.
    #[serde(default)]
    pub shared_origin: String,
}

pub enum LockOutcome {
    Acquired(DirectoryLock),
    HeldByServer(ServerInfo),
}

impl DataDirectory {
    pub fn from_config(config: &AppConfig) -> Self {
        Self { path: config.data_directory.clone() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Creates the directory if necessary, and waits until its lock is free or a server has written `server.json`.
    pub async fn acquire_lock(&self) -> Result<LockOutcome> {
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&self.path).map_err(|error| self.map_io_error(error))?;
        let file = get_private_file_options()
            .open(self.path.join(LOCK_FILE_NAME))
            .map_err(|error| self.map_io_error(error))?;
        for name in [LOCK_FILE_NAME, KEY_FILE_NAME] {
            restrict_to_owner(&self.path.join(name));
        }
        let start_time = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => {
                    self.remove_server_file();
                    return Ok(LockOutcome::Acquired(DirectoryLock { _file: file }));
                }
                Err(TryLockError::Error(error)) => return Err(self.map_io_error(error)),
                Err(TryLockError::WouldBlock) => {}
            }
            if let Some(server) = self.read_server_file() {
                return Ok(LockOutcome::HeldByServer(server));
            }
            if start_time.elapsed() > LOCK_TIMEOUT {
                let (path, seconds) = (self.path.display(), LOCK_TIMEOUT.as_secs());
                return Err(ToolError::unavailable(
                    format!("Another alcove command has held the lock on {path} for {seconds} seconds."),
                    "Wait for it to end, or run `alcove serve` so that commands can run concurrently.",
                ));
            }
            tokio::time::sleep(LOCK_POLL_INTERVAL).await;
        }
    }

    fn read_server_file(&self) -> Option<ServerInfo> {
        serde_json::from_slice(&fs::read(self.path.join(SERVER_FILE_NAME)).ok()?).ok()
    }

    pub fn write_server_file(&self, server: &ServerInfo) -> Result<()> {
        self.write_private_file(SERVER_FILE_NAME, &serde_json::json!(server).to_string())
    }

    pub fn remove_server_file(&self) {
        fs::remove_file(self.path.join(SERVER_FILE_NAME)).ok();
    }

    /// The bearer token with which the command line authenticates to a running server.
    pub fn load_or_create_operator_key(&self) -> Result<String> {
        let stored_key = fs::read_to_string(self.path.join(KEY_FILE_NAME)).unwrap_or_default();
        if stored_key.trim().len() >= MIN_OPERATOR_KEY_LENGTH {
            return Ok(stored_key.trim().into());
        }
        let key = generate_random_hex(OPERATOR_KEY_BYTES)?;
        self.write_private_file(KEY_FILE_NAME, &key).map(|()| key)
    }

    fn write_private_file(&self, name: &str, content: &str) -> Result<()> {
        let file = get_private_file_options().truncate(true).open(self.path.join(name));
        file.and_then(|mut file| file.write_all(content.as_bytes()).and_then(|()| file.sync_all()))
            .map_err(|error| self.map_io_error(error))
    }

    fn map_io_error(&self, error: io::Error) -> ToolError {
        let detail = format!("The data directory {} cannot be written to: {error}.", self.path.display());
        ToolError::unavailable(detail, "Make it writable and check its free space, or choose another with --data.")
    }
}
