//! Colorways for each item kind.

use alcove_scene::{Colorway, Kind, Material, Material::*, SurfaceFinish};

type ColorwayRow = (&'static str, SurfaceFinish, SurfaceFinish);

const fn create_finish(material: Material, color: u32) -> SurfaceFinish {
    SurfaceFinish::new(material, color)
}

const OAK: SurfaceFinish = create_finish(Wood, 0xc6a073);
const ASH: SurfaceFinish = create_finish(Wood, 0xdcc6a2);
const WALNUT: SurfaceFinish = create_finish(Wood, 0x775741);
const SMOKED: SurfaceFinish = create_finish(Wood, 0x3d352f);
const BRASS: SurfaceFinish = create_finish(Metal, 0xc9a560);
const STEEL: SurfaceFinish = create_finish(Metal, 0xbdbfc0);
const IRON: SurfaceFinish = create_finish(Paint, 0x2f2d2b);
const CHALK: SurfaceFinish = create_finish(Paint, 0xefeae0);

const TEXTILES: &[ColorwayRow] = &[
    ("Sage", create_finish(Linen, 0x8c9c80), OAK),
    ("Oat", create_finish(Linen, 0xd6c8b0), OAK),
    ("Ivory", create_finish(Boucle, 0xebe3d3), WALNUT),
    ("Terracotta", create_finish(Wool, 0xb86a48), OAK),
    ("Ochre", create_finish(Wool, 0xcc9b47), WALNUT),
    ("Forest", create_finish(Wool, 0x44604f), WALNUT),
    ("Ink blue", create_finish(Wool, 0x3d516b), WALNUT),
    ("Mist", create_finish(Linen, 0xa5b6be), ASH),
    ("Blush", create_finish(Linen, 0xd4a898), ASH),
    ("Pebble", create_finish(Wool, 0xa8a49c), ASH),
    ("Charcoal", create_finish(Wool, 0x4c4b4c), SMOKED),
    ("Cognac", create_finish(Leather, 0xa3623a), WALNUT),
    ("Moss velvet", create_finish(Velvet, 0x5b6640), WALNUT),
    ("Rust velvet", create_finish(Velvet, 0x9c5232), WALNUT),
    ("Navy velvet", create_finish(Velvet, 0x2c3a57), SMOKED),
];

const CABINETS: &[ColorwayRow] = &[
    ("Oak", OAK, OAK),
    ("Walnut", WALNUT, WALNUT),
    ("Ash", ASH, ASH),
    ("Smoked oak", SMOKED, SMOKED),
    ("Chalk", CHALK, OAK),
    ("Sage", create_finish(Paint, 0x9ba890), OAK),
    ("Clay", create_finish(Paint, 0xbf8163), OAK),
    ("Ink blue", create_finish(Paint, 0x3e4f63), WALNUT),
];

const TABLES: &[ColorwayRow] = &[
    ("Oak", OAK, OAK),
    ("Walnut", WALNUT, WALNUT),
    ("Ash", ASH, ASH),
    ("Smoked oak", SMOKED, SMOKED),
    ("Chalk", CHALK, OAK),
    ("Travertine", create_finish(Stone, 0xdfd0b6), WALNUT),
    ("Oak and black", OAK, IRON),
    ("Marble", create_finish(Stone, 0xece9e3), SMOKED),
];

const LAMPS: &[ColorwayRow] = &[
    ("Brass", create_finish(Lampshade, 0xf6ecd8), BRASS),
    ("Oak", create_finish(Lampshade, 0xf7f0e2), OAK),
    ("Black", create_finish(Lampshade, 0xf4efe6), IRON),
    ("Terracotta", create_finish(Lampshade, 0xf3e4cc), create_finish(Ceramic, 0xb86a48)),
    ("Sage", create_finish(Lampshade, 0xf6f0e0), create_finish(Ceramic, 0x8c9c80)),
];

const RUGS: &[ColorwayRow] = &[
    ("Oat", create_finish(Wool, 0xe0d4c0), create_finish(Wool, 0xa6845f)),
    ("Ivory", create_finish(Wool, 0xeee8dc), create_finish(Wool, 0x57514b)),
    ("Terracotta", create_finish(Wool, 0xbd7b5c), create_finish(Wool, 0xead9c0)),
    ("Sage", create_finish(Wool, 0xa9b39a), create_finish(Wool, 0xece5d4)),
    ("Ink blue", create_finish(Wool, 0x4e6077), create_finish(Wool, 0xddd5c4)),
    ("Jute", create_finish(Linen, 0xc4a87c), create_finish(Linen, 0x8f7450)),
    ("Pebble", create_finish(Wool, 0xbfbbb2), create_finish(Wool, 0xe9e5dc)),
    ("Ochre", create_finish(Wool, 0xcda45c), create_finish(Wool, 0xefe4cb)),
];

const PLANTS: &[ColorwayRow] = &[
    ("Terracotta", create_finish(Leaf, 0x4c7743), create_finish(Plaster, 0xbb7350)),
    ("Chalk", create_finish(Leaf, 0x557f48), create_finish(Ceramic, 0xe9e3d6)),
    ("Charcoal", create_finish(Leaf, 0x41693f), create_finish(Concrete, 0x55524e)),
    ("Basket", create_finish(Leaf, 0x62854d), create_finish(Linen, 0xc2a473)),
];

const PICTURES: &[ColorwayRow] = &[
    ("Terracotta", create_finish(Paint, 0xb9623f), OAK),
    ("Sage", create_finish(Paint, 0x718a6c), OAK),
    ("Ink blue", create_finish(Paint, 0x33496a), WALNUT),
    ("Ochre", create_finish(Paint, 0xd19c3d), IRON),
    ("Mist", create_finish(Paint, 0x7f9fb0), ASH),
    ("Blush", create_finish(Paint, 0xcf9485), BRASS),
    ("Charcoal", create_finish(Paint, 0x3d3b3a), SMOKED),
];

const GLASS: SurfaceFinish = create_finish(Mirror, 0xd7e0e2);
const MIRRORS: &[ColorwayRow] =
    &[("Oak", GLASS, OAK), ("Brass", GLASS, BRASS), ("Black", GLASS, IRON), ("Walnut", GLASS, WALNUT)];

const CURTAINS: &[ColorwayRow] = &[
    ("Ivory", create_finish(Linen, 0xf0e9db), BRASS),
    ("Oat", create_finish(Linen, 0xd6c8b0), IRON),
    ("Sage", create_finish(Linen, 0xa3b097), BRASS),
    ("Terracotta", create_finish(Linen, 0xc48466), IRON),
    ("Mist", create_finish(Linen, 0xb3c1c8), STEEL),
    ("Ink blue", create_finish(Wool, 0x46586f), BRASS),
    ("Blush", create_finish(Linen, 0xdcb9ab), BRASS),
];

const FIREPLACES: &[ColorwayRow] = &[
    ("Chalk", CHALK, IRON),
    ("Travertine", create_finish(Stone, 0xdfd0b6), IRON),
    ("Marble", create_finish(Stone, 0xece9e3), IRON),
    ("Charcoal", create_finish(Concrete, 0x55524e), IRON),
];

const PIANOS: &[ColorwayRow] = &[
    ("Black", create_finish(Ceramic, 0x1d1c1e), BRASS),
    ("Walnut", WALNUT, BRASS),
    ("White", create_finish(Ceramic, 0xf1eee7), BRASS),
];

const TICKING: SurfaceFinish = create_finish(Linen, 0xf3efe7);
const MATTRESSES: &[ColorwayRow] = &[
    ("Pebble", TICKING, create_finish(Wool, 0xa8a49c)),
    ("Oat", TICKING, create_finish(Linen, 0xd6c8b0)),
    ("Ink blue", TICKING, create_finish(Wool, 0x3d516b)),
];

const PALE_STONE: SurfaceFinish = create_finish(Stone, 0xece7dd);
const KITCHENS: &[ColorwayRow] = &[
    ("Sage", create_finish(Paint, 0x97a58c), PALE_STONE),
    ("Chalk", CHALK, OAK),
    ("Oak", OAK, PALE_STONE),
    ("Walnut", WALNUT, PALE_STONE),
    ("Clay", create_finish(Paint, 0xc08b6e), create_finish(Terrazzo, 0xe8e0d2)),
    ("Ink blue", create_finish(Paint, 0x3e4f63), PALE_STONE),
    ("Charcoal", create_finish(Paint, 0x454442), create_finish(Concrete, 0xb9b5ac)),
];

const WHITE: SurfaceFinish = create_finish(Paint, 0xf2f0ea);
const APPLIANCES: &[ColorwayRow] = &[
    ("White", WHITE, STEEL),
    ("Steel", create_finish(Paint, 0xb9bbbb), STEEL),
    ("Black", IRON, STEEL),
    ("Cream", create_finish(Paint, 0xece0c4), BRASS),
];

const CHINA: SurfaceFinish = create_finish(Ceramic, 0xf6f4ef);
const BATHROOMS: &[ColorwayRow] = &[("Chrome", CHINA, STEEL), ("Brass", CHINA, BRASS), ("Black", CHINA, IRON)];

const SCREENS: &[ColorwayRow] = &[("Black", IRON, IRON), ("Oak", OAK, IRON), ("White", WHITE, STEEL)];

const STAIRS: &[ColorwayRow] = &[
    ("Oak", OAK, CHALK),
    ("Walnut", WALNUT, CHALK),
    ("Ash", ASH, CHALK),
    ("Smoked oak", SMOKED, CHALK),
    ("Oak and black", OAK, IRON),
];

const MASONRY: &[ColorwayRow] = &[
    ("Plaster", create_finish(Plaster, 0xf1ebe0), CHALK),
    ("Concrete", create_finish(Concrete, 0xb5b1a8), CHALK),
    ("Clay", create_finish(Plaster, 0xcfa287), CHALK),
];

fn get_colorway_rows(kind: Kind) -> &'static [ColorwayRow] {
    use Kind::*;
    match kind {
        Sofa | Armchair | Chair | Stool | Bench | Pouf | Bed => TEXTILES,
        Cot | BedsideTable | Wardrobe | Chest | Sideboard | Shelf | TvBench | Other => CABINETS,
        CoatRack | CoatStand | ShoeRack => CABINETS,
        Fireplace => FIREPLACES,
        Piano => PIANOS,
        Mattress => MATTRESSES,
        SideTable | CoffeeTable | DiningTable | Table | Desk => TABLES,
        Stairs => STAIRS,
        FloorLamp | TableLamp | Pendant | CeilingLight | WallLight => LAMPS,
        Tv => SCREENS,
        Rug => RUGS,
        Plant => PLANTS,
        Picture => PICTURES,
        Mirror => MIRRORS,
        Curtain | Blind => CURTAINS,
        Kitchen | KitchenSink | Hob | Oven | Dishwasher | Extractor | WallCabinet | TallCabinet => KITCHENS,
        Cooker | Fridge | Washer | Radiator | Socket | Switch => APPLIANCES,
        Sink | Toilet | Bathtub | Shower | TowelRail | GrabRail => BATHROOMS,
        BathroomCabinet | BuiltInWardrobe => CABINETS,
        Column | Shaft => MASONRY,
    }
}

fn to_colorway(&(name, main, accent): &ColorwayRow) -> Colorway {
    Colorway { name: name.into(), main, accent }
}

/// Every kind has at least three.
pub fn list_colorways(kind: Kind) -> Vec<Colorway> {
    get_colorway_rows(kind).iter().map(to_colorway).collect()
}

pub(crate) fn find_colorway_or_first(kind: Kind, name: &str) -> Colorway {
    let rows = get_colorway_rows(kind);
    to_colorway(rows.iter().find(|row| row.0 == name).unwrap_or(&rows[0]))
}
