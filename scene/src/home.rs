use std::{collections::BTreeMap, sync::Arc};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    CartLine, Corner, DEFAULT_CEILING_MM, DismissedWarning, HomeSettings, Id, IdCounters, Item, LayoutVariant, Level,
    Mm, Opening, RecordTable, Room, SiteSettings, Wall, to_slug,
};

/// The version of the stored format that this build writes.
pub const FORMAT_VERSION: u32 = 2;

/// The whole document: flat tables of records.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Home {
    /// The format version.
    pub alcove: u32,
    pub settings: HomeSettings,
    pub levels: RecordTable<Level>,
    #[serde(default)]
    pub corners: RecordTable<Corner>,
    #[serde(default)]
    pub walls: RecordTable<Wall>,
    #[serde(default)]
    pub rooms: RecordTable<Room>,
    #[serde(default)]
    pub openings: RecordTable<Opening>,
    #[serde(default)]
    pub items: RecordTable<Item>,
    #[serde(default)]
    pub cart: RecordTable<CartLine>,
    #[serde(default)]
    pub variants: RecordTable<LayoutVariant>,
    #[serde(default)]
    pub dismissed: RecordTable<DismissedWarning>,
    #[serde(default, skip_serializing_if = "RecordTable::is_empty")]
    pub views: RecordTable<crate::SavedView>,
    #[serde(default, skip_serializing_if = "RecordTable::is_empty")]
    pub site: RecordTable<crate::SiteFeature>,
    /// In an exported file: the pictures and models that the records name, by their SHA-256 hash.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, EmbeddedFile>,
    #[serde(skip)]
    pub id_counters: IdCounters,
}

/// A picture or a model that travels with the document.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EmbeddedFile {
    pub media_type: String,
    /// Its bytes, in standard base64.
    pub base64: Arc<str>,
}

impl Home {
    /// An empty home with one level, `ground`.
    pub fn new(name: impl Into<String>) -> Self {
        let height_source = crate::LengthSource::Default;
        let ground = Level { height_source, ..Level::new("Ground floor", 0, DEFAULT_CEILING_MM) };
        Self {
            alcove: FORMAT_VERSION,
            settings: HomeSettings {
                name: name.into(),
                north: 0.0,
                import_warnings: Vec::new(),
                latitude: 48.0,
                location: None,
                site: Default::default(),
                units: Default::default(),
                accessibility: Default::default(),
                household: None,
                palette: None,
                budget: None,
                review_everything: false,
                access: Default::default(),
                rates: Vec::new(),
                annotations: Vec::new(),
            },
            levels: RecordTable::from_iter([("ground".into(), ground)]),
            corners: RecordTable::default(),
            walls: RecordTable::default(),
            rooms: RecordTable::default(),
            openings: RecordTable::default(),
            items: RecordTable::default(),
            cart: RecordTable::default(),
            variants: RecordTable::default(),
            dismissed: RecordTable::default(),
            views: RecordTable::default(),
            site: RecordTable::default(),
            files: BTreeMap::new(),
            id_counters: IdCounters::default(),
        }
    }

    /// The level nearest to the ground.
    pub fn get_ground_level(&self) -> Id {
        self.levels.iter().min_by_key(|(_, level)| level.elevation.abs()).map(|(id, _)| id.clone()).unwrap_or_default()
    }

    /// The nearest level under this one.
    pub fn find_level_below(&self, level: &str) -> Option<&Id> {
        let floor = self.levels.get(level)?.elevation;
        self.levels.iter().filter(|(_, it)| it.elevation < floor).max_by_key(|(_, it)| it.elevation).map(|(id, _)| id)
    }

    /// From a level's floor to the next floor up, if there is one.
    pub fn get_rise_to_next_level(&self, level: &str) -> Option<Mm> {
        let floor = self.levels.get(level)?.elevation;
        self.levels.values().map(|other| other.elevation - floor).filter(|rise| *rise > 0).min()
    }

    /// The next unused id of the form `sofa-1`.
    pub fn allocate_id(&mut self, prefix: &str) -> Id {
        self.allocate_unused_id(prefix, false)
    }

    /// The next unused id for something with a name: `bedroom`, then `bedroom-2`.
    pub fn allocate_named_id(&mut self, name: &str) -> Id {
        let slug = to_slug(name, "");
        let prefix = slug.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-');
        self.allocate_unused_id(if prefix.is_empty() { "room" } else { prefix }, true)
    }

    /// Inserts `item` under a new id derived from its kind.
    pub fn add_item(&mut self, item: Item) -> Id {
        let id = self.allocate_id(&item.kind.as_str().replace('_', "-"));
        self.items.insert(id.clone(), item);
        id
    }

    fn allocate_unused_id(&mut self, prefix: &str, omit_first_number: bool) -> Id {
        loop {
            let id = match self.id_counters.increment_counter(prefix) {
                1 if omit_first_number => Id::from(prefix),
                number => Id::from(format!("{prefix}-{number}")),
            };
            if !self.contains(&id) {
                return id;
            }
        }
    }

    /// The hash of each file that a record names, pictures before models. A hash may repeat.
    pub fn list_file_hashes(&self) -> impl Iterator<Item = &String> {
        let pictures = self.levels.values().filter_map(|level| Some(&level.underlay.as_ref()?.file));
        let items = self.items.values().chain(self.variants.values().flat_map(|variant| variant.items.values()));
        pictures.chain(items.filter_map(|item| item.shape.model.as_ref()))
    }

    pub fn has_site(&self) -> bool {
        !self.site.is_empty() || self.settings.site != SiteSettings::default()
    }

    /// Whether both have the same surroundings and the same sun.
    pub fn has_same_site(&self, other: &Self) -> bool {
        let (own, theirs) = (&self.settings, &other.settings);
        self.site == other.site
            && (own.site, &own.location) == (theirs.site, &theirs.location)
            && (own.north, own.latitude) == (theirs.north, theirs.latitude)
    }

    /// The items that are not fixtures.
    pub fn iter_furniture(&self) -> impl Iterator<Item = (&Id, &Item)> + Clone {
        self.items.iter().filter(|(_, item)| !item.kind.is_fixture())
    }
}
