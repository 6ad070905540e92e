//! Files that travel inside a document: in an export, in an import, and on the draft of an edit.
//!
//! The store writes `Home::files` in the transaction that stores the records that name them. A refused edit therefore
//! stores no file.

use alcove_protocol::{Result, ToolError, truncate_with_ellipsis};
use alcove_scene::{EmbeddedFile, Home};
use alcove_shapes::textured::ModelLibrary;
use base64::prelude::*;
use image::ImageFormat;
use sha2::{Digest, Sha256};

use super::HomeRepository;

/// Maximum total size of the files in one export. Their base64 must stay under the size limit of an import.
const MAX_EMBEDDED_BYTES: usize = 32 << 20;

/// Adds `bytes` to `home.files` and returns their hash. The media type comes from the content, never from a caller.
pub(crate) fn embed_file(home: &mut Home, bytes: &[u8]) -> String {
    let media_type = match image::guess_format(bytes) {
        Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP)) => format.to_mime_type(),
        _ => "application/octet-stream",
    };
    let hash = hex::encode(Sha256::digest(bytes));
    let file = EmbeddedFile { media_type: media_type.into(), base64: BASE64_STANDARD.encode(bytes).into() };
    home.files.insert(hash.clone(), file);
    hash
}

impl HomeRepository {
    /// Reads the stored models of the items of `home`.
    pub fn load_models(&self, home: &Home) -> ModelLibrary {
        ModelLibrary::from_home(home, &|hash| Some(self.store.get_file(hash).ok()??.bytes))
    }

    /// Embeds the stored files that `home` names, pictures first, up to `MAX_EMBEDDED_BYTES`. A picture past
    /// that limit is an error. A product model past it is omitted, since its item is drawn without it.
    pub fn embed_stored_files(&self, mut home: Home) -> Result<Home> {
        let (mut hashes, mut remaining_bytes) = (Vec::new(), MAX_EMBEDDED_BYTES);
        for hash in home.list_file_hashes() {
            if !hashes.contains(hash) {
                hashes.push(hash.clone());
            }
        }
        for hash in hashes {
            let Some(file) = self.store.get_file(&hash)? else { continue };
            if file.bytes.len() <= remaining_bytes {
                remaining_bytes -= file.bytes.len();
                embed_file(&mut home, &file.bytes);
            } else if home.levels.values().flat_map(|level| &level.underlay).any(|underlay| underlay.file == hash) {
                let detail = format!("The pictures to trace exceed the {} MB of one export.", MAX_EMBEDDED_BYTES >> 20);
                return Err(ToolError::invalid(detail, "Remove a level's picture first, or use `alcove backup`."));
            }
        }
        Ok(home)
    }

    /// Checks each embedded file of an imported `home` against its hash, and removes each underlay whose picture is
    /// neither embedded nor stored. Returns the names of the levels that lost one.
    pub(crate) fn verify_embedded_files(&self, home: &mut Home) -> Result<Vec<String>> {
        for (hash, file) in std::mem::take(&mut home.files) {
            let bytes = BASE64_STANDARD.decode(&*file.base64).ok();
            if bytes.is_none_or(|bytes| embed_file(home, &bytes) != hash) {
                let detail =
                    format!("The content of `files.{}` does not match its hash.", truncate_with_ellipsis(&hash, 64));
                return Err(ToolError::invalid(detail, "The file is damaged. Export the home again."));
            }
        }
        let mut level_names = Vec::new();
        for id in home.levels.iter_ids().cloned().collect::<Vec<_>>() {
            let Some(level) = home.levels.get_mut(&id) else { continue };
            let Some(underlay) = &level.underlay else { continue };
            if !home.files.contains_key(&underlay.file) && self.store.get_file(&underlay.file)?.is_none() {
                level.underlay = None;
                level_names.push(level.name.clone());
            }
        }
        Ok(level_names)
    }
}
