//! Tools for batches, history and proposals.

use alcove_scene::FormattedMoney;

use super::{ToolCall, prelude::*};

/// Runs several editing tools in order, as one change and one undo step. If one fails, none is applied. Each step sees
/// what the earlier ones did.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
pub struct Batch {
    /// The calls, in order.
    #[garde(length(min = 1, max = 500))]
    pub calls: Vec<ToolCall>,
}

impl ToolInput for Batch {
    const NAME: &'static str = "batch";
    type Output = BatchOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BatchOutput {
    pub results: Vec<StepResult>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub more_results: usize,
}

/// The item that a step added or changed, or else the step's summary.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StepResult {
    #[serde(skip_serializing_if = "is_default")]
    pub item: Option<ItemReference>,
    #[serde(skip_serializing_if = "is_default")]
    pub summary: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ItemReference {
    pub id: Id,
}

/// Undoes your own latest change, or any receipt that you name, the person's included. A receipt can be undone alone
/// as long as what it changed has not changed since; otherwise the refusal names the receipts in the way.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct Undo {
    /// The receipt's number, from an edit's result or get_history.
    pub receipt: Option<u64>,
}

impl ToolInput for Undo {
    const NAME: &'static str = "undo";
    type Output = ReversalOutput;
}

/// Brings back the change that you last undid, or any undone receipt that you name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct Redo {
    /// The number of the undone receipt, or of its undo.
    pub receipt: Option<u64>,
}

impl ToolInput for Redo {
    const NAME: &'static str = "redo";
    type Output = ReversalOutput;
}

/// The output of `undo` and `redo`. Undoing an undo is a redo, so either tool can return either field.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ReversalOutput {
    #[serde(skip_serializing_if = "is_default")]
    pub undone: Option<ReversedReceipt>,
    #[serde(skip_serializing_if = "is_default")]
    pub redone: Option<ReversedReceipt>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ReversedReceipt {
    pub receipt: u64,
    pub summary: String,
}

/// Stages up to 50 editing calls for the person to review, and changes nothing. The page shows the before and after,
/// each step's conflicts and the change in cost, and only the person can apply or discard it. It expires after an hour,
/// or when something that it touches changes. get_proposal tells the outcome.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct ProposeChanges {
    /// Why, in a sentence for the person.
    #[garde(length(chars, min = 1, max = 300))]
    pub reason: String,
    /// The calls, in order.
    #[garde(length(min = 1, max = 50))]
    pub calls: Vec<ToolCall>,
    /// The revision that you planned on. It is refused as stale if the home has moved on.
    pub revision: Option<u64>,
}

impl ToolInput for ProposeChanges {
    const NAME: &'static str = "propose_changes";
    type Output = ProposeChangesOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ProposeChangesOutput {
    pub proposal: String,
    pub status: ProposalStatus,
    pub url: String,
    /// One amount for each currency.
    pub cost_change: Vec<FormattedMoney>,
    pub steps: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub more_steps: usize,
    pub hint: String,
    pub conflicts: Vec<ConflictSummary>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub more_conflicts: usize,
}

/// The part of any result that names a proposal: from `propose_changes`, or from an edit that was staged for review.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ProposalReference {
    pub proposal: String,
}

/// Tells what became of a proposal: open, applied with its receipt, discarded with the person's reason, stale or
/// expired.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct GetProposal {
    /// The proposal's id. It defaults to the latest.
    pub proposal: Option<String>,
    /// From a result that said `more`.
    pub cursor: Option<u32>,
}

impl ToolInput for GetProposal {
    const NAME: &'static str = "get_proposal";
    type Output = GetProposalOutput;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GetProposalOutput {
    pub status: ProposalStatus,
    /// Present if it was applied.
    #[serde(skip_serializing_if = "is_default")]
    pub receipt: Option<u64>,
    /// Present if it was discarded or is stale.
    #[serde(skip_serializing_if = "is_default")]
    pub reason: Option<String>,
    /// Present if it is open.
    #[serde(skip_serializing_if = "is_default")]
    pub url: Option<String>,
    pub proposal: String,
    pub by: String,
    pub steps: Vec<String>,
    #[serde(flatten)]
    pub next_page: NextPage,
}

/// The state of a proposal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ProposalStatus {
    #[default]
    Open,
    Applied,
    Discarded,
    Stale,
    Expired,
}
