//! What the report holds against a room besides its conflicts: each finding's aspect, weight and advice.

use crate::PlacedItem;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Aspect {
    Needs,
    Circulation,
    Usability,
    Conversation,
    Focus,
    Storage,
    Lighting,
    Daylight,
    Balance,
}

pub(super) const ASPECT_COUNT: usize = Aspect::Balance as usize + 1;
/// A finding of this many points means that the room cannot be used for its purpose.
pub(super) const CRITICAL_POINTS: f64 = 100.0;

macro_rules! define_findings {
    ($($variant:ident $aspect:ident $points:literal $advice:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum FindingKind {
            $($variant,)*
        }

        /// Both are indexed by `FindingKind`. They are separate so that scoring alone links no text.
        const WEIGHTS: &[(Aspect, u8)] = &[$((Aspect::$aspect, $points),)*];
        const ADVICE: &[&str] = &[$($advice,)*];
    };
}

// The points are the percentage of the aspect's score that the finding takes.
define_findings! {
    NoBed Needs 100 "{room} has no bed. Add one.",
    NoSofa Needs 100 "{room} has nowhere to sit. Add a sofa.",
    NoTable Needs 100 "{room} has no dining table. Add one, with chairs.",
    NoDesk Needs 100 "{room} has no desk. Add one, with a chair.",
    NoKitchen Needs 100 "{room} has no kitchen units. Plan the kitchen.",
    NoSanitaryFixture Needs 100 "{room} has no toilet, bath or shower. Plan the bathroom.",
    NoChair Needs 35 "There is no chair at {item} in {room}. Add one.",
    BareWindow Needs 15 "{room} has a bare window. Add curtains or a blind.",
    TableAtEntrance Circulation 25 "Move {item} away from the front door.",
    SeatAtEntrance Circulation 10 "Move {item} further from the front door.",
    AcrossMainRoute Circulation 8 "Move {item} off the main way through {room}.",
    TableOnRoute Circulation 14 "Move {item} off the main way through {room}: people have to walk round its chairs.",
    TableInTraffic Circulation 18 "Stand {item} in {room} at a wall or a window, clear of where people walk through.",
    TableAtDoor Circulation 22 "Move {item} in {room} further from the door.",
    BedAtDoor Usability 8 "Move the head of {item} in {room} further from the door.",
    InKitchenAisle Usability 40 "Move {item} out of the kitchen's working floor.",
    TableAmongSeats Usability 18 "Move {item} in {room} further from the sofa and the armchairs.",
    TableBeyondSeats Usability 10 "Move {item} nearer the kitchen, so that food is not carried past the sofa.",
    BedOpenOnOneSide Usability 10 "Only one side of {item} in {room} can be reached. Move it away from the wall.",
    NoBedsideTable Usability 5 "There is no bedside table by {item} in {room}. Add one.",
    StrayItem Usability 12 "Move {item} in {room} back to the piece that it goes with.",
    StrandedArmchair Conversation 30 "Bring {item} in {room} round to face the other seats, or give it a table and a lamp.",
    SeatFacesWall Conversation 50 "Turn {item} in {room} away from the wall.",
    SingleSeatRow Conversation 10 "Everyone on {item} in {room} faces the same way. Add a seat at an angle to it.",
    NoTableInReach Conversation 15 "There is nowhere to put a cup by {item} in {room}. Add a coffee table.",
    NoFocus Focus 45 "Turn {item} in {room} towards a fireplace, the view or the TV.",
    SofaFacesDoor Focus 40 "Turn or move {item} in {room}, so that it does not look straight at a door.",
    UnwatchedTv Focus 50 "No seat faces {item} in {room}. Turn the sofa towards it.",
    BlockedView Focus 40 "Move {item} out of the view from the sofa in {room}.",
    RouteThroughView Focus 20 "The main way through {room} passes between the sofa and {item}.",
    NoClothesStorage Storage 70 "{room} has nowhere for clothes. Add a wardrobe.",
    LittleClothesStorage Storage 25 "{room} has little room for clothes. Add a wider wardrobe or a chest of drawers.",
    NoCoatStorage Storage 60 "There is nothing for coats near the front door. Add a coat rack.",
    NoShelves Storage 15 "{room} has no storage. Add shelves or a sideboard.",
    NoRoomLight Lighting 65 "{room} has no light of its own. Add a ceiling light.",
    NoTaskLight Lighting 12 "There is no lamp by {item} in {room}. Add one.",
    CrowdedLamps Lighting 15 "Move {item} in {room} away from the lamp next to it.",
    Empty Balance 90 "Furnish {room}: it is empty.",
    Sparse Balance 60 "Add to {room}: furniture covers little of its floor.",
    Crowded Balance 90 "Take something out of {room}: furniture covers too much of its floor.",
    Lopsided Balance 40 "Even out {room}: its furniture is all to one side.",
    AwayFromWall Balance 40 "Put {item} in {room} against a wall.",
    Skewed Balance 25 "Square {item} up to the walls of {room}.",
    BedUnderWindow Balance 36 "Move the head of {item} in {room} to a wall without a window.",
    UndersizedSofa Balance 40 "{room} dwarfs {item}. Choose a longer sofa, or add a second.",
    RepeatedDecor Balance 10 "{room} has {item} twice. Choose another.",
}

#[derive(Clone, Copy)]
pub(super) struct Finding<'a> {
    pub kind: FindingKind,
    pub item: Option<&'a PlacedItem>,
    /// The fraction of its kind's points that applies, from 0 to 1.
    pub extent: f64,
}

impl Finding<'_> {
    pub fn get_aspect(&self) -> Aspect {
        WEIGHTS[self.kind as usize].0
    }

    pub fn get_points(&self) -> f64 {
        f64::from(WEIGHTS[self.kind as usize].1) * self.extent
    }

    /// A sentence with the placeholders `{room}` and `{item}`.
    pub fn get_advice_template(&self) -> &'static str {
        ADVICE[self.kind as usize]
    }
}
