//! Limits on what clients can consume: request rates, threads and memory. `docs/figures.md` lists their values.

pub mod concurrency;
pub mod memory;
pub mod message;
pub mod rate;

use alcove_tools::AccessScope;

/// The clients that share one rate limit and one set of concurrency limits.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum ClientKey {
    /// A visitor or an invited person, by owner id.
    Owner(String),
    /// A home's edit links and agents, by home id.
    Editors(String),
    /// A home's view links, by home id. They are separate so that they cannot starve its editors.
    Viewers(String),
}

impl ClientKey {
    /// Returns `None` for the operator.
    pub fn from_scope(scope: &AccessScope) -> Option<Self> {
        match scope {
            AccessScope::AllHomes => None,
            AccessScope::Owner(owner) => Some(Self::Owner(owner.clone())),
            AccessScope::Home { id, can_edit: true } => Some(Self::Editors(id.clone())),
            AccessScope::Home { id, can_edit: false } => Some(Self::Viewers(id.clone())),
        }
    }

    pub fn into_id(self) -> String {
        let (Self::Owner(id) | Self::Editors(id) | Self::Viewers(id)) = self;
        id
    }
}
