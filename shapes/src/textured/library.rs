//! The stored models of one home, for exports and photographs.

use std::{collections::BTreeMap, sync::Arc};

use alcove_scene::{Home, Item};

use super::TexturedMesh;

/// Models by file hash. Clones share them.
#[derive(Clone, Debug, Default)]
pub struct ModelLibrary(BTreeMap<String, Arc<TexturedMesh>>);

impl ModelLibrary {
    /// Reads the model of each item of `home` with `read_file`. A missing or damaged file is skipped.
    pub fn from_home(home: &Home, read_file: &dyn Fn(&str) -> Option<Vec<u8>>) -> Self {
        let mut library = Self::default();
        for hash in home.items.values().filter_map(|item| item.shape.model.as_ref()) {
            if !library.0.contains_key(hash)
                && let Some(model) = read_file(hash).and_then(|bytes| TexturedMesh::from_bytes(&bytes))
            {
                library.insert_model(hash.clone(), model);
            }
        }
        library
    }

    pub fn insert_model(&mut self, hash: String, model: TexturedMesh) {
        self.0.insert(hash, Arc::new(model));
    }

    /// The model of `item`, scaled to its size in its local frame. `None` means that `furniture::build_mesh` applies.
    pub fn build_item_model(&self, item: &Item) -> Option<TexturedMesh> {
        Some(self.0.get(item.shape.model.as_ref()?)?.scale_to_size(item.size))
    }
}
