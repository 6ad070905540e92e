//! The entry point of every interface: the page, MCP, the assistant and the command line.

mod dispatch;
mod example;

use std::{
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use alcove_catalog::{CatalogService, ShopSettings};
use alcove_protocol::{Result, ToolError};
use alcove_scene::Home;
use serde_json::Value;

use crate::{
    call::{Caller, ToolInvocation},
    commit::decide_proposal,
    context::ToolContext,
    homes::{HomeRepository, LoadedHome},
    resources::EngineResources,
    sessions::SessionManager,
    store::{AccessScope, Store},
    uploads::ImportService,
};

/// Runs tool calls on one data directory, and the operations that span several of its parts.
pub struct Engine {
    resources: EngineResources,
    sessions: SessionManager,
    /// The furnished example, built on first use.
    example_home: OnceLock<Home>,
}

impl Engine {
    pub fn open(data_directory: &Path, shop_settings: ShopSettings) -> Result<Self> {
        let resources = EngineResources::open(data_directory, shop_settings)?;
        let sessions = SessionManager::new(resources.store().clone(), resources.shop().clone());
        Ok(Self { resources, sessions, example_home: OnceLock::new() })
    }

    pub fn resources(&self) -> &EngineResources {
        &self.resources
    }

    pub fn sessions(&self) -> &SessionManager {
        &self.sessions
    }

    pub fn homes(&self) -> &HomeRepository {
        self.resources.homes()
    }

    pub fn store(&self) -> &Arc<Store> {
        self.resources.store()
    }

    pub fn shop(&self) -> &Arc<CatalogService> {
        self.resources.shop()
    }

    pub fn imports(&self) -> &ImportService {
        self.resources.imports()
    }

    /// Applies or declines the proposal `id` for the person at a page, and wakes the call that waits for it.
    pub fn decide_proposal(
        &self,
        open: &LoadedHome,
        caller: Caller,
        id: &str,
        fingerprint: &str,
        apply: bool,
        reason: &str,
    ) -> Value {
        let call = ToolInvocation::new(caller, "decide", Value::Null);
        let _writer_guard = open.write_lock.lock();
        let outcome = decide_proposal(ToolContext::new(&self.resources, open, &call), id, fingerprint, apply, reason);
        open.proposal_decided.notify_all();
        outcome.unwrap_or_else(ToolError::into_result)
    }

    /// Erases a home that is in the bin, with its history, files and uploaded plans.
    pub fn erase_home(&self, scope: &AccessScope, id: &str) -> Result<()> {
        if !self.homes().check_owner(scope, id)? {
            return Err(ToolError::invalid("Only a home in the bin can be erased.", "Delete it first."));
        }
        let store = self.store();
        self.shop().erase_private_store(&crate::private_products::get_private_store_id(id))?;
        let outcome = self.resources.run_with_cpu_permit(|| store.erase_home(id));
        self.homes().evict(id);
        self.imports().remove_uploads(id);
        Ok(outcome?)
    }

    /// Replaces the database with `backup`, and returns the path at which the previous one is kept. Tabs reconnect.
    pub fn restore_backup(&self, backup: &Path) -> Result<PathBuf> {
        let previous_path = self.store().restore_backup(backup)?;
        self.homes().evict_outdated();
        self.shop().reload()?;
        self.shop().load_products()?;
        Ok(previous_path)
    }

    /// Sends the current prices to every tab whose home they affect. Call it after a catalog changes.
    pub fn broadcast_prices(&self) {
        self.resources.broadcast_prices();
    }
}
