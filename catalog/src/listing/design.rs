//! Chooses the parametric design that is nearest a shop's product, and tells whether a product is in a style.

use alcove_scene::{Design, Design::*, Kind, ProductRef};
use alcove_shapes::palette::Palette;

use crate::{Product, text::fold_text};

/// The starts of folded words or phrases that describe each design, most distinctive first.
#[rustfmt::skip]
const DESIGN_PHRASES: &[(Design, &str)] = &[
    (Outdoor, "outdoor,garden,patio,garten,jardin,tuin"),
    (SofaBed, "sofa bed,sofabed,sleeper,futon,schlafsofa,convertible,canape lit,slaapbank,sofa cama"),
    (Bunk, "bunk,etagenbett,superpose,stapelbed,litera"), (House, "house bed,hausbett,cabane"),
    (FourPoster, "four poster,canopy,himmelbett"), (Cradle, "cradle,bassinet,berceau"),
    (HighChair, "high chair,highchair,hochstuhl"), (Swivel, "swivel,office,desk chair,task chair,burostuhl,bureaustoel"),
    (Rocking, "rocking,rocker,schaukel,mecedora"), (Beanbag, "beanbag,bean bag,sitzsack,zitzak"),
    (Lounger, "sun lounger,sonnenliege"), (Changing, "changing,wickel"), (Grand, "grand piano,baby grand"),
    (Parasol, "parasol,umbrella,sonnenschirm"), (Barbecue, "barbecue,bbq"), (Trolley, "trolley,bar cart,servierwagen"),
    (Basket, "basket,hamper"), (PlayTent, "tent,teepee,tipi"), (Digital, "digital"), (Stove, "stove"),
    (Wing, "wing,ohrensessel"), (Tub, "tub,barrel"), (Club, "club"), (Modular, "modul"),
    (RolledArms, "chesterfield,roll arm,rolled,scroll arm,howard"), (Channelled, "channel,fluted,ribbed"),
    (Sliding, "sliding,schwebetur,coulissant,schuifdeur"), (Glazed, "glass door,glazed,display,vitrin"),
    (Cane, "cane,rattan,wicker,geflecht,cannage,rotan"), (Louvred, "louv,slat,shutter,lamell"),
    (Reeded, "reeded,fluted,ribbed,tambour"), (Shaker, "shaker,farmhouse,panel,landhaus"),
    (ReededPedestal, "pedestal,tulip,reeded,fluted,column"), (Trestle, "trestle,farmhouse,cross leg,x leg"),
    (SlabEnds, "waterfall,slab,plinth"), (SitStand, "standing,sit stand,height adjustable,hohenverstell"),
    (SpindleBack, "spindle,windsor"), (Spindle, "spindle"), (LadderBack, "ladder"), (Ladder, "ladder,leaning"),
    (Shell, "shell,plastic,moulded,molded"), (Carver, "carver,arm chair,with arms,armlehn"), (CurvedBack, "wishbone,curved"),
    (LowBack, "back"), (Cubes, "cube,cubby"), (WithCupboard, "cupboard,door"), (Platform, "platform,low profile"),
    (WithDrawers, "drawer,storage,schublade,tiroir"), (WithBench, "bench"), (WithShelf, "shelf"), (Tilting, "cabinet"),
    (SteelFrame, "metal,steel,iron,industrial,stahl,acier"), (OpenFrame, "open,etagere,metal,steel,industrial"),
    (Upholstered, "upholster,velvet,fabric,padded,polster,boucle"), (Panelled, "panel,wooden,solid"),
    (WoodenFrame, "wood frame,wooden,rattan,cane,teak"), (Slim, "mid century,midcentury,tapered,slim,scandi"),
    (Plump, "cloud,deep,low,boucle,plush"), (Upright, "tuxedo,upright,tight back"), (TaperedLegs, "tapered,mid century"),
    (Plank, "wooden,solid,oak,plank"), (Chandelier, "chandelier,kronleuchter,lustre"), (Tripod, "tripod,dreibein,trepied"),
    (Lantern, "lantern,paper"), (Mushroom, "mushroom"), (Globe, "globe,sphere,orb,ball,kugel"),
    (Task, "task,desk,reading,arc,adjustable"), (Spots, "spot,track"), (Dome, "dome"), (Cone, "cone,conical"),
    (Drum, "drum,linen,fabric shade"), (Stripes, "stripe,streif"), (Checks, "check,plaid,gingham"),
    (Diamonds, "diamond,berber,moroccan,trellis,kilim"), (Grid, "grid"), (Dots, "dot,spot"),
    (Border, "border,persian,oriental,medallion"), (Fig, "fig"), (BirdOfParadise, "paradise,strelitzia"), (Olive, "olive"),
    (SnakePlant, "snake,sansevieria"), (Palm, "palm"), (Fern, "fern"), (RubberPlant, "rubber"), (Cactus, "cact"),
    (Botanical, "botanic,floral"), (Arched, "arch"), (Rectangle, "rectang,square"), (Pill, "pill,oval"),
    (Sheer, "sheer,voile"), (Roman, "roman"), (Venetian, "venetian"), (Round, "round,rund"), (Square, "square,cube,rectang"),
    (Plain, "plain,solid color,solid colour,jute,shag"),
];

/// By palette id, the starts of the folded words with which shops name that style.
const STYLE_PHRASES: &[(&str, &str)] = &[
    ("warm-oak", "oak,eiche,chene,eiken,roble"),
    ("nordic", "nordic,nordisch,scandi,skandi,escandinav,danish"),
    ("japandi", "japandi,japanese,wabi,minimalis"),
    ("mid-century", "mid century,midcentury,retro,mcm,1950,1960"),
    ("mediterranean", "mediterran,rustic,boho,bohemian,terracotta,farmhouse"),
    ("coastal", "coastal,nautical,hamptons,beach,seagrass"),
    ("townhouse", "traditional,classic,victorian,georgian,chesterfield,antique,art deco"),
    ("loft", "industri,loft,urban"),
];

/// Whether a word of `folded` starts one of the comma-separated `phrases`.
fn contains_phrase(folded: &str, phrases: &str) -> bool {
    let starts_word = |(index, _): (usize, &str)| index == 0 || folded.as_bytes()[index - 1] == b' ';
    // `contains` needs no searcher, which takes longer to set up than a title takes to search.
    phrases.split(',').any(|phrase| folded.contains(phrase) && folded.match_indices(phrase).any(starts_word))
}

/// The design of `kind` that the folded `title` describes, or else `summary`. Only a title decides what an item is for.
pub(super) fn find_described_design(kind: Kind, title: &str, summary: &str) -> Option<Design> {
    let designs = || DESIGN_PHRASES.iter().filter(|(design, _)| kind.list_designs().contains(design));
    let by_summary = || {
        let summary = fold_text(summary);
        designs().find(|(design, phrases)| !design.is_special_purpose() && contains_phrase(&summary, phrases))
    };
    designs().find(|(_, phrases)| contains_phrase(title, phrases)).or_else(by_summary).map(|(design, _)| *design)
}

impl Product {
    /// Whether it has one of the designs of `palette`, or its shop names that style.
    pub fn has_style(&self, palette: &Palette) -> bool {
        let preferred = palette.list_preferred_designs(self.kind);
        if self.store == ProductRef::BUILT_IN {
            return preferred.is_empty() || preferred.contains(&self.kind.get_design(self.shape.style));
        }
        let (title, description) = (fold_text(&self.title), fold_text(&self.description));
        let mut named = STYLE_PHRASES
            .iter()
            .filter(|(_, phrases)| [&title, &description].iter().any(|it| contains_phrase(it, phrases)));
        named.any(|(id, _)| *id == palette.id)
            || find_described_design(self.kind, &title, &description).is_some_and(|design| preferred.contains(&design))
    }
}
