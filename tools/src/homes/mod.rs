//! Finds, creates and deletes the homes of one data directory, and caches those in use.

mod files;
mod open_home;
mod tab_users;

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use alcove_geometry::walls;
use alcove_protocol::{Result, ToolError, messages::HomeListing, parse::resolve_name};
use alcove_scene::{Home, to_slug};
pub(crate) use files::embed_file;
pub(crate) use open_home::{HomeState, RecentCommit, TabConnection, encode_commit, encode_message};
pub use open_home::{LoadedHome, MessageSink};
use parking_lot::Mutex;
pub use tab_users::TabUser;

use crate::store::{AccessScope, Store, generate_random_hex, get_unix_time_ms};

/// Includes the homes in the bin.
const MAX_HOMES_PER_OWNER: u64 = 1000;
/// Idle homes are evicted once the cache holds this many.
const MAX_CACHED_HOMES: usize = 256;
/// Reserved for the number that makes a name unique.
const NAME_SUFFIX_CHARS: usize = 10;

/// A cache entry. It has its own lock, so that loading a large home does not block access to other homes.
type CacheSlot = Arc<Mutex<Option<Arc<LoadedHome>>>>;

/// The repository of homes. There is at most one [`LoadedHome`] for each id.
pub struct HomeRepository {
    store: Arc<Store>,
    cache: Mutex<HashMap<String, CacheSlot>>,
    /// Held while a home is inserted, so that two cannot get the same name.
    creation_lock: Mutex<()>,
}

impl HomeRepository {
    pub(crate) fn new(store: Arc<Store>) -> Self {
        Self { store, cache: Mutex::default(), creation_lock: Mutex::default() }
    }

    /// The homes in `scope`, most recently used first, including those in the bin.
    pub fn list(&self, scope: &AccessScope) -> Result<Vec<HomeListing>> {
        Ok(self.store.list_homes(scope)?)
    }

    /// Opens the home whose id or whole name is `reference`. A partial match could edit the wrong home, so it is refused.
    pub fn find(&self, scope: &AccessScope, reference: &str) -> Result<Arc<LoadedHome>> {
        if self.store.get_deleted_flag(scope, reference)? == Some(false) {
            return self.load(reference);
        }
        let (homes, lowercase) = (self.list(scope)?, reference.trim().to_lowercase());
        let candidates = homes.iter().filter(|home| !home.deleted).map(|home| (&*home.id, &*home.name, ""));
        let exact_matches: Vec<_> =
            candidates.clone().filter(|(id, name, _)| *id == lowercase || name.to_lowercase() == lowercase).collect();
        if exact_matches.is_empty() {
            return Err(ToolError::not_found("home", reference, candidates.map(|(id, name, _)| (id, name))));
        }
        self.load(resolve_name("home", reference, &exact_matches)?)
    }

    /// Opens the most recently used home. If an owner has none, it first stores the one that `build_default` returns.
    pub(crate) fn find_latest_or_create(
        &self,
        scope: &AccessScope,
        build_default: impl FnOnce() -> Result<Home>,
    ) -> Result<Arc<LoadedHome>> {
        let find_latest_id = || self.store.list_recent_home_ids(scope, 1).map(|mut ids| ids.pop());
        if let Some(id) = find_latest_id()? {
            return self.load(&id);
        }
        if matches!(scope, AccessScope::Home { .. }) {
            return Err(ToolError::unavailable("This link's home is in the bin.", "Ask its owner to restore it."));
        }
        let home = build_default()?;
        let _creation_guard = self.creation_lock.lock();
        self.load(&find_latest_id()?.map_or_else(|| self.insert(scope, home), Ok)?)
    }

    /// Opens `home` under `id` in memory only. It is stored at its first edit.
    pub(crate) fn open_unsaved(&self, id: &str, owner: &str, home: &Home) -> Result<Arc<LoadedHome>> {
        // Holding the slot prevents eviction, which would remove the unsaved home before it is loaded.
        let _slot = self.get_slot(id);
        self.store.add_unsaved_home(id, owner, home);
        self.load(id)
    }

    /// Stores a new home. A name that is in use gets a numeric suffix.
    pub fn create(&self, scope: &AccessScope, mut home: Home) -> Result<Arc<LoadedHome>> {
        self.verify_embedded_files(&mut home)?;
        walls::validate_home_file(&home).map_err(|cause| ToolError::invalid(cause, "No home was made."))?;
        let creation_guard = self.creation_lock.lock();
        let id = self.insert(scope, home)?;
        drop(creation_guard);
        self.load(&id)
    }

    /// Moves a home to the bin, or restores it.
    pub fn set_deleted(&self, scope: &AccessScope, id: &str, is_deleted: bool) -> Result<()> {
        self.check_owner(scope, id)?;
        self.store.set_deleted(id, is_deleted)?;
        let cached = self.get_slot(id).lock().clone();
        if let Some(open) = cached.filter(|_| is_deleted) {
            open.close("This home was moved to the bin. You can restore it from the list of homes.");
        }
        Ok(())
    }

    /// Fails unless `scope` owns the home, which a link or a token does not. Returns whether the home is in the bin.
    pub(crate) fn check_owner(&self, scope: &AccessScope, id: &str) -> Result<bool> {
        let is_deleted = self.store.get_deleted_flag(scope, id)?.filter(|_| !matches!(scope, AccessScope::Home { .. }));
        is_deleted.ok_or_else(|| ToolError::not_found("home of yours", id, []))
    }

    pub(crate) fn evict(&self, id: &str) {
        self.get_slot(id).lock().take();
    }

    /// Evicts the homes that were loaded before the last restore from a backup, and disconnects their tabs.
    pub(crate) fn evict_outdated(&self) {
        for slot in self.list_slots() {
            if let Some(home) = slot.lock().take_if(|home| home.restore_count != self.store.get_restore_count()) {
                home.state.lock().tabs.clear();
            }
        }
    }

    pub(crate) fn list_cached(&self) -> Vec<Arc<LoadedHome>> {
        self.list_slots().iter().filter_map(|slot| slot.lock().clone()).collect()
    }

    fn list_slots(&self) -> Vec<CacheSlot> {
        self.cache.lock().values().cloned().collect()
    }

    /// Stores `home` and returns its id. The caller holds `creation_lock`.
    fn insert(&self, scope: &AccessScope, mut home: Home) -> Result<String> {
        let owner = match scope {
            AccessScope::AllHomes => None,
            AccessScope::Owner(owner) => Some(owner.as_str()),
            AccessScope::Home { .. } => {
                return Err(ToolError::forbidden(
                    "This link is for one home only.",
                    "Make a home from the studio's first page.",
                ));
            }
        };
        if self.store.count_homes(owner)? >= MAX_HOMES_PER_OWNER {
            return Err(ToolError::invalid(
                format!("There are {MAX_HOMES_PER_OWNER} homes already."),
                "Erase some from the bin.",
            ));
        }
        let live = self.list(scope)?.into_iter().filter(|home| !home.deleted);
        let used_names: HashSet<_> = live.map(|home| home.name.to_lowercase()).collect();
        let name = home.settings.name.trim().to_owned();
        let stem: String = name.chars().take(walls::limits::MAX_NAME_LENGTH - NAME_SUFFIX_CHARS).collect();
        let mut names = std::iter::once(name).chain((2..).map(|number| format!("{stem} {number}")));
        home.settings.name = names.find(|name| !used_names.contains(&name.to_lowercase())).unwrap_or_default();

        // A visitor's ids have a random suffix, so that they do not reveal which names other people use.
        let mut id = to_slug(&home.settings.name, "home");
        if owner.is_some() || self.store.get_deleted_flag(&AccessScope::AllHomes, &id)?.is_some() {
            id = format!("{id}-{}", generate_random_hex(4)?);
        }
        self.store.insert_home(&id, owner, &home, get_unix_time_ms())?;
        Ok(id)
    }

    pub(crate) fn load(&self, id: &str) -> Result<Arc<LoadedHome>> {
        let slot = self.get_slot(id);
        let mut slot = slot.lock();
        if let Some(home) = &*slot {
            return Ok(home.clone());
        }
        let restores = self.store.get_restore_count();
        Ok(slot.insert(LoadedHome::new(id.into(), restores, self.store.load_home(id)?).into()).clone())
    }

    fn get_slot(&self, id: &str) -> CacheSlot {
        let mut cache = self.cache.lock();
        if let Some(slot) = cache.get(id) {
            return slot.clone();
        }
        let is_idle = |slot: &CacheSlot| {
            Arc::strong_count(slot) == 1 && slot.lock().iter().all(|home| Arc::strong_count(home) == 1)
        };
        let surplus = (cache.len() + 1).saturating_sub(MAX_CACHED_HOMES);
        cache.extract_if(|_, slot| is_idle(slot)).take(surplus).for_each(|(id, _)| self.store.remove_unsaved_home(&id));
        cache.entry(id.into()).or_default().clone()
    }
}
