//! A floor plan that has been read and not yet stored as a home, as the server shows it to the page.

use alcove_scene::Home;
use serde::{Deserialize, Serialize};

use crate::tools::{ToolCall, import::ImportWarningRow};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlanReview {
    /// Names this reading to `import_floor_plan`.
    pub id: String,
    /// The home that an import would make, without its files.
    pub home: Home,
    /// The original as a `data:` URL. Each level's underlay positions it. A corrected review omits it.
    pub picture: Option<String>,
    pub warnings: Vec<ImportWarningRow>,
    /// The names that the plan gives its rooms.
    pub printed_names: Vec<String>,
    /// Where the scale came from. Empty while it is a guess.
    pub scale: String,
    pub is_scale_doubtful: bool,
    /// Whether it is an Alcove home, which takes no corrections.
    pub is_exact: bool,
    /// The page that was read, from 1.
    pub page: usize,
    pub pages: usize,
    /// The vision model that could be asked as well.
    pub model: Option<String>,
}

/// Asks for the review of the reading `id` after `corrections`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReviewRequest {
    pub id: String,
    pub corrections: Vec<ToolCall>,
}
