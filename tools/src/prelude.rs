//! What every handler imports.

pub(crate) use alcove_protocol::{
    ErrorKind, Result, ToolError,
    messages::ToolGate,
    parse::{NameCandidate, resolve_name},
    tools::rows::*,
    truncate_with_ellipsis,
};
pub(crate) use alcove_scene::{Id, round_to_mm, to_cm};
pub(crate) use serde::Deserialize;
pub(crate) use serde_json::{Value, json};

pub(crate) use crate::{
    call::ToolInvocation,
    commit::EditResult,
    context::ToolContext,
    paging::*,
    registry::*,
    resources::EngineResources,
    services::describe::{self, describe_created_home, describe_item, describe_placed_item, describe_room},
    store::get_unix_time_ms,
};
