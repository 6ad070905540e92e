//! The furnished example that an owner with no home starts from.

use std::sync::Arc;

use alcove_floorplan::templates;
use alcove_protocol::{Result, ToolError, tools::arrange::FurnishHome};
use alcove_scene::Home;

use super::Engine;
use crate::{
    homes::LoadedHome,
    store::{AccessScope, hash_secret},
};

const EXAMPLE_TEMPLATE: &str = "two-bedroom";

impl Engine {
    /// Opens the most recently used home. An owner with none gets a copy of the example.
    pub fn open_latest_home(&self, scope: &AccessScope) -> Result<Arc<LoadedHome>> {
        self.homes().find_latest_or_create(scope, || self.get_example_home().cloned())
    }

    /// The id of `owner`'s unsaved example home. It is derived from `owner`, so its URL survives a restart.
    pub fn get_example_home_id(&self, owner: &str) -> Result<String> {
        let mut index = 0;
        loop {
            let id = format!("example-flat-{}", &hash_secret(&format!("{owner} {index}"))[..16]);
            if self.store().get_deleted_flag(&AccessScope::AllHomes, &id)?.is_none() {
                return Ok(id);
            }
            index += 1;
        }
    }

    /// Opens `owner`'s example home if `id` is its id. It is stored at its first edit.
    pub fn open_example_home(&self, owner: &str, id: &str) -> Result<Option<Arc<LoadedHome>>> {
        if id != self.get_example_home_id(owner)? {
            return Ok(None);
        }
        self.homes().open_unsaved(id, owner, self.get_example_home()?).map(Some)
    }

    fn get_example_home(&self) -> Result<&Home> {
        if let Some(example) = self.example_home.get() {
            return Ok(example);
        }
        let template = templates::find_template(EXAMPLE_TEMPLATE)
            .ok_or_else(|| ToolError::not_found("template", EXAMPLE_TEMPLATE, []))?;
        let mut home = template.to_home();
        home.settings.name = "Example flat".into();
        home.settings.palette = Some(alcove_shapes::palette::DEFAULT.id.into());
        let (furnished, _) = self.resources.run_tool_on_unstored_home(home, &FurnishHome::default())?;
        Ok(self.example_home.get_or_init(|| furnished))
    }
}
