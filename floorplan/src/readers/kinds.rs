//! Maps another program's furniture names to item kinds.

use alcove_scene::Kind;

use crate::outline::{Outline, OutlineFixture, OutlineItem};

/// The first match wins, so a keyword comes before any shorter one that it contains.
const KIND_KEYWORDS: &[(Kind, &str)] = &[
    (Kind::BedsideTable, "bedside,nightstand,chevet,nachttisch"),
    (Kind::CoffeeTable, "coffeetable,tablebasse,couchtisch"),
    (Kind::TvBench, "tvunit,tvbench,tvstand,meubletv"),
    (Kind::WallCabinet, "uppercabinet,wallcabinet,meublehaut,oberschrank,hängeschrank"),
    (Kind::Extractor, "hood,hotte,dunstabzug"),
    (Kind::Fireplace, "fireplace,cheminée,kamin"),
    (Kind::Piano, "piano,klavier"),
    (Kind::Pendant, "pendant,chandelier,ceilinglamp,suspension"),
    (Kind::FloorLamp, "floorlamp,flooruplight,lampadaire,stehlampe"),
    (Kind::TableLamp, "lamp"),
    (Kind::Armchair, "armchair,fauteuil,sessel"),
    (Kind::Sofa, "sofa,couch,canap"),
    (Kind::Stool, "stool,tabouret,hocker"),
    (Kind::Chair, "chair,chaise,stuhl"),
    (Kind::Bench, "bench"),
    (Kind::Cot, "crib"),
    (Kind::Wardrobe, "wardrobe,armoire,kleiderschrank"),
    (Kind::Shelf, "bookcase,shel,biblioth,regal"),
    (Kind::Chest, "chest,dresser,drawers,commode"),
    (Kind::Sideboard, "sideboard,buffet"),
    (Kind::Desk, "desk,bureau,schreibtisch"),
    (Kind::DiningTable, "diningtable,esstisch"),
    (Kind::Table, "table,tisch"),
    (Kind::Sink, "basin,lavabo,waschbecken"),
    (Kind::Kitchen, "kitchen,dishwasher,sink,evier"),
    (Kind::Cooker, "cooker,stove,oven,cuisini"),
    (Kind::Fridge, "fridge,refrigerator"),
    (Kind::Washer, "washer,washingmachine,dryer"),
    (Kind::Toilet, "toilet"),
    (Kind::Shower, "shower,douche,dusche"),
    (Kind::Radiator, "radiat,heizk"),
    (Kind::Stairs, "stair,escalier,treppe"),
    (Kind::Mirror, "mirror,miroir,spiegel"),
    (Kind::Bathtub, "bath,baignoire,badewanne"),
    (Kind::Bed, "bed,bett"),
    (Kind::Tv, "tv,television"),
    (Kind::Rug, "rug,carpet,tapis,teppich"),
    (Kind::Plant, "plant,pflanze,flower"),
    (Kind::Picture, "picture,painting,frame"),
    (Kind::Curtain, "curtain,rideau"),
];

pub fn parse_item_kind(name: &str) -> Option<Kind> {
    let name: String = name.to_lowercase().chars().filter(|character| character.is_alphabetic()).collect();
    KIND_KEYWORDS
        .iter()
        .find(|(_, keywords)| keywords.split(',').any(|word| name.contains(word)))
        .map(|(kind, _)| *kind)
}

/// Adds `item` to `outline` as a fixture or as furniture, depending on `kind`. `angle` is in degrees.
pub fn add_item(outline: &mut Outline, kind: Kind, angle: f64, item: OutlineItem) {
    let OutlineItem { bottom, top, level, .. } = item;
    if kind.is_fixture() {
        let (kind, angle) = (kind.as_str().to_owned(), Some(angle));
        outline.fixtures.push(OutlineFixture {
            kind,
            polygon: item.polygon,
            angle,
            bottom,
            top,
            level,
            ..Default::default()
        });
    } else {
        outline.items.push(OutlineItem { kind: kind.as_str().to_owned(), ..item });
    }
}
