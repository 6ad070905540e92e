//! Palettes: coordinated finishes for each room purpose and a colorway for each item kind.

pub(crate) mod colorways;
pub mod decor;
pub mod finishes;
#[cfg(not(target_arch = "wasm32"))]
mod styling;

use alcove_geometry::Plan;
use alcove_scene::{Color, Colorway, Home, Id, Item, Kind, Material::*, RoomType, SurfaceFinish};
use colorways::find_colorway_or_first;

#[derive(Debug, PartialEq)]
pub struct Palette {
    pub id: &'static str,
    pub name: &'static str,
    pub description: &'static str,
    /// For living rooms, other dry rooms, kitchens and bathrooms.
    floors: [SurfaceFinish; 4],
    /// For most rooms, bedrooms, studies and children's rooms, and bathrooms.
    walls: [u32; 4],
    /// The colourways of the sofa, the easy chairs, the dining seats and the bed.
    textiles: [&'static str; 4],
    /// The colourways of tables and low cabinets, of wardrobes, and of the kitchen.
    joinery: [&'static str; 3],
    /// The colourways of rugs, curtains, pictures, plant pots, and lamps and taps.
    accents: [&'static str; 5],
}

const fn create_floor_finish(material: alcove_scene::Material, color: u32) -> SurfaceFinish {
    SurfaceFinish::new(material, color)
}

/// The palette of a home that has not chosen one.
pub const DEFAULT: &Palette = &ALL[0];

pub const ALL: &[Palette] = &[
    Palette {
        id: "warm-oak",
        name: "Warm oak",
        description: "Honey oak and chalk walls, with sage and terracotta",
        floors: [
            create_floor_finish(Herringbone, 0xcfa877),
            create_floor_finish(Boards, 0xd3b184),
            create_floor_finish(Terrazzo, 0xdfd7c9),
            create_floor_finish(Tile, 0xc9d2cb),
        ],
        walls: [0xf1ebe0, 0xe9dccb, 0xdde1d0, 0xe9ebe3],
        textiles: ["Sage", "Terracotta", "Oat", "Terracotta"],
        joinery: ["Walnut", "Chalk", "Sage"],
        accents: ["Oat", "Ivory", "Terracotta", "Terracotta", "Brass"],
    },
    Palette {
        id: "nordic",
        name: "Nordic",
        description: "Pale boards, white walls, soft grey and misty blue",
        floors: [
            create_floor_finish(Boards, 0xe2d2b6),
            create_floor_finish(Boards, 0xe2d2b6),
            create_floor_finish(Boards, 0xe2d2b6),
            create_floor_finish(Tile, 0xd5d9da),
        ],
        walls: [0xf4f2ed, 0xdde4e6, 0xe8e6df, 0xf0f1ef],
        textiles: ["Pebble", "Mist", "Charcoal", "Mist"],
        joinery: ["Oak", "Chalk", "Chalk"],
        accents: ["Ivory", "Ivory", "Ink blue", "Chalk", "Black"],
    },
    Palette {
        id: "japandi",
        name: "Japandi",
        description: "Ash, smoked oak, undyed cloth and stone",
        floors: [
            create_floor_finish(Boards, 0xd8c19c),
            create_floor_finish(Boards, 0xd8c19c),
            create_floor_finish(Stone, 0xcfc7b8),
            create_floor_finish(Stone, 0xb3ada1),
        ],
        walls: [0xe9e1d2, 0xdcd1bd, 0xe3dbca, 0xdad3c5],
        textiles: ["Ivory", "Charcoal", "Oat", "Oat"],
        joinery: ["Smoked oak", "Ash", "Oak"],
        accents: ["Jute", "Oat", "Sage", "Charcoal", "Black"],
    },
    Palette {
        id: "mid-century",
        name: "Mid-century",
        description: "Walnut and brass, with forest green, ochre and leather",
        floors: [
            create_floor_finish(Herringbone, 0xb88a5a),
            create_floor_finish(Boards, 0xbd9364),
            create_floor_finish(Terrazzo, 0xe0d3bb),
            create_floor_finish(Tile, 0x7f9c8c),
        ],
        walls: [0xf0e6d2, 0xb4bfa6, 0xe6cf9f, 0xefe9da],
        textiles: ["Forest", "Ochre", "Cognac", "Ochre"],
        joinery: ["Walnut", "Walnut", "Walnut"],
        accents: ["Ivory", "Oat", "Ochre", "Chalk", "Brass"],
    },
    Palette {
        id: "mediterranean",
        name: "Mediterranean",
        description: "Clay tiles, limewash, linen and olive",
        floors: [
            create_floor_finish(Tile, 0xc98f6c),
            create_floor_finish(Boards, 0xcdab80),
            create_floor_finish(Tile, 0xc98f6c),
            create_floor_finish(Terrazzo, 0xe6d5c0),
        ],
        walls: [0xf5ecdc, 0xe9c9b0, 0xf0e0c4, 0xf2e7d6],
        textiles: ["Ivory", "Ochre", "Sage", "Sage"],
        joinery: ["Oak", "Oak", "Chalk"],
        accents: ["Jute", "Ivory", "Ink blue", "Terracotta", "Brass"],
    },
    Palette {
        id: "coastal",
        name: "Coastal",
        description: "Bleached wood and white, with sea blues and rope",
        floors: [
            create_floor_finish(Boards, 0xded3c0),
            create_floor_finish(Boards, 0xded3c0),
            create_floor_finish(Stone, 0xe2ddd2),
            create_floor_finish(Tile, 0x9fbac4),
        ],
        walls: [0xf5f3ee, 0xc6d6dc, 0xe9e4d6, 0xf2f4f3],
        textiles: ["Ink blue", "Oat", "Mist", "Ink blue"],
        joinery: ["Oak", "Chalk", "Ink blue"],
        accents: ["Jute", "Mist", "Ink blue", "Basket", "Oak"],
    },
    Palette {
        id: "townhouse",
        name: "Townhouse",
        description: "Dark parquet and deep walls, with blush, ink and brass",
        floors: [
            create_floor_finish(Herringbone, 0x8a6446),
            create_floor_finish(Boards, 0x957050),
            create_floor_finish(Stone, 0xdedad2),
            create_floor_finish(Terrazzo, 0xd9d2c8),
        ],
        walls: [0xe6dfd4, 0x7f929f, 0x86977f, 0xdfc4b8],
        textiles: ["Ink blue", "Blush", "Forest", "Blush"],
        joinery: ["Smoked oak", "Ink blue", "Ink blue"],
        accents: ["Oat", "Ivory", "Ochre", "Chalk", "Brass"],
    },
    Palette {
        id: "loft",
        name: "Loft",
        description: "Concrete, black steel, oak and cognac leather",
        floors: [
            create_floor_finish(Concrete, 0xbab6ae),
            create_floor_finish(Boards, 0xb8966c),
            create_floor_finish(Concrete, 0xbab6ae),
            create_floor_finish(Tile, 0x77797a),
        ],
        walls: [0xeceae5, 0xcfcbc3, 0xc79a80, 0xe4e3df],
        textiles: ["Cognac", "Charcoal", "Charcoal", "Charcoal"],
        joinery: ["Oak", "Smoked oak", "Charcoal"],
        accents: ["Ivory", "Oat", "Terracotta", "Charcoal", "Black"],
    },
];

/// The palette with this id or name, in any case.
pub fn find_palette(text: &str) -> Option<&'static Palette> {
    let id = alcove_scene::to_slug(text, "");
    ALL.iter().find(|palette| palette.id == id)
}

/// The palette last applied to the whole home. New items take their colorway from it.
pub fn get_home_palette(home: &Home) -> &'static Palette {
    home.settings.palette.as_deref().and_then(find_palette).unwrap_or(DEFAULT)
}

/// The item's own colorway, or the default palette's if none was chosen.
pub fn resolve_colorway(item: &Item) -> Colorway {
    if item.colorway == Colorway::default() { DEFAULT.get_colorway(item.kind) } else { item.colorway.clone() }
}

/// Records affected by `Palette::apply`.
#[derive(Debug, Default, PartialEq)]
pub struct PaletteChanges {
    pub rooms: Vec<Id>,
    pub recolored: Vec<Id>,
    /// Items left unchanged: locked items, owned items, and products, whose colors come from their shop.
    pub kept: Vec<Id>,
}

impl Palette {
    pub fn get_floor_finish(&self, purpose: RoomType) -> SurfaceFinish {
        match purpose {
            RoomType::Living | RoomType::LivingDining | RoomType::Dining | RoomType::Studio => self.floors[0],
            RoomType::Kitchen | RoomType::Storage | RoomType::Laundry => self.floors[2],
            RoomType::Bathroom => self.floors[3],
            RoomType::Balcony | RoomType::Shaft | RoomType::Garage => purpose.get_default_floor(),
            _ => self.floors[1],
        }
    }

    pub fn get_wall_finish(&self, purpose: RoomType) -> SurfaceFinish {
        let color = match purpose {
            RoomType::Bedroom | RoomType::Guest => self.walls[1],
            RoomType::Office | RoomType::Child => self.walls[2],
            RoomType::Bathroom => self.walls[3],
            _ => self.walls[0],
        };
        SurfaceFinish::new(Plaster, color)
    }

    /// One of [`crate::colorways`] for the kind.
    pub fn get_colorway(&self, kind: Kind) -> Colorway {
        let ([sofa, easy, dining, bed], [wood, wardrobe, kitchen]) = (self.textiles, self.joinery);
        let [rug, curtain, picture, pot, metal] = self.accents;
        let name = match kind {
            Kind::Sofa => sofa,
            Kind::Armchair | Kind::Pouf => easy,
            Kind::Chair | Kind::Stool | Kind::Bench => dining,
            Kind::Bed => bed,
            Kind::Wardrobe | Kind::Cot => wardrobe,
            Kind::Kitchen | Kind::KitchenSink | Kind::Hob | Kind::Oven | Kind::Dishwasher => kitchen,
            Kind::Extractor | Kind::WallCabinet | Kind::TallCabinet => kitchen,
            Kind::Rug => rug,
            Kind::Curtain | Kind::Blind => curtain,
            Kind::Picture => picture,
            Kind::Plant => pot,
            _ if kind.is_lamp() || kind == Kind::Mirror => metal,
            Kind::Sink | Kind::Toilet | Kind::Bathtub | Kind::Shower | Kind::TowelRail | Kind::GrabRail => metal,
            Kind::BuiltInWardrobe => "Chalk",
            // A basin's unit is always oak.
            Kind::BathroomCabinet => "Oak",
            Kind::Tv => "Black",
            Kind::Stairs => "Oak",
            _ => wood,
        };
        find_colorway_or_first(kind, name)
    }

    /// Six representative colors for a picker.
    pub fn list_swatches(&self) -> [Color; 6] {
        let main = |kind| self.get_colorway(kind).main.color;
        let (floor, bedroom) = (self.floors[0].color, Color(self.walls[1]));
        [floor, bedroom, main(Kind::Sofa), main(Kind::Armchair), main(Kind::Sideboard), main(Kind::Rug)]
    }

    /// Applies the palette to `room` and its items, or to the whole home if `room` is `None`.
    pub fn apply(&self, home: &mut Home, plan: &Plan, room: Option<&str>) -> PaletteChanges {
        let rooms = home.rooms.iter_ids().filter(|id| room.is_none_or(|room| **id == room)).cloned().collect();
        let mut applied = PaletteChanges { rooms, ..PaletteChanges::default() };
        for id in &applied.rooms {
            if let Some(room) =
                home.rooms.get_mut(id).filter(|room| room.floor.material != alcove_scene::Material::Grass)
            {
                (room.floor, room.walls) = (self.get_floor_finish(room.purpose), self.get_wall_finish(room.purpose));
            }
        }
        for (id, item) in home.items.iter() {
            if room.is_none_or(|room| plan.find_item_room(item).is_some_and(|shape| shape.id == room)) {
                let keeps = item.locked || item.owned || item.product.is_some();
                if keeps { &mut applied.kept } else { &mut applied.recolored }.push(id.clone());
            }
        }
        for id in &applied.recolored {
            if let Some(item) = home.items.get_mut(id) {
                item.colorway = self.get_colorway(item.kind);
            }
        }
        if room.is_none() {
            home.settings.palette = Some(self.id.into());
        }
        applied
    }
}
