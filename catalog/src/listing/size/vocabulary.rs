//! The folded words that occur in size descriptions, in English, German, French, Dutch and Spanish, with the
//! commonest in other European languages, Turkish, Japanese and Chinese.

use std::sync::LazyLock;

use alcove_scene::lexer::LengthUnit;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DimensionAxis {
    Width,
    Depth,
    Height,
    Length,
    /// A small `l`: the width beside a French `L`, and otherwise the length.
    LowercaseL,
    /// A Spanish `A`, which is *ancho* or *alto*.
    WidthOrHeight,
    Diameter,
}

/// The object that a dimension measures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DimensionSubject {
    #[default]
    Unmarked,
    Whole,
    /// A part of the item, an accessory, or the item when extended.
    Part,
    Package,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordMeaning {
    DimensionAxis(DimensionAxis),
    Unit(LengthUnit),
    /// The unit of something other than a length.
    OtherUnit,
    Subject(DimensionSubject),
    /// "Shipping", which denotes a package only if a size follows.
    Shipping,
    /// A word such as "dimensions", which introduces a size without naming its subject.
    SizeKeyword,
    Times,
    To,
    With,
    Filler,
}

const SIZE_WORDS: &[(WordMeaning, &str)] = &[
    (
        WordMeaning::DimensionAxis(DimensionAxis::Width),
        "w b an br wd width wide breadth breite breit largeur larg breedte breed ancho anchura largura larghezza bredd \
         bredde szerokosc szer sirka leveys genislik latime szelesseg ширина 幅 横幅 宽 宽度",
    ),
    (
        WordMeaning::DimensionAxis(DimensionAxis::Depth),
        "d t p f pr dp depth deep tiefe tief profondeur prof profond diepte diep fondo profundidad profundo \
         projection profundidade profondita djup dybde głebokosc głeb gł hloubka hlbka syvyys derinlik adancime \
         melyseg глубина 奥行 奥行き 深度",
    ),
    (
        WordMeaning::DimensionAxis(DimensionAxis::Height),
        "h al ht height hight high tall hohe hoehe hoch hauteur haut hoogte hoog alto altura alt altezza hojd hojde \
         hoyde wysokosc wys vyska korkeus yukseklik inaltime magassag высота 高さ 高 高度",
    ),
    (
        WordMeaning::DimensionAxis(DimensionAxis::Length),
        "l length long drop lange laenge lang longueur lengte largo longitud comprimento lunghezza langd lengde \
         długosc længde delka dlzka pituus uzunluk lungime hosszusag длина 長さ 长 长度",
    ),
    (WordMeaning::DimensionAxis(DimensionAxis::WidthOrHeight), "a"),
    (
        WordMeaning::DimensionAxis(DimensionAxis::Diameter),
        "dia diam diameter diametre diametro durchmesser doorsnede doorsnee dm",
    ),
    (WordMeaning::Unit(LengthUnit::Centimeter), "см"),
    (WordMeaning::Unit(LengthUnit::Millimeter), "мм"),
    (
        WordMeaning::OtherUnit,
        "kg kgs g lb lbs oz cuft cu cbm watt watts v k lm pc pcs piece pieces seater seats sitzer places plazas zits \
         year years day days weeks persons personen personnes personas sq litres liter",
    ),
    (
        WordMeaning::Subject(DimensionSubject::Whole),
        "overall total totale totales totaal assembled product item outer outside external exterior exterieur exterieure \
         exterieures exteriores closed unextended gesamt aussen produkt artikel produit producto montiert aufgebaut \
         monte montado gemonteerd geschlossen ferme fermee cerrada cerrado ingeschoven buiten produto prodotto fechado fechada oa \
         samlet całkowita całkowite celkova kokonais 本体",
    ),
    (
        WordMeaning::Subject(DimensionSubject::Part),
        "seat seating arm arms armrest armrests back backrest leg legs cushion cushions pillow pillows drawer drawers \
         shelf shelves compartment compartments door doors mattress mattresses sleeping sleep headboard footboard shade \
         lampshade base cord cable bulb pile inner inside internal interior clearance under underbed between opening \
         leaf leaves extension extended extends expanded expands open opened unfolded folded reclined fits accommodates \
         suitable requires recommended doorway diagonal thickness thick apron screen pot slat slats storage niche handle \
         sitz sitzflache armlehne armlehnen lehne ruckenlehne rucken bein beine fuss fusse kissen schublade schubladen \
         fach facher tur turen matratze matratzen liege liegeflache kopfteil schirm kabel innen flor ausgezogen \
         ausziehbar ausgeklappt starke bodenfreiheit einlegeboden assise siege accoudoir accoudoirs dossier pied pieds \
         coussin coussins tiroir tiroirs etagere etageres tablette porte portes matelas couchage tete abat interieur \
         interieure interieures rallonge rallonges deplie depliee ouvert ouverte epaisseur sous zit zitting armleuning \
         leuning rug rugleuning poot poten kussen kussens lade laden lades plank planken vak deur deuren matras lig slaap \
         hoofdbord kap snoer binnen pool uitgeschoven uitgeklapt dikte asiento brazo brazos reposabrazos respaldo pata \
         patas cojin cojines cajon cajones balda baldas estante estantes puerta puertas colchon cabecero pantalla \
         interiores extendida extendido abierta abierto grosor canopy backplate chain socket rod assento encosto \
         braco bracos gaveta gavetas prateleira prateleiras colchao interna interno internas aberto aberta espessura \
         seduta schienale braccioli siedziska oparcia szuflady sedu sedaku oturma 座面",
    ),
    (
        WordMeaning::Subject(DimensionSubject::Package),
        "package packages packaged packaging packed packing carton cartons box boxes boxed parcel parcels verpackung \
         verpackungs verpackt paket pakete karton pack packstuck packstucke colis emballage emballe verpakking \
         verpakkings verpakt pakket doos colli paquete paquetes embalaje caja bulto bultos embalagem embalagens embalado caixa \
         imballo imballaggio confezione forpackning forpakning emballasje kolli paczka paczki opakowanie opakowania baleni \
         pakkaus pakkauksen koli упаковка упаковки 梱包 包装",
    ),
    (WordMeaning::Shipping, "shipping shipped ships delivery versand liefer livraison expedition verzend envio"),
    (
        WordMeaning::SizeKeyword,
        "dimension dimensions dims size sizes measurement measurements measures mass masse abmessung abmessungen grosse \
         groesse taille afmeting afmetingen maat maten formaat medida medidas dimensiones tamano mide dimensoes dimensao \
         tamanho dimensioni misure matt wymiary storlek storrelse rozmery mitat olculer dimensiuni meretek размер \
         размеры габариты サイズ 寸法 尺寸",
    ),
    (WordMeaning::Times, "x by"),
    (WordMeaning::To, "to bis tot hasta"),
    (WordMeaning::With, "with mit avec met con incl including"),
    (
        WordMeaning::Filler,
        "approx approximately about ca circa env environ aprox ongeveer of is the do da de du des del la le van von der \
         details information info when fully and und et en y adjustable verstellbar reglable verstelbaar ajustable",
    ),
];

/// Adjectives that label an axis only after the number, as in "80 cm wide".
pub const SUFFIX_ONLY_LABELS: &str = "wide deep high tall long breit tief hoch lang breed diep hoog profond haut";

static MEANINGS_BY_WORD: LazyLock<FxHashMap<&str, WordMeaning>> = LazyLock::new(|| {
    SIZE_WORDS.iter().flat_map(|&(meaning, words)| words.split_whitespace().map(move |word| (word, meaning))).collect()
});

pub fn look_up_meaning(word: &str) -> Option<WordMeaning> {
    MEANINGS_BY_WORD.get(word).copied().or_else(|| LengthUnit::from_name(word).map(WordMeaning::Unit))
}

/// Splits a compound such as *Sitzhöhe* into its subject and its axis. An unknown prefix is taken as a part.
pub fn split_compound(word: &str) -> Option<(DimensionSubject, WordMeaning)> {
    const COMPOUND_SUFFIXES: &[&str] = &[
        "breite",
        "tiefe",
        "hohe",
        "hoehe",
        "lange",
        "durchmesser",
        "masse",
        "mass",
        "abmessungen",
        "grosse",
        "breedte",
        "diepte",
        "hoogte",
        "lengte",
        "maat",
        "maten",
        "afmeting",
        "afmetingen",
        "flache",
        "starke",
        "dikte",
        "bredd",
        "bredde",
        "djup",
        "dybde",
        "hojd",
        "hojde",
        "hoyde",
        "leveys",
        "syvyys",
        "korkeus",
        "サイズ",
        "尺寸",
    ];
    let (prefix, suffix) = COMPOUND_SUFFIXES.iter().find_map(|suffix| Some((word.strip_suffix(suffix)?, *suffix)))?;
    let subject = match look_up_meaning(prefix) {
        _ if prefix.len() < 3 => return None,
        Some(WordMeaning::Subject(subject)) => subject,
        Some(WordMeaning::Shipping) => DimensionSubject::Package,
        _ if matches!(prefix, "tisch" | "tafel" | "sofa" | "schrank" | "mobel") => DimensionSubject::Whole,
        _ => DimensionSubject::Part,
    };
    Some((subject, look_up_meaning(suffix).unwrap_or(WordMeaning::SizeKeyword)))
}

/// The axes of a word such as `LxWxH` or `BHT`.
pub fn parse_legend(word: &str) -> Option<Vec<DimensionAxis>> {
    const CONCATENATED_LEGENDS: &[&str] =
        &["lwh", "wdh", "whd", "hwd", "dwh", "lbh", "bht", "hbt", "bth", "bdh", "lph", "lhp", "hbd"];
    let letters: Vec<&str> = if CONCATENATED_LEGENDS.contains(&word.to_ascii_lowercase().as_str()) {
        word.split_inclusive(|_| true).collect()
    } else {
        word.split(['x', 'X']).collect()
    };
    let axes: Option<Vec<DimensionAxis>> =
        letters.iter().map(|character| parse_axis(character).filter(|_| character.len() <= 2)).collect();
    axes.filter(|axes| (2..=3).contains(&axes.len()))
}

/// The axis that `word` names. Case matters only for `l`.
pub fn parse_axis(word: &str) -> Option<DimensionAxis> {
    match look_up_meaning(&word.to_ascii_lowercase())? {
        _ if word == "l" => Some(DimensionAxis::LowercaseL),
        WordMeaning::DimensionAxis(axis) => Some(axis),
        _ => None,
    }
}
