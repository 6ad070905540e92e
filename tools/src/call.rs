//! One call of a tool: its input, its caller and its cancellation.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use alcove_protocol::{Result, ToolError, messages::Actor};
use alcove_store::AccessScope;
use parking_lot::Mutex;
use serde_json::Value;

const MAX_LOGGED_INPUT_BYTES: usize = 64 << 10;

/// The caller's identity, which comes from the entry point and never from the input.
#[derive(Clone, Debug)]
pub struct Caller {
    pub actor: Actor,
    pub scope: AccessScope,
    /// The home that the page or `--home` names.
    pub home_id: Option<String>,
    /// The tab that the call came through.
    pub tab_id: Option<u64>,
}

impl Caller {
    /// A caller with the operator's scope, and no default home or tab.
    pub fn from_operator(actor: Actor) -> Self {
        Self { actor, scope: AccessScope::AllHomes, home_id: None, tab_id: None }
    }

    pub fn is_person(&self) -> bool {
        self.actor == Actor::Person
    }
}

/// Lets another thread cancel a call. A cancelled call changes nothing.
#[derive(Clone, Debug, Default)]
pub struct CancellationToken(Arc<AtomicBool>);

impl CancellationToken {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// The underlying flag, for a library that polls an `AtomicBool`.
    pub fn to_flag(&self) -> Arc<AtomicBool> {
        self.0.clone()
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub fn check_cancelled(&self) -> Result<()> {
        if self.is_cancelled() { Err(ToolError::cancelled()) } else { Ok(()) }
    }
}

/// What a long call is doing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CallProgress {
    /// Empty until the handler has reported a stage.
    pub description: String,
    /// The completed part of the work, from 0 to 1, if the handler can tell.
    pub fraction: Option<f64>,
}

/// Holds a call's latest progress for another thread to poll. The default discards it.
#[derive(Clone, Debug, Default)]
pub struct ProgressReporter(Option<Arc<Mutex<CallProgress>>>);

impl ProgressReporter {
    pub fn new_observed() -> Self {
        Self(Some(Arc::default()))
    }

    pub fn is_observed(&self) -> bool {
        self.0.is_some()
    }

    pub fn report_stage(&self, description: impl ToString, fraction: Option<f64>) {
        if let Some(progress) = &self.0 {
            *progress.lock() = CallProgress { description: description.to_string(), fraction };
        }
    }

    pub fn get_progress(&self) -> CallProgress {
        self.0.as_ref().map(|progress| progress.lock().clone()).unwrap_or_default()
    }
}

/// One call of one tool.
#[derive(Clone, Debug)]
pub struct ToolInvocation {
    pub tool: String,
    pub input: Value,
    pub caller: Caller,
    pub cancellation: CancellationToken,
    pub progress: ProgressReporter,
    /// The revision at which a gesture began.
    pub base_revision: Option<u64>,
    /// Whether the call may be merged with the previous nudge into one undo step.
    pub is_nudge: bool,
    /// Whether the person has confirmed the call in advance, with `--yes`.
    pub is_confirmed: bool,
}

impl ToolInvocation {
    pub fn new(caller: Caller, tool: impl Into<String>, input: Value) -> Self {
        Self {
            tool: tool.into(),
            input,
            caller,
            cancellation: CancellationToken::default(),
            progress: ProgressReporter::default(),
            base_revision: None,
            is_nudge: false,
            is_confirmed: false,
        }
    }

    /// A copy of `input`, or `None` if its JSON exceeds `max_bytes`.
    pub(crate) fn clone_input_within_limit(&self, max_bytes: usize) -> Option<Value> {
        serde_json::to_writer(&mut vec![0; max_bytes][..], &self.input).is_ok().then(|| self.input.clone())
    }

    /// The input as the log stores it: null if it exceeds `MAX_LOGGED_INPUT_BYTES`, as an uploaded picture does.
    pub(crate) fn get_logged_input(&self) -> Value {
        self.clone_input_within_limit(MAX_LOGGED_INPUT_BYTES).unwrap_or_default()
    }
}
