//! Who is at a page, and what the page may offer them.

use serde::{Deserialize, Serialize};

/// A person in a hosted studio, as others see them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Participant {
    /// Stable for one account or visitor. It is a hash that grants no access.
    pub id: String,
    pub name: String,
}

/// What a share link or a token permits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GrantRole {
    View,
    Edit,
    Agent,
}

/// The identity and the permissions of the client that requested a page.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ClientProfile {
    /// Their [`Participant::id`]. `None` unless the studio is hosted.
    pub person_id: Option<String>,
    pub is_operator: bool,
    /// False if they reach the home by a link.
    pub is_owner: bool,
    pub can_create_homes: bool,
    /// Whether only a cookie identifies them.
    pub is_visitor: bool,
    pub has_recovery_link: bool,
}
