//! The document as a file.

use serde::Deserialize;

use crate::{FORMAT_VERSION, Home};

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("This home is in format {0}, and this Alcove reads up to {FORMAT_VERSION}. Upgrade Alcove to open it.")]
    Newer(u32),
    #[error("This Alcove file is damaged: {0}. Export it again.")]
    Damaged(#[from] serde_json::Error),
}

impl Home {
    /// Reads an exported document, or gives `None` for a file of another kind. A format 1 document is a valid format 2
    /// one whose kitchens have no modules; `alcove_geometry::kitchen` converts those.
    pub fn from_file_bytes(bytes: &[u8]) -> Result<Option<Self>, FileError> {
        #[derive(Deserialize)]
        struct VersionHeader {
            alcove: u32,
        }
        // Windows editors put a byte-order mark first.
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let has_alcove_prefix = bytes.iter().filter(|byte| !byte.is_ascii_whitespace()).take(9).eq(b"{\"alcove\"");
        match serde_json::from_slice(bytes) {
            Ok(VersionHeader { alcove }) if alcove > FORMAT_VERSION => Err(FileError::Newer(alcove)),
            Ok(VersionHeader { alcove: 1 }) => {
                Ok(Some(Self { alcove: FORMAT_VERSION, ..serde_json::from_slice(bytes)? }))
            }
            Ok(_) => Ok(Some(serde_json::from_slice(bytes)?)),
            Err(error) if has_alcove_prefix => Err(error.into()),
            Err(_) => Ok(None),
        }
    }
}
