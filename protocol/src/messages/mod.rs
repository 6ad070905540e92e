//! The messages between a tab and the server. None of them is part of the document.

mod people;
pub mod shop;

use alcove_scene::{Diff, Home, Id, Item, Money, PriceList};
pub use people::{ClientProfile, GrantRole, Participant};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use crate::modes::{EditorMode, ViewKind};

/// Who made a call. It comes from the entry point, never from the arguments.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Actor {
    Person,
    CommandLine,
    Agent(String),
}

impl Actor {
    pub fn get_display_name(&self) -> &str {
        match self {
            Self::Person => "You",
            Self::CommandLine => "Command line",
            Self::Agent(name) => name,
        }
    }
}

/// The record of one change. Its id is the revision that it made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Receipt {
    pub id: u64,
    /// Milliseconds since 1970.
    pub time: u64,
    pub actor: Actor,
    /// The person in whose tab it was made or approved, in a hosted studio.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub person: Option<Participant>,
    pub tool: String,
    /// One sentence for a person, such as "Moved the sofa".
    pub summary: String,
    /// The ids of the first few items, openings, rooms and walls that changed.
    pub touched: Vec<Id>,
    /// The receipt that this one reverses.
    pub undoes: Option<u64>,
    /// Whether a later receipt reverses this one.
    pub undone: bool,
    /// Whether the person approved it as a proposal.
    pub approved: bool,
    /// The first receipt of the run of nudges that this one belongs to, or else its own id. A run undoes as one.
    pub run: u64,
}

impl Receipt {
    /// The name of the agent or the person who made the change. `None` for a person in a studio that is not hosted.
    pub fn get_author_name(&self) -> Option<&str> {
        match &self.actor {
            Actor::Person => self.person.as_ref().map(|person| person.name.as_str()),
            actor => Some(actor.get_display_name()),
        }
    }
}

/// The receipts that the Undo and Redo buttons show, and send as `receipt`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct UndoState {
    pub undo: Option<Receipt>,
    pub redo: Option<Receipt>,
}

/// An agent's call that changed nothing: a query or a failed call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NonMutatingCall {
    pub time: u64,
    pub actor: Actor,
    pub tool: String,
    pub input: Value,
    pub result: Value,
}

/// The part of a tab's state that tools and other tabs use.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TabState {
    /// The day of the year that its 3D view shows, from 1.
    #[serde(default)]
    pub day: Option<u16>,
    pub selection: Vec<Id>,
    pub mode: EditorMode,
    pub view: ViewKind,
    pub level: Id,
    /// The item on which the pointer rests.
    pub hover: Option<Id>,
}

/// A camera with its light: what a tab shows, or what a photograph showed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TimedViewpoint {
    pub viewpoint: alcove_scene::Viewpoint,
    /// On the home's clock, or solar time without a location.
    pub hour: f64,
    /// The day of the year, from 1.
    pub day: u16,
}

/// What a tool asks of a tab.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TabCommand {
    SetMode(EditorMode),
    SetView {
        view: Option<ViewKind>,
        level: Option<Id>,
        room: Option<Id>,
    },
    /// Turns the 3D camera about its subject. The angles are in degrees, as in a `Viewpoint`.
    TurnCamera {
        yaw: Option<f64>,
        pitch: Option<f64>,
    },
    OpenShare,
    Focus(Id),
    /// The hour on the home's clock, and the day of the year from 1.
    SetTime {
        hour: f64,
        day: Option<u16>,
    },
    /// Two saved variants, by id.
    Compare(Id, Id),
}

/// A condition under which a group of tools applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToolGate {
    Always,
    Preview,
    /// There are two layouts to compare. The current one counts.
    TwoVariants,
    Cart,
    BuildMode,
}

impl ToolGate {
    pub fn is_open(self, home: &Home, has_preview: bool, mode: EditorMode) -> bool {
        match self {
            Self::Always => true,
            Self::Preview => has_preview,
            Self::TwoVariants => !home.variants.is_empty(),
            Self::Cart => !home.cart.is_empty(),
            Self::BuildMode => mode == EditorMode::Build,
        }
    }
}

/// A tool as `/api/tools` lists it for the page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ToolListing {
    pub name: String,
    pub description: String,
    pub input_schema: Value,
    pub annotations: Value,
    pub group: String,
    pub gate: ToolGate,
}

/// A product shown as a ghost in a room.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProductPreview {
    pub item: Item,
    pub replaces: Option<Id>,
    /// Whether it fits and can be delivered, in a few words.
    #[serde(default)]
    pub headline: String,
    /// Whether the product fits and can be delivered, with no warning.
    #[serde(default)]
    pub sound: bool,
    /// Its conflicts and delivery verdict, a sentence each.
    pub notes: Vec<String>,
}

/// One staged call of a proposal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProposalStep {
    pub tool: String,
    pub summary: String,
    /// The conflicts that this step brings, a sentence each.
    pub conflicts: Vec<String>,
}

/// Changes that wait for the person's approval.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Proposal {
    pub id: String,
    pub author: Actor,
    pub reason: String,
    pub base_revision: u64,
    /// Milliseconds since 1970.
    pub expires: u64,
    /// Identifies the diff, so that the page applies exactly what it showed.
    pub fingerprint: String,
    pub steps: Vec<ProposalStep>,
    pub diff: Diff,
    /// The change in the furniture's cost, for each currency.
    pub cost: Vec<Money>,
    /// Describes what it removes, if that needs the person's confirmation.
    pub destructive: Option<String>,
    /// Why it can no longer be applied.
    pub stale: Option<String>,
}

/// Another tab on the same home.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PeerTab {
    pub tab: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub person: Option<Participant>,
    pub selection: Vec<Id>,
}

/// What every tab of a home sees beside the document.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SharedTabState {
    pub preview: Option<ProductPreview>,
    pub proposals: Vec<Proposal>,
    pub peers: Vec<PeerTab>,
    #[serde(default, skip_serializing_if = "PriceList::is_empty")]
    pub prices: PriceList,
}

/// All that a tab needs to start, or to start again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HomeSnapshot {
    /// The home's id in addresses: the page is `/h/{id}`.
    pub id: String,
    pub home: Home,
    pub revision: u64,
    /// The latest receipts, newest first.
    pub history: Vec<Receipt>,
    pub steps: UndoState,
    pub stage: SharedTabState,
    /// Whether this visitor may only look.
    pub read_only: bool,
    /// Set only in the snapshot that is embedded in the page.
    #[serde(default)]
    pub profile: ClientProfile,
}

/// From a tab, as JSON over the WebSocket at `/h/{id}/live`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ClientMessage {
    Call {
        /// Chosen by the tab, and repeated in the reply.
        id: u64,
        tool: String,
        input: Value,
        /// Whether the browser's agent made it through WebMCP, and not the person.
        webmcp: bool,
        /// The revision at which a gesture began. The call is `stale` if someone else changed the same field since.
        base: Option<u64>,
        /// Whether it is a stepper click or a nudge, which joins the run of the one before.
        nudge: bool,
    },
    Cancel(u64),
    /// The answer to [`ServerMessage::CameraRequest`]. `None` without a 3D view.
    Camera(Option<TimedViewpoint>),
    /// Sent on connecting, on any change and on gaining focus. The last tab to send it is the focused one.
    State(TabState),
    /// The person's answer to a proposal. It gets a reply like a call's.
    Decide {
        id: u64,
        proposal: String,
        fingerprint: String,
        apply: bool,
        reason: String,
    },
}

/// To a tab. A call's `Committed`, `Stage` and `Command` come before its `Reply`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ServerMessage {
    /// The first message, and the remedy for a tab that fell behind.
    Snapshot(Box<HomeSnapshot>),
    Committed {
        diff: Diff,
        receipt: Box<Receipt>,
        steps: Box<UndoState>,
    },
    Reply {
        id: u64,
        result: Value,
    },
    Quiet(NonMutatingCall),
    Stage(Box<SharedTabState>),
    Command(TabCommand),
    /// Asks for the camera of the tab's 3D view.
    CameraRequest,
    /// The home was deleted, or this visitor's link was revoked.
    Closed(String),
}

/// A row of the list of homes at `/api/homes`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HomeListing {
    pub id: String,
    pub name: String,
    /// Milliseconds since 1970.
    pub changed: u64,
    pub rooms: usize,
    pub items: usize,
    /// Whether it is in the bin.
    pub deleted: bool,
    /// The role of the link by which the client reaches a home that someone else owns.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub link: Option<GrantRole>,
}
