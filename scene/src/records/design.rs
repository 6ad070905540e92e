//! The named designs of each kind. An item stores its design as an index into its kind's list, so a list only grows at
//! its end.

use crate::{Item, Kind, Mm, Size};

macro_rules! define_designs {
    ($($variant:ident $label:literal,)*) => {
        /// How an item is built. Several kinds may share one design.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Design {
            $($variant,)*
        }

        /// Indexed by `Design`.
        const DESIGN_LABELS: &[&str] = &[$($label,)*];
    };
}

define_designs! {
    Plain "Plain",
    Outdoor "Outdoor",
    // Seats and beds.
    Classic "Classic",
    Slim "Slim, on high legs",
    Plump "Low and plump",
    Upright "Upright",
    SofaBed "Sofa bed",
    RolledArms "Rolled arms",
    Channelled "Channelled",
    Modular "Modular",
    Club "Club",
    WoodenFrame "Wooden frame",
    Tub "Tub",
    Wing "Wing back",
    Rocking "Rocking",
    CurvedBack "Curved back",
    Upholstered "Upholstered",
    SpindleBack "Spindle back",
    Carver "With arms",
    LadderBack "Ladder back",
    Shell "Shell",
    Swivel "Swivel",
    HighChair "High chair",
    Round "Round",
    Square "Square",
    LowBack "Low back",
    Beanbag "Beanbag",
    Padded "Padded",
    Plank "Plank",
    Lounger "Sun lounger",
    Panelled "Panelled",
    Spindle "Spindle",
    Platform "Platform",
    Bunk "Bunk",
    House "House frame",
    FourPoster "Four-poster",
    Cradle "Cradle",
    // Tables and storage.
    TaperedLegs "Tapered legs",
    ReededPedestal "Reeded pedestal",
    Trestle "Trestle",
    SteelFrame "Steel frame",
    SlabEnds "Slab ends",
    OnLegs "On legs",
    WithDrawers "With drawers",
    SitStand "Sit-stand",
    Reeded "Reeded",
    Cane "Cane",
    Shaker "Shaker",
    Louvred "Louvred",
    Glazed "Glazed",
    Sliding "Sliding doors",
    Changing "Changing table",
    Bookcase "Bookcase",
    OpenFrame "Open frame",
    Cubes "Cubes",
    Ladder "Ladder",
    WithCupboard "With cupboard",
    Hooks "Hooks",
    WithShelf "With shelf",
    Tree "Tree",
    Rail "Rail",
    WithBench "With bench",
    Tilting "Tilting drawers",
    // Lamps.
    Stem "Stem",
    Tripod "Tripod",
    Lantern "Paper lantern",
    Gourd "Gourd",
    Mushroom "Mushroom",
    Globe "Globe",
    Dome "Dome",
    Cone "Cone",
    Drum "Drum",
    Task "Task",
    Chandelier "Chandelier",
    Disc "Disc",
    Spots "Spotlights",
    // Textiles, plants and art.
    Border "Border",
    Stripes "Stripes",
    Diamonds "Diamonds",
    Checks "Checks",
    Grid "Grid",
    Dots "Dots",
    Fig "Fig",
    BirdOfParadise "Bird of paradise",
    Olive "Olive",
    SnakePlant "Snake plant",
    Palm "Palm",
    Fern "Fern",
    RubberPlant "Rubber plant",
    Cactus "Cactus",
    Hills "Hills",
    Arches "Arches",
    Circles "Circles",
    Bands "Bands",
    Botanical "Botanical",
    Waves "Waves",
    Quarters "Quarter circles",
    StillLife "Still life",
    Pebbles "Pebbles",
    Sails "Sails",
    Pill "Pill",
    Rectangle "Rectangle",
    Arched "Arched",
    Pleated "Pleated",
    Sheer "Sheer",
    TiedBack "Tied back",
    Roller "Roller",
    Roman "Roman",
    Venetian "Venetian",
    // Other furniture.
    Mantel "Mantel",
    Stove "Stove",
    Grand "Grand",
    Digital "Digital",
    Basket "Basket",
    PlayTent "Play tent",
    Parasol "Parasol",
    Barbecue "Barbecue",
    Trolley "Trolley",
    // Fixtures.
    Straight "Straight",
    TurningLeft "Turning left",
    TurningRight "Turning right",
    Spiral "Spiral",
    DoorLeft "Door on the left",
    DoorRight "Door on the right",
    WalkInLeft "Walk-in, from the left",
    WalkInRight "Walk-in, from the right",
    LevelAccess "Level access",
    ShowerLeft "Shower on the left",
    ShowerRight "Shower on the right",
}

/// The narrowest bed frame that holds a 135 cm mattress.
const MIN_DOUBLE_BED_WIDTH_MM: Mm = 1350;
/// The narrowest sofa bed that opens to a double.
const MIN_DOUBLE_SOFA_BED_WIDTH_MM: Mm = 1600;
/// A shorter bed, a lower chair and a lower table are sized for a child.
const MIN_ADULT_BED_LENGTH_MM: Mm = 1850;
const MIN_ADULT_CHAIR_HEIGHT_MM: Mm = 680;
const MIN_ADULT_TABLE_HEIGHT_MM: Mm = 660;

impl Design {
    /// The display name, such as "Rolled arms".
    pub fn get_label(self) -> &'static str {
        DESIGN_LABELS[self as usize]
    }

    /// Whether it decides what the item is for, so that it cannot stand in for another design of its kind.
    pub fn is_special_purpose(self) -> bool {
        use Design::*;
        matches!(self, Outdoor | SofaBed | Rocking | Swivel | HighChair | Beanbag | Lounger | Bunk | House | Cradle)
            || matches!(self, Changing | Grand | Basket | PlayTent | Parasol | Barbecue | Trolley)
    }

    /// The default size of an item of `kind` in this design.
    pub fn get_typical_size(self, kind: Kind) -> Size {
        let [width, depth, height] = match (kind, self) {
            (_, Self::Bunk) => [1000, 2070, 1600],
            (_, Self::House) => [800, 1680, 1450],
            (_, Self::FourPoster) => [1700, 2100, 2000],
            (_, Self::Cradle) => [850, 450, 800],
            (_, Self::Lounger) => [650, 1950, 800],
            (Kind::Bench, Self::Outdoor) => [1300, 580, 880],
            (_, Self::Wing | Self::Rocking) => [760, 840, 980],
            (_, Self::Swivel | Self::HighChair) => [600, 600, 920],
            (_, Self::LowBack) => [440, 460, 860],
            (_, Self::Beanbag) => [850, 850, 700],
            (_, Self::Stove) => [560, 450, 1400],
            (_, Self::Grand) => [1480, 1600, 1000],
            (_, Self::Digital) => [1360, 420, 820],
            (_, Self::Rail) => [1000, 460, 1600],
            (Kind::CoatStand, Self::WithBench) => [900, 380, 1850],
            (_, Self::WithShelf) => [800, 250, 1000],
            (_, Self::Tilting) => [800, 260, 1000],
            (_, Self::Spots) => [600, 80, 160],
            (Kind::CeilingLight, Self::Globe) => [250, 250, 280],
            (_, Self::Chandelier) => [700, 700, 600],
            (Kind::Plant, Self::Fern) => [550, 550, 500],
            (Kind::Plant, Self::SnakePlant | Self::Cactus) => [350, 350, 900],
            (Kind::Plant, Self::Outdoor) => [900, 280, 750],
            (_, Self::PlayTent) => [1100, 1100, 1500],
            (_, Self::Parasol) => [2000, 2000, 2300],
            (_, Self::Barbecue | Self::Trolley) => [560, 500, 950],
            (Kind::DiningTable, Self::Outdoor) => [1260, 740, 730],
            (Kind::Chest, Self::Changing) => [880, 620, 980],
            _ => return kind.get_default_size(),
        };
        Size::new(width, depth, height)
    }
}

impl Kind {
    /// The designs that `ItemShape::style` indexes. Never empty.
    #[rustfmt::skip]
    pub fn list_designs(self) -> &'static [Design] {
        use Design::*;
        match self {
            Self::Sofa => &[Classic, Slim, Plump, Upright, SofaBed, RolledArms, Channelled, Modular, Outdoor],
            Self::Armchair => &[Club, WoodenFrame, Tub, Wing, Rocking, RolledArms, Channelled, Modular, Outdoor],
            Self::Chair => &[
                CurvedBack, Upholstered, SpindleBack, Carver, LadderBack, Cane, Shell, Swivel, HighChair, Outdoor,
            ],
            Self::Stool => &[Round, Square, LowBack],
            Self::Pouf => &[Round, Square, Beanbag],
            Self::Bench => &[Padded, Upholstered, Plank, Outdoor, Lounger],
            Self::Bed => &[
                Upholstered, Panelled, Spindle, Platform, Cane, SteelFrame, WithDrawers, FourPoster, Bunk, House,
            ],
            Self::Cot => &[Spindle, Panelled, Cradle],
            Self::SideTable | Self::CoffeeTable | Self::DiningTable | Self::Table => {
                &[TaperedLegs, Plain, ReededPedestal, Trestle, SteelFrame, SlabEnds, Outdoor]
            }
            Self::Desk => &[OnLegs, WithDrawers, SteelFrame, Trestle, SitStand],
            Self::BedsideTable | Self::TvBench => &[Plain, Reeded, Cane, Shaker, Louvred, SteelFrame],
            Self::Chest => &[Plain, Reeded, Cane, Shaker, Louvred, SteelFrame, Changing],
            Self::Sideboard => &[Plain, Reeded, Cane, Shaker, Louvred, SteelFrame, Glazed],
            Self::Wardrobe => &[Plain, Reeded, Cane, Shaker, Louvred, Sliding],
            Self::Shelf => &[Bookcase, OpenFrame, Cubes, Ladder, WithCupboard],
            Self::CoatRack => &[Hooks, WithShelf],
            Self::CoatStand => &[Tree, Rail, WithBench],
            Self::ShoeRack => &[OpenFrame, Tilting, WithBench],
            Self::FloorLamp => &[Stem, Tripod, Lantern, Globe, Task],
            Self::TableLamp => &[Gourd, Mushroom, Globe, Drum, Task],
            Self::Pendant => &[Dome, Globe, Cone, Drum, Lantern, Chandelier],
            Self::CeilingLight => &[Disc, Drum, Globe, Spots],
            Self::WallLight => &[Globe, Cone, Drum],
            Self::Rug => &[Border, Stripes, Diamonds, Checks, Plain, Grid, Dots],
            Self::Plant => &[Fig, BirdOfParadise, Olive, SnakePlant, Palm, Fern, RubberPlant, Cactus, Outdoor],
            Self::Picture => &[Hills, Arches, Circles, Bands, Botanical, Waves, Quarters, StillLife, Pebbles, Sails],
            Self::Mirror => &[Pill, Rectangle, Arched],
            Self::Curtain => &[Pleated, Sheer, TiedBack],
            Self::Blind => &[Roller, Roman, Venetian],
            Self::Fireplace => &[Mantel, Stove, Plain],
            Self::Piano => &[Upright, Grand, Digital],
            Self::Other => &[Plain, Basket, PlayTent, Parasol, Barbecue, Trolley],
            Self::Shower => &[DoorRight, DoorLeft, WalkInRight, WalkInLeft, LevelAccess],
            Self::Bathtub => &[Plain, ShowerLeft, ShowerRight],
            Self::Stairs => &[Straight, TurningLeft, TurningRight, Spiral],
            _ => &[Plain],
        }
    }

    /// The design at the index `style`, which wraps around.
    pub fn get_design(self, style: u8) -> Design {
        let designs = self.list_designs();
        designs[usize::from(style) % designs.len()]
    }

    /// The `style` index of `design`, if this kind has it.
    pub fn find_style(self, design: Design) -> Option<u8> {
        self.list_designs().iter().position(|other| *other == design).map(|index| index as u8)
    }

    /// The `style` index of the design whose label is `name`, or else of the only one whose label contains it. Case and
    /// punctuation are ignored.
    pub fn find_style_by_name(self, name: &str) -> Option<u8> {
        let fold = |text: &str| text.to_ascii_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "");
        let requested = fold(name);
        let labels = (0..).zip(self.list_designs()).map(|(style, design)| (style, fold(design.get_label())));
        let matches: Vec<_> = labels.filter(|(_, label)| label.contains(&requested)).collect();
        let exact = matches.iter().find(|(_, label)| *label == requested);
        exact.or(matches.first().filter(|_| matches.len() == 1 && !requested.is_empty())).map(|(style, _)| *style)
    }
}

impl Item {
    pub fn get_design(&self) -> Design {
        self.kind.get_design(self.shape.style)
    }

    pub fn is_bunk_bed(&self) -> bool {
        self.get_design() == Design::Bunk
    }

    pub fn is_sofa_bed(&self) -> bool {
        self.get_design() == Design::SofaBed
    }

    pub fn is_outdoor(&self) -> bool {
        matches!(self.get_design(), Design::Outdoor | Design::Lounger | Design::Parasol | Design::Barbecue)
    }

    pub fn is_for_children(&self) -> bool {
        let is_child_sized = match self.kind {
            Kind::Cot => true,
            Kind::Bed => self.size.depth.max(self.size.width) < MIN_ADULT_BED_LENGTH_MM,
            Kind::Chair => self.size.height < MIN_ADULT_CHAIR_HEIGHT_MM,
            Kind::Table | Kind::Desk => self.size.height < MIN_ADULT_TABLE_HEIGHT_MM,
            _ => false,
        };
        is_child_sized
            || matches!(self.get_design(), Design::House | Design::HighChair | Design::Changing | Design::PlayTent)
    }

    /// The number of people who can sleep in it.
    pub fn count_sleepers(&self) -> u32 {
        match self.kind {
            Kind::Cot => 1,
            Kind::Bed | Kind::Mattress => {
                1 + u32::from(self.size.width.min(self.size.depth) >= MIN_DOUBLE_BED_WIDTH_MM)
                    + u32::from(self.is_bunk_bed())
            }
            Kind::Sofa if self.is_sofa_bed() => 1 + u32::from(self.size.width >= MIN_DOUBLE_SOFA_BED_WIDTH_MM),
            _ => 0,
        }
    }
}
