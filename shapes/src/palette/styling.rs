//! What a palette chooses beside its colors: designs, alternative materials, cushions and art. Only the server needs it.

use alcove_scene::{Colorway, Design, Design::*, Item, Kind};

use super::{ALL, Palette, colorways::find_colorway_or_first, decor};

struct Styling {
    /// A kind that has none of these designs has no preference.
    designs: &'static [Design],
    /// Colorways that may replace the palette's own, for sofas, armchairs, beds, rugs and pictures.
    alternatives: [[&'static str; 2]; 5],
    /// Indices of decor schemes.
    schemes: [u8; 3],
}

/// In the order of `ALL`.
#[rustfmt::skip]
const STYLINGS: [Styling; ALL.len()] = [
    Styling {
        designs: &[
            Classic, Club, Tub, CurvedBack, Upholstered, TaperedLegs, ReededPedestal, OnLegs, Reeded, Bookcase, Stem,
            Gourd, Dome, Drum, Border, Diamonds, Fig, Olive, Fern, Hills, Arches, Circles, Botanical, Pill, Roman,
        ],
        alternatives: [["Oat", "Ivory"], ["Ochre", "Rust velvet"], ["Oat", "Sage"], ["Ivory", "Sage"], ["Sage", "Ochre"]],
        schemes: [1, 2, 3],
    },
    Styling {
        designs: &[
            Slim, WoodenFrame, SpindleBack, Shell, Spindle, TaperedLegs, OnLegs, Plain, OpenFrame, Ladder, Tripod, Globe,
            Cone, Disc, Grid, Stripes, RubberPlant, Fern, BirdOfParadise, Circles, Waves, Botanical, Quarters, Pill,
            Sheer, Roller,
        ],
        alternatives: [["Mist", "Oat"], ["Ivory", "Blush"], ["Pebble", "Blush"], ["Pebble", "Sage"], ["Mist", "Charcoal"]],
        schemes: [4, 5, 6],
    },
    Styling {
        designs: &[
            Modular, Plump, WoodenFrame, CurvedBack, Platform, SlabEnds, Trestle, Louvred, Plank, OpenFrame, Lantern,
            Mushroom, Disc, Plain, Grid, Olive, SnakePlant, Fern, Pebbles, Botanical, Hills, Circles, Pill, Sheer,
        ],
        alternatives: [["Oat", "Pebble"], ["Oat", "Sage"], ["Ivory", "Pebble"], ["Oat", "Ivory"], ["Charcoal", "Terracotta"]],
        schemes: [7, 8, 2],
    },
    Styling {
        designs: &[
            Slim, Channelled, WoodenFrame, Shell, Carver, Panelled, TaperedLegs, OnLegs, Reeded, OpenFrame, Tripod,
            Mushroom, Globe, Chandelier, Diamonds, Dots, RubberPlant, SnakePlant, Palm, Quarters, Circles, Bands,
            Arches, Rectangle, Venetian,
        ],
        alternatives: [
            ["Cognac", "Rust velvet"], ["Cognac", "Moss velvet"], ["Forest", "Terracotta"], ["Ochre", "Terracotta"],
            ["Terracotta", "Ink blue"],
        ],
        schemes: [9, 10, 3],
    },
    Styling {
        designs: &[
            Plump, Tub, LadderBack, Cane, FourPoster, Trestle, ReededPedestal, Plank, WithCupboard, Gourd, Lantern, Cone,
            Stripes, Checks, Olive, Palm, Cactus, Arches, StillLife, Hills, Botanical, Arched, TiedBack, Roman,
        ],
        alternatives: [["Oat", "Terracotta"], ["Terracotta", "Sage"], ["Ochre", "Ivory"], ["Terracotta", "Oat"], ["Terracotta", "Ochre"]],
        schemes: [11, 1, 3],
    },
    Styling {
        designs: &[
            RolledArms, Classic, SpindleBack, Cane, Spindle, Trestle, Louvred, Shaker, Ladder, Bookcase, Tripod, Drum,
            Stripes, Palm, BirdOfParadise, Fern, Waves, Sails, Pebbles, Bands, Pill, Sheer, Venetian,
        ],
        alternatives: [["Ivory", "Mist"], ["Mist", "Ivory"], ["Mist", "Oat"], ["Ink blue", "Ivory"], ["Mist", "Sage"]],
        schemes: [12, 4, 6],
    },
    Styling {
        designs: &[
            RolledArms, Channelled, Upright, Wing, Upholstered, FourPoster, ReededPedestal, WithDrawers, Shaker, Glazed,
            WithCupboard, Bookcase, Stem, Drum, Chandelier, Border, Checks, Fig, Palm, Fern, Botanical, StillLife, Hills,
            Bands, Arched, TiedBack, Roman,
        ],
        alternatives: [
            ["Navy velvet", "Moss velvet"], ["Rust velvet", "Ochre"], ["Navy velvet", "Forest"], ["Ink blue", "Terracotta"],
            ["Blush", "Ink blue"],
        ],
        schemes: [13, 10, 5],
    },
    Styling {
        designs: &[
            Modular, Upright, Club, Shell, SteelFrame, Platform, OpenFrame, Rail, Task, Dome, Spots, Grid, Plain,
            SnakePlant, Cactus, RubberPlant, Bands, Quarters, Circles, Sails, Rectangle, Roller,
        ],
        alternatives: [["Charcoal", "Pebble"], ["Cognac", "Forest"], ["Pebble", "Cognac"], ["Pebble", "Jute"], ["Charcoal", "Ochre"]],
        schemes: [14, 15, 9],
    },
];

impl Palette {
    fn get_styling(&self) -> &'static Styling {
        &STYLINGS[ALL.iter().position(|palette| palette.id == self.id).unwrap_or(0)]
    }

    /// The general-purpose designs of `kind` that belong to this style. Empty if it has no preference.
    pub fn list_preferred_designs(&self, kind: Kind) -> Vec<Design> {
        let designs = kind.list_designs().iter().copied();
        designs.filter(|design| !kind.is_fixture() && self.get_styling().designs.contains(design)).collect()
    }

    /// Whether the design of `item` suits this style. A special-purpose design suits every style.
    pub fn prefers(&self, item: &Item) -> bool {
        let (design, preferred) = (item.get_design(), self.list_preferred_designs(item.kind));
        design.is_special_purpose() || preferred.is_empty() || preferred.contains(&design)
    }

    /// One of this style's colorways for `kind`. A `variation` of 0 gives that of `get_colorway`.
    pub fn choose_colorway(&self, kind: Kind, variation: usize) -> Colorway {
        let varied_kinds = [Kind::Sofa, Kind::Armchair, Kind::Bed, Kind::Rug, Kind::Picture];
        match (varied_kinds.iter().position(|other| *other == kind), variation % 3) {
            (Some(row), column @ 1..) => find_colorway_or_first(kind, self.get_styling().alternatives[row][column - 1]),
            _ => self.get_colorway(kind),
        }
    }

    /// An `ItemShape::decor` in this style. `scheme_variation` chooses its colors, and `arrangement` its composition.
    pub fn choose_decor(&self, scheme_variation: usize, arrangement: usize) -> u8 {
        decor::encode_decor(self.get_styling().schemes[scheme_variation % 3], arrangement)
    }
}
