use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Mm, Size};

/// The names and defaults of one `Kind`.
struct KindSpec {
    name: &'static str,
    label: &'static str,
    default_size: Size,
    default_bottom: Mm,
}

macro_rules! define_kinds {
    ($($variant:ident $name:literal $label:literal [$width:literal $depth:literal $height:literal] $bottom:literal,)*) => {
        /// What a piece of furniture or a fixture is.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
        #[serde(rename_all = "snake_case")]
        pub enum Kind {
            $($variant,)*
        }

        impl Kind {
            pub const ALL: &[Kind] = &[$(Self::$variant,)*];
        }

        /// Indexed by `Kind`.
        const KIND_SPECS: &[KindSpec] = &[$(KindSpec {
            name: $name,
            label: $label,
            default_size: Size::new($width, $depth, $height),
            default_bottom: $bottom,
        },)*];
    };
}

define_kinds! {
    Sofa "sofa" "Sofa" [2200 940 820] 0,
    Armchair "armchair" "Armchair" [820 820 800] 0,
    Chair "chair" "Chair" [460 510 800] 0,
    Stool "stool" "Stool" [400 400 650] 0,
    Bench "bench" "Bench" [1100 360 450] 0,
    Pouf "pouf" "Pouf" [550 550 400] 0,
    Bed "bed" "Bed" [1700 2120 1000] 0,
    Cot "cot" "Cot" [1240 660 880] 0,
    BedsideTable "bedside_table" "Bedside table" [440 380 520] 0,
    SideTable "side_table" "Side table" [450 450 520] 0,
    CoffeeTable "coffee_table" "Coffee table" [1100 600 400] 0,
    DiningTable "dining_table" "Dining table" [1600 850 750] 0,
    Table "table" "Table" [1200 700 740] 0,
    Desk "desk" "Desk" [1300 620 740] 0,
    Wardrobe "wardrobe" "Wardrobe" [1500 600 2100] 0,
    Chest "chest" "Chest of drawers" [900 460 820] 0,
    Sideboard "sideboard" "Sideboard" [1600 450 760] 0,
    Shelf "shelf" "Shelves" [800 320 1900] 0,
    Tv "tv" "TV" [1230 220 770] 0,
    TvBench "tv_bench" "TV bench" [1600 420 460] 0,
    FloorLamp "floor_lamp" "Floor lamp" [400 400 1550] 0,
    TableLamp "table_lamp" "Table lamp" [260 260 420] 0,
    Pendant "pendant" "Pendant lamp" [450 450 550] 1950,
    Rug "rug" "Rug" [2400 1700 12] 0,
    Plant "plant" "Plant" [550 550 1300] 0,
    Picture "picture" "Picture" [700 30 500] 1250,
    Mirror "mirror" "Mirror" [600 30 900] 950,
    Curtain "curtain" "Curtains" [2000 100 2300] 60,
    Blind "blind" "Blind" [1200 60 1400] 850,
    CeilingLight "ceiling_light" "Ceiling light" [380 380 100] 2400,
    WallLight "wall_light" "Wall light" [160 200 260] 1500,
    CoatRack "coat_rack" "Coat rack" [700 120 850] 900,
    CoatStand "coat_stand" "Coat stand" [500 500 1750] 0,
    ShoeRack "shoe_rack" "Shoe rack" [800 300 480] 0,
    Fireplace "fireplace" "Fireplace" [1200 350 1080] 0,
    Piano "piano" "Piano" [1500 600 1200] 0,
    Mattress "mattress" "Mattress" [1600 2000 220] 0,
    Other "other" "Piece" [600 600 600] 0,
    Kitchen "kitchen" "Kitchen units" [2400 600 900] 0,
    KitchenSink "kitchen_sink" "Kitchen sink" [800 600 900] 0,
    Hob "hob" "Hob" [600 600 900] 0,
    Oven "oven" "Oven" [600 600 900] 0,
    Dishwasher "dishwasher" "Dishwasher" [600 600 900] 0,
    Extractor "extractor" "Extractor" [600 480 650] 1550,
    WallCabinet "wall_cabinet" "Wall cabinet" [600 350 750] 1450,
    TallCabinet "tall_cabinet" "Tall cabinet" [600 600 2200] 0,
    Cooker "cooker" "Cooker" [600 600 900] 0,
    Fridge "fridge" "Fridge" [600 620 1850] 0,
    Washer "washer" "Washing machine" [600 600 850] 0,
    Sink "sink" "Basin" [600 460 850] 0,
    Toilet "toilet" "Toilet" [380 620 780] 0,
    Bathtub "bathtub" "Bath" [1700 750 570] 0,
    Shower "shower" "Shower" [900 900 2000] 0,
    BathroomCabinet "bathroom_cabinet" "Bathroom cabinet" [400 320 1800] 0,
    TowelRail "towel_rail" "Towel rail" [500 90 1000] 600,
    GrabRail "grab_rail" "Grab rail" [600 80 80] 760,
    BuiltInWardrobe "built_in_wardrobe" "Fitted cupboard" [1800 600 2300] 0,
    Radiator "radiator" "Radiator" [1000 100 600] 120,
    Socket "socket" "Socket" [85 12 85] 258,
    Switch "switch" "Switch" [85 12 85] 1058,
    Stairs "stairs" "Stairs" [950 3200 2750] 0,
    Column "column" "Column" [300 300 2500] 0,
    Shaft "shaft" "Shaft" [500 500 2500] 0,
}

impl Kind {
    /// The stored name, such as `dining_table`.
    pub fn as_str(self) -> &'static str {
        KIND_SPECS[self as usize].name
    }

    /// The display name, such as "Dining table".
    pub fn get_label(self) -> &'static str {
        KIND_SPECS[self as usize].label
    }

    pub fn get_default_size(self) -> Size {
        KIND_SPECS[self as usize].default_size
    }

    /// The default height of its underside above the floor.
    pub fn get_default_bottom(self) -> Mm {
        KIND_SPECS[self as usize].default_bottom
    }

    /// The kind with this stored name or label, in any case.
    pub fn from_name(text: &str) -> Option<Self> {
        let text = text.trim();
        let word = text.replace([' ', '-'], "_");
        let named =
            |kind: &Self| kind.as_str().eq_ignore_ascii_case(&word) || kind.get_label().eq_ignore_ascii_case(text);
        Self::ALL.iter().copied().find(named)
    }

    /// Whether it belongs to the building and not to the furniture.
    pub fn is_fixture(self) -> bool {
        self >= Self::Kitchen
    }

    /// Whether it tucks under a table.
    pub fn is_seat(self) -> bool {
        matches!(self, Self::Chair | Self::Stool)
    }

    /// Whether a seat tucks under it.
    pub fn is_table(self) -> bool {
        matches!(self, Self::DiningTable | Self::Table | Self::Desk)
    }

    pub fn is_electrical_point(self) -> bool {
        matches!(self, Self::Socket | Self::Switch)
    }

    pub fn is_lamp(self) -> bool {
        matches!(self, Self::FloorLamp | Self::TableLamp | Self::WallLight) || self.is_ceiling_mounted()
    }

    pub fn is_ceiling_mounted(self) -> bool {
        matches!(self, Self::Pendant | Self::CeilingLight)
    }

    pub fn is_window_covering(self) -> bool {
        matches!(self, Self::Curtain | Self::Blind)
    }

    pub fn is_wall_mounted(self) -> bool {
        matches!(self, Self::Picture | Self::Mirror | Self::Curtain | Self::Radiator)
            || self.is_electrical_point()
            || matches!(self, Self::Blind | Self::WallLight | Self::CoatRack)
            || matches!(self, Self::TowelRail | Self::GrabRail)
    }
}
