//! Homes that exist only in memory until their first write.

use alcove_protocol::messages::HomeListing;
use alcove_scene::Home;
use rusqlite::Connection;

use crate::{
    access_scope::AccessScope,
    database::{Store, UnsavedHome},
    error::Result,
    record_rows::serialize_records,
    system::get_unix_time_ms,
};

impl Store {
    /// Makes `home` readable under `id`. A stored home with the same id takes precedence.
    pub fn add_unsaved_home(&self, id: &str, owner: &str, home: &Home) {
        self.unsaved_homes.lock().insert(id.into(), UnsavedHome { owner: owner.into(), home: home.clone() });
    }

    pub fn remove_unsaved_home(&self, id: &str) {
        self.unsaved_homes.lock().remove(id);
    }

    pub(crate) fn find_unsaved_home(&self, id: &str) -> Option<UnsavedHome> {
        self.unsaved_homes.lock().get(id).cloned()
    }

    pub(crate) fn has_unsaved_home(&self, scope: &AccessScope, id: &str) -> bool {
        self.unsaved_homes.lock().get(id).is_some_and(|unsaved| match scope {
            AccessScope::AllHomes => false,
            AccessScope::Owner(owner) => *owner == unsaved.owner,
            AccessScope::Home { id: scope_id, .. } => scope_id == id,
        })
    }

    pub(crate) fn list_unsaved_homes(&self, scope: &AccessScope) -> Vec<HomeListing> {
        let AccessScope::Owner(owner) = scope else { return Vec::new() };
        let unsaved_homes = self.unsaved_homes.lock();
        let owned = unsaved_homes.iter().filter(|(_, unsaved)| unsaved.owner == *owner);
        owned
            .map(|(id, UnsavedHome { home, .. })| HomeListing {
                id: id.clone(),
                name: home.settings.name.clone(),
                changed: get_unix_time_ms(),
                rooms: home.rooms.len(),
                items: home.iter_furniture().count(),
                deleted: false,
                link: None,
            })
            .collect()
    }

    /// Runs `write` in a transaction that first stores home `id` if it is unsaved.
    pub(crate) fn write_home<T>(&self, id: &str, write: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let mut writer = self.writer.lock();
        let connection = writer.transaction()?;
        if let Some(UnsavedHome { owner, home }) = self.find_unsaved_home(id)
            && !connection.prepare_cached("SELECT 1 FROM homes WHERE id = ?")?.exists([id])?
        {
            let rows = serialize_records(&home);
            crate::homes::insert_incomplete_home(&connection, id, Some(&owner))?;
            crate::records::write_rows(&connection, id, &rows)?;
            self.complete_home(&connection, id, &home, &rows, get_unix_time_ms())?;
        }
        let output = write(&connection)?;
        connection.commit()?;
        self.remove_unsaved_home(id);
        Ok(output)
    }
}
