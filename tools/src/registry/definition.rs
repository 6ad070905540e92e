//! A tool's properties: its group, its gate, its effect and who may call it.

use alcove_protocol::{Result, ToolError, messages::ToolGate};
use serde_json::Value;

use super::{
    handler::{EditTool, GlobalTool, PreparedEditTool, QueryTool, ToolHandler, ValidatedInput, ViewTool},
    output_schema::generate_output_schema,
    schema::generate_input_schema,
};
use crate::store::AccessScope;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ToolGroup {
    Read,
    Furnish,
    View,
    Together,
    Shop,
    Build,
}

impl ToolGroup {
    pub const ALL: [Self; 6] = [Self::Read, Self::Furnish, Self::View, Self::Together, Self::Shop, Self::Build];

    pub fn as_str(self) -> &'static str {
        ["read", "furnish", "view", "together", "shop", "build"][self as usize]
    }
}

impl std::str::FromStr for ToolGroup {
    type Err = ToolError;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|group| group.as_str().eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
            let suggestion = format!("The groups are {}.", Self::ALL.map(Self::as_str).join(", "));
            ToolError::invalid_parameter("groups", "name groups of tools", name, suggestion)
        })
    }
}

/// The minimum role that may call a tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccessLevel {
    Viewer,
    Editor,
}

/// What a tool does to stored data. It determines MCP's `readOnlyHint` and `destructiveHint`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToolEffect {
    ReadOnly,
    /// It never overwrites or removes stored data.
    Additive,
    /// It can overwrite or remove stored data, even if that can be undone.
    Destructive,
}

/// A tool's definition, registered with `inventory::submit!`.
#[derive(Clone, Copy)]
pub struct ToolDefinition {
    pub name: &'static str,
    pub group: ToolGroup,
    pub gate: ToolGate,
    pub access: AccessLevel,
    pub effect: ToolEffect,
    pub has_untrusted_output: bool,
    pub is_consequential: bool,
    /// Whether it can be a step of a batch or a proposal.
    pub(crate) is_nestable: bool,
    /// Whether a call must name its home when the caller has several.
    pub(crate) needs_explicit_home: bool,
    pub(super) generate_schema: fn() -> Value,
    pub(super) generate_output_schema: fn() -> Value,
    pub(crate) handler: ToolHandler,
}

inventory::collect!(ToolDefinition);

impl ToolDefinition {
    pub const fn from_query<T: QueryTool>(group: ToolGroup) -> Self {
        Self::new::<T>(group, ToolHandler::from_query::<T>())
    }

    pub const fn from_view<T: ViewTool>(group: ToolGroup) -> Self {
        Self::new::<T>(group, ToolHandler::from_view::<T>())
    }

    pub const fn from_edit<T: EditTool>(group: ToolGroup) -> Self {
        Self::new::<T>(group, ToolHandler::from_edit::<T>())
    }

    pub const fn from_prepared_edit<T: PreparedEditTool>(group: ToolGroup) -> Self {
        Self::new::<T>(group, ToolHandler::from_prepared_edit::<T>())
    }

    pub const fn from_global<T: GlobalTool>(group: ToolGroup) -> Self {
        Self::new::<T>(group, ToolHandler::from_global::<T>())
    }

    const fn new<T: ValidatedInput>(group: ToolGroup, handler: ToolHandler) -> Self {
        let (access, effect) = match handler {
            ToolHandler::Query(_) => (AccessLevel::Viewer, ToolEffect::ReadOnly),
            ToolHandler::View(_) | ToolHandler::Global(_) => (AccessLevel::Editor, ToolEffect::Additive),
            ToolHandler::Edit(_) => (AccessLevel::Editor, ToolEffect::Destructive),
        };
        let is_edit = matches!(handler, ToolHandler::Edit(_));
        Self {
            name: T::NAME,
            group,
            gate: if matches!(group, ToolGroup::Build) { ToolGate::BuildMode } else { ToolGate::Always },
            access,
            effect,
            has_untrusted_output: false,
            is_consequential: false,
            is_nestable: is_edit,
            needs_explicit_home: is_edit,
            generate_schema: generate_input_schema::<T>,
            generate_output_schema: generate_output_schema::<T>,
            handler,
        }
    }

    pub const fn with_gate(self, gate: ToolGate) -> Self {
        Self { gate, ..self }
    }

    /// Overrides the default, which is `Viewer` for a query and `Editor` for any other tool.
    pub const fn with_access(self, access: AccessLevel) -> Self {
        Self { access, ..self }
    }

    /// Overrides the default, which is `ReadOnly` for a query, `Destructive` for an edit and otherwise `Additive`.
    pub const fn with_effect(self, effect: ToolEffect) -> Self {
        Self { effect, ..self }
    }

    /// Marks a tool whose output contains text from a shop or a floor plan.
    pub const fn with_untrusted_output(self) -> Self {
        Self { has_untrusted_output: true, ..self }
    }

    /// Marks a tool that can remove records, so that a client may ask before it calls.
    pub const fn with_consequential_hint(self) -> Self {
        Self { is_consequential: true, ..self }
    }

    /// Marks an edit that cannot be a step of a batch or a proposal.
    pub const fn with_nesting_disabled(self) -> Self {
        Self { is_nestable: false, ..self }
    }

    /// Marks a tool that, like an edit, never defaults to the last used of several homes.
    pub const fn with_explicit_home(self) -> Self {
        Self { needs_explicit_home: true, ..self }
    }

    pub fn is_read_only(&self) -> bool {
        self.effect == ToolEffect::ReadOnly
    }

    pub fn is_home_scoped(&self) -> bool {
        !matches!(self.handler, ToolHandler::Global(_))
    }

    pub fn is_edit(&self) -> bool {
        matches!(self.handler, ToolHandler::Edit(_))
    }

    pub(crate) fn check_access(&self, scope: &AccessScope) -> Result<()> {
        match self.access {
            AccessLevel::Editor if !scope.can_edit() => {
                Err(ToolError::forbidden("This link is for looking only.", "Ask the home's owner for a link to edit."))
            }
            _ => Ok(()),
        }
    }
}
