//! Classifies a product by its name in English, German, French, Dutch, Spanish, Portuguese or Italian, and the commonest
//! kinds in the Nordic languages, Polish and Czech.

use std::sync::LazyLock;

use alcove_scene::{Kind, ShapeForm};
use rustc_hash::FxHashMap;

use crate::text::fold_text;

/// Folded names, separated by commas. A leading `-` also matches the end of a compound word. `Other` lists accessories
/// whose names contain a furniture word.
const KIND_NAMES: &[(Kind, &str)] = &[
    (
        Kind::Sofa,
        "-sofa,-couch,settee,loveseat,love seat,sectional,sofa bed,sofabed,daybed,day bed,futon,chaise longue,\
        chaise lounge,chaise sofa,chaise sofa bed,sofa chaise,chaise sectional,sectional chaise,wohnlandschaft,tagesbett,canape,canape lit,\
        meridienne,hoekbank,zitbank,-zitsbank,zits bank,slaapbank,loungebank,bankstel,bedbank,sofa cama,divan,chaiselongue,\
        divano,divano letto,-soffa,-sohva,kanapa,naroznik,pohovka",
    ),
    (
        Kind::Armchair,
        "armchair,accent chair,occasional chair,lounge chair,reading chair,easy chair,club chair,wing chair,wingback chair,rocking chair,\
        swing chair,recliner,recliner chair,rocker,glider,-sessel,schaukelstuhl,-fauteuil,sillon,butaca,mecedora,poltrona,-fatolj,lenestol,lænestol,nojatuoli,fotel,kreslo",
    ),
    (
        Kind::Chair,
        "chair,-stuhl,-stuhle,chaise,-stoel,-stoelen,silla,fauteuil de bureau,cadeira,sedia,matstol,spisestol,tuoli,krzesło,zidle",
    ),
    (
        Kind::Stool,
        "stool,barstool,bar chair,-hocker,barstuhl,tabouret,chaise de bar,-kruk,barkrukken,taburete,sgabello",
    ),
    (
        Kind::Bench,
        "bench,bank,sitzbank,gartenbank,bettbank,eckbank,banc,banquette,bankje,eetbank,eetkamerbank,tuinbank,banco,banqueta,panca",
    ),
    (
        Kind::Pouf,
        "pouf,pouffe,ottoman,footstool,foot stool,beanbag,bean bag,sitzsack,polsterhocker,poef,zitzak,puf,reposapies,puff,pufe",
    ),
    (
        Kind::Bed,
        "bed,bed frame,bedframe,bedstead,divan bed,-bett,bettgestell,lit,cadre de lit,tweepersoonsbed,eenpersoonsbed,\
        stapelbed,kinderbed,boxspring,cama,litera,beliche,letto,sangram,dubbelsang,seng,dobbeltseng,sengeramme,sanky,łozko,postel",
    ),
    (
        Kind::Cot,
        "cot,cot bed,crib,babybett,gitterbett,lit bebe,lit a barreaux,berceau,ledikant,babybed,cuna,berco,culla",
    ),
    (
        Kind::BedsideTable,
        "bedside,bedside table,bedside cabinet,nightstand,night stand,night table,nachttisch,nachtschrank,\
        nachtkonsole,chevet,table de chevet,table de nuit,nachtkastje,nachtkast,mesita de noche,mesilla,mesa de noche,\
        mesa de cabeceira,criado mudo,comodino,sangbord,nattbord,natbord,yopoyta,szafka nocna,nocni stolek",
    ),
    (
        Kind::SideTable,
        "side table,end table,accent table,lamp table,chairside table,beistelltisch,table d appoint,\
        bout de canape,gueridon,bijzettafel,mesa auxiliar,mesita,mesa lateral,mesa de canto",
    ),
    (
        Kind::CoffeeTable,
        "coffee table,cocktail table,centre table,center table,couchtisch,sofatisch,wohnzimmertisch,\
        table basse,salontafel,mesa de centro,mesa baja,tavolino,soffbord,sofabord,salongbord,sohvapoyta,stolik kawowy,konferencni stolek",
    ),
    (
        Kind::DiningTable,
        "dining table,dining room table,kitchen table,extending table,extendable table,bar table,pub table,bistro table,\
        counter height table,counter ht table,esstisch,esszimmertisch,kuchentisch,ausziehtisch,table a manger,table de repas,\
        table de salle a manger,table extensible,eettafel,eetkamertafel,mesa de comedor,mesa comedor,mesa extensible,\
        mesa de jantar,tavolo da pranzo,table a diner,matbord,spisebord,ruokapoyta,stoł,jidelni stul",
    ),
    (Kind::Table, "table,console,console table,sofa table,-tisch,konsole,-tafel,sidetable,mesa,consola,tavolo"),
    (
        Kind::Desk,
        "desk,study table,writing table,computer table,office table,dressing table,vanity,schreibtisch,schminktisch,sekretar,bureau,coiffeuse,kaptafel,escritorio,tocador,\
        escrivaninha,penteadeira,scrivania,skrivbord,skrivebord,tyopoyta,biurko,psaci stul",
    ),
    (
        Kind::Wardrobe,
        "wardrobe,armoire,closet,kleiderschrank,-turenschrank,penderie,kledingkast,garderobekast,armario,ropero,guarda roupa,\
        roupeiro,armadio,garderob,garderobeskab,garderobeskap,vaatekaappi,szafa,satni skrin",
    ),
    (
        Kind::Chest,
        "chest,chest of drawers,dresser,drawers,tallboy,changing table,wickelkommode,-kommode,commode,chiffonnier,ladekast,comoda,cajonera,sinfonier,cassettiera,byra,lipasto,komoda",
    ),
    (
        Kind::Sideboard,
        "sideboard,buffet,credenza,server,hutch,cabinet,cupboard,curio,highboard,-schrank,anrichte,vitrine,bahut,\
        enfilade,vaisselier,dressoir,-kast,aparador,vitrina,alacena,cristaleira,madia",
    ),
    (
        Kind::Shelf,
        "shelf,shelves,shelving,bookcase,bookshelf,bookshelves,etagere,pier,pier cabinet,-regal,bibliotheque,boekenkast,\
        stellingkast,wandrek,vakkenkast,estanteria,estante,libreria,prateleira,scaffale,bokhylla,bokhylle,reol,kirjahylly,regał,knihovna",
    ),
    (Kind::Tv, "tv,television,fernseher,televiseur,televisie,televisor"),
    (
        Kind::TvBench,
        "tv bench,tv stand,tv console,tv unit,tv cabinet,tv table,media console,media unit,media cabinet,\
        entertainment center,entertainment unit,lowboard,tv board,tv schrank,tv mobel,tv bank,fernsehtisch,meuble tv,\
        banc tv,meuble tele,tv meubel,tv kast,mueble tv,mueble de tv,mueble para tv,rack para tv,mobile tv",
    ),
    (
        Kind::FloorLamp,
        "floor lamp,standing lamp,arc lamp,floor light,stehlampe,stehleuchte,lampadaire,vloerlamp,staande lamp,lampara de pie,\
        luminaria de piso,luminaria de chao,lampada da terra,piantana",
    ),
    (
        Kind::TableLamp,
        "lamp,table lamp,desk lamp,bedside lamp,bedside light,table light,desk light,-tischlampe,-tischleuchte,lampe,lampe de table,lampe de chevet,\
        tafellamp,bureaulamp,lampara,lampara de mesa,abajur,luminaria de mesa,lampada da tavolo",
    ),
    (
        Kind::Pendant,
        "pendant,pendant lamp,pendant light,chandelier,hanging lamp,hanging light,pendelleuchte,hangeleuchte,\
        hangelampe,suspension,lustre,hanglamp,lampara colgante,pendente,lampadario",
    ),
    (
        Kind::CeilingLight,
        "ceiling light,ceiling lamp,flush mount,spotlight,deckenleuchte,deckenlampe,plafonnier,plafondlamp,plafon,\
        lampara de techo",
    ),
    (Kind::WallLight, "wall light,wall lamp,sconce,wandleuchte,wandlampe,applique murale,wandlamp,aplique,arandela"),
    (Kind::Blind, "blind,roller shade,roman shade,window shade,-rollo,jalousie,plissee,rolgordijn,estor,persiana"),
    (
        Kind::CoatRack,
        "coat rack,coat hook,wall hook,hook rail,wandgarderobe,hakenleiste,patere,porte manteau,-kapstok,perchero",
    ),
    (Kind::CoatStand, "coat stand,coat tree,hall tree,clothes rail,clothes rack,garderobenstander,kleiderstander"),
    (
        Kind::ShoeRack,
        "shoe rack,shoe cabinet,shoe storage,shoe bench,schuhschrank,schuhregal,meuble a chaussures,schoenenkast,\
        schoenenrek,zapatero",
    ),
    (Kind::Fireplace, "fireplace,wood stove,wood burner,log burner,-kamin,kaminofen,cheminee,-haard,chimenea"),
    (Kind::Piano, "piano,-klavier"),
    (Kind::Mattress, "mattress,-matratze,matelas,-matras,colchon,colchao,materasso"),
    (Kind::Rug, "rug,carpet,runner,-teppich,laufer,tapis,vloerkleed,tapijt,karpet,alfombra,tapete,tappeto"),
    (Kind::Plant, "plant,planter,plant pot,houseplant,-pflanze,plante,kamerplant,kunstplant,planta,maceta"),
    (
        Kind::Picture,
        "picture,art print,framed print,wall art,poster,painting,wandbild,kunstdruck,tableau,affiche,schilderij,cuadro",
    ),
    (Kind::Mirror, "mirror,-spiegel,miroir,espejo,espelho,specchio"),
    (Kind::Curtain, "curtain,drape,-vorhang,vorhange,gardine,rideau,rideaux,-gordijn,gordijnen,cortina"),
    (
        Kind::Other,
        "cover,slipcover,cushion,pillow,throw,blanket,duvet,bedding,bed clothes,bed linen,sheet,mattress topper,mattress protector,mattress pad,headboard,\
        swatch,sample,gift card,candle,vase,umbrella,parasol,cart,trolley,rug pad,table runner,table cloth,tablecloth,table top,\
        table base,table leg,sofa leg,chair pad,desk pad,lamp shade,lampshade,curtain rod,tv mount,-bezug,-kissen,-decke,\
        kopfteil,housse,coussin,tete de lit,linge de lit,-hoes,-kussen,hoofdbord,funda,cojin,cabecero,almofada,cuscino",
    ),
];

/// Search words that each match several kinds, in the order in which they are listed.
const KIND_FAMILIES: &[(&str, &[Kind])] = &[
    (
        "lamp light lighting lampe leuchte lampara",
        &[Kind::FloorLamp, Kind::TableLamp, Kind::Pendant, Kind::CeilingLight, Kind::WallLight],
    ),
    (
        "table tisch tafel mesa",
        &[Kind::Table, Kind::DiningTable, Kind::CoffeeTable, Kind::SideTable, Kind::BedsideTable],
    ),
    ("storage", &[Kind::Wardrobe, Kind::Chest, Kind::Sideboard, Kind::Shelf, Kind::TvBench, Kind::ShoeRack]),
    ("coat", &[Kind::CoatRack, Kind::CoatStand]),
    ("seating", &[Kind::Sofa, Kind::Armchair, Kind::Chair, Kind::Stool, Kind::Bench, Kind::Pouf]),
    ("decor", &[Kind::Plant, Kind::Picture, Kind::Mirror, Kind::Curtain, Kind::Blind]),
];

/// Prepositions after which a noun names an accessory, as in "bed with drawers".
const LINKING_WORDS: &[&str] =
    &["with", "w", "for", "mit", "fur", "avec", "pour", "met", "voor", "con", "com", "para", "incl", "including"];

/// Prepositions of languages in which the head noun comes first, as in "housse de canapé".
const NOUN_FIRST_MARKERS: &[&str] = &["de", "d", "du", "en", "del"];

struct KindLexicon {
    by_phrase: FxHashMap<&'static str, Kind>,
    by_suffix: Vec<(&'static str, Kind)>,
}

static KIND_LEXICON: LazyLock<KindLexicon> = LazyLock::new(|| {
    let names = || KIND_NAMES.iter().flat_map(|&(kind, names)| names.split(',').map(move |name| (name, kind)));
    let mut endings: Vec<_> = names().filter_map(|(name, kind)| Some((name.strip_prefix('-')?, kind))).collect();
    endings.sort_by_key(|(ending, _)| usize::MAX - ending.len());
    KindLexicon {
        by_phrase: names().map(|(name, kind)| (name.trim_start_matches('-'), kind)).collect(),
        by_suffix: endings,
    }
});

/// The kind that a folded word or phrase names, in the singular or the plural.
pub(super) fn look_up_kind(phrase: &str) -> Option<Kind> {
    let forms = [Some(phrase), phrase.strip_suffix('s'), phrase.strip_suffix("es")];
    let compound =
        || KIND_LEXICON.by_suffix.iter().find(|(suffix, _)| phrase.ends_with(suffix) && !phrase.contains(' '));
    let whole = forms.into_iter().flatten().find_map(|form| KIND_LEXICON.by_phrase.get(form));
    whole.or_else(|| compound().map(|(_, kind)| kind)).copied()
}

/// The kind of the head noun of `name`. `Other` means a known accessory, and `None` an unknown name.
pub fn parse_kind(name: &str) -> Option<Kind> {
    name.split([',', '(', '|', '–', '—', ':', '\n']).flat_map(|part| part.split(" - ")).find_map(|part| {
        let text = fold_text(part);
        let words: Vec<&str> = text.split(' ').take(30).collect();
        let mut found = None;
        let mut index = 0;
        while index < words.len() && !(found.is_some() && LINKING_WORDS.contains(&words[index])) {
            let phrase_lengths = (1..=5.min(words.len() - index)).rev();
            match phrase_lengths
                .filter_map(|count| Some((count, look_up_kind(&words[index..index + count].join(" "))?)))
                .next()
            {
                // In English the last noun is the head, unless it counts a part, as in "bed 2 drawers".
                Some((count, kind)) => {
                    let follows_count = index > 0 && words[index - 1].parse::<u8>().is_ok_and(|count| count < 13);
                    let is_modifier = matches!(words[index], "chaise" | "drawers" | "shelves" | "tv") && count == 1;
                    if found.is_none() || !(follows_count || is_modifier) {
                        found = Some(kind);
                    }
                    index += count;
                }
                None if found.is_some() && NOUN_FIRST_MARKERS.contains(&words[index]) => break,
                None => index += 1,
            }
        }
        found
    })
}

/// Narrows the `kind` of a generic noun in the folded `name`, such as "table" or "lamp", to the first of the merchant's
/// `category_kinds` that is a special case of it.
pub(super) fn refine_kind(kind: Kind, name: &str, mut category_kinds: impl Iterator<Item = Kind>) -> Kind {
    let special_cases: &[Kind] = match kind {
        // A Dutch "bank" is a sofa if its seats are counted.
        Kind::Bench if contains_any_word(name, "zits") && contains_any_word(name, "bank") => return Kind::Sofa,
        Kind::Table if !contains_any_word(name, "console sofa") => {
            &[Kind::DiningTable, Kind::CoffeeTable, Kind::SideTable, Kind::BedsideTable, Kind::Desk]
        }
        Kind::Chair if !contains_any_word(name, "dining kitchen office desk side") => &[Kind::Armchair, Kind::Stool],
        Kind::TableLamp
            if contains_any_word(name, "lamp lampe lampara")
                && !contains_any_word(name, "table desk bedside chevet mesa") =>
        {
            &[Kind::FloorLamp, Kind::Pendant, Kind::CeilingLight, Kind::WallLight]
        }
        Kind::Sideboard if contains_any_word(name, "cabinet cupboard schrank kast") => {
            &[Kind::Wardrobe, Kind::TvBench, Kind::BedsideTable, Kind::Chest, Kind::Shelf]
        }
        _ => &[],
    };
    category_kinds.find(|category| special_cases.contains(category)).unwrap_or(kind)
}

/// The kinds that the search query `words` names. Empty if it names none.
pub fn parse_query_kinds(words: &str) -> Vec<Kind> {
    let text = fold_text(words);
    let parsed_kind = parse_kind(&text).filter(|kind| *kind != Kind::Other);
    let last = text.rsplit(' ').next().unwrap_or_default().trim_end_matches('s');
    let family = KIND_FAMILIES.iter().find(|(names, _)| names.split(' ').any(|name| name == last));
    let last_two_words = text.rmatch_indices(' ').nth(1).map_or(text.as_str(), |(index, _)| &text[index + 1..]);
    match family {
        Some((_, kinds))
            if !(last_two_words.contains(' ') && look_up_kind(last_two_words).is_some())
                && parsed_kind.is_none_or(|kind| kinds.contains(&kind)) =>
        {
            kinds.to_vec()
        }
        _ => parsed_kind.or_else(|| Kind::from_name(words)).into_iter().collect(),
    }
}

pub(crate) fn contains_any_word(folded: &str, words: &str) -> bool {
    folded.split_ascii_whitespace().any(|word| words.split_ascii_whitespace().any(|known| known == word))
}

/// The footprint shape that the folded `name` describes.
pub fn parse_form(name: &str, kind: Kind) -> ShapeForm {
    let is_left_handed = contains_any_word(name, "left lhf laf links gauche izquierda izquierdo");
    match kind {
        Kind::Sofa if contains_any_word(name, "corner ecksofa eckcouch angle hoekbank esquina rinconera") => {
            if is_left_handed {
                ShapeForm::CornerLeft
            } else {
                ShapeForm::CornerRight
            }
        }
        Kind::Sofa
            if contains_any_word(name, "sectional chaise chaiselongue longchair") || name.contains("l shape") =>
        {
            if is_left_handed {
                ShapeForm::ChaiseLeft
            } else {
                ShapeForm::ChaiseRight
            }
        }
        Kind::Sofa | Kind::Bed | Kind::Mirror | Kind::Picture | Kind::Chair | Kind::Armchair => ShapeForm::Straight,
        Kind::WallLight => ShapeForm::Straight,
        _ if kind.is_lamp() || kind == Kind::Plant => ShapeForm::Round,
        _ if contains_any_word(
            name,
            "round oval circular rund runder rond ronde ovale ovaal redonda redondo ovalada",
        ) =>
        {
            ShapeForm::Round
        }
        _ => ShapeForm::Straight,
    }
}
