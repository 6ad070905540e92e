//! The parameters of an export.

pub mod photo;

use alcove_protocol::tools::export::{ExportFormat, PaperFormat};
use serde::Deserialize;

/// The scope and layout of an export. The `outline` and `alcove` formats always hold the whole home.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct ExportOptions {
    /// A level's id or name. Without it, every level.
    pub level: Option<String>,
    /// A room's id or name, to export only that room.
    pub room: Option<String>,
    /// The scale's denominator: 50 for 1:50.
    pub scale: Option<u32>,
    pub paper: Option<PaperFormat>,
    /// Whether `png` is labelled with ids and coordinates, for an agent.
    pub ids: bool,
    /// The camera and the size of a photograph. A URL's query holds its fields beside these.
    #[serde(skip)]
    pub photo: photo::PhotoOptions,
    /// The photograph for `photo`, `panorama` or `board`, if the caller has rendered it.
    #[serde(skip)]
    pub picture: Option<image::RgbImage>,
    /// The current prices for the board and the shopping list, where they differ from the stored ones.
    #[serde(skip)]
    pub prices: alcove_scene::PriceList,
    /// The items' stored models, for the formats that have meshes. An item without one gets its parametric mesh.
    #[serde(skip)]
    pub models: alcove_shapes::textured::ModelLibrary,
}

impl ExportOptions {
    /// The path and query, relative to a home's URL, that download `format` with these options.
    pub fn to_url_path(&self, format: ExportFormat) -> String {
        let given = [
            ("level", self.level.clone()),
            ("room", self.room.clone()),
            ("scale", self.scale.map(|scale| scale.to_string())),
            ("paper", self.paper.map(|paper| paper.as_str().to_lowercase())),
            ("ids", self.ids.then(|| "true".into())),
        ];
        let pairs =
            given.into_iter().chain(self.photo.list_query_pairs()).filter_map(|(key, value)| Some((key, value?)));
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish();
        format!("/export/{}{}{query}", format.as_str(), if query.is_empty() { "" } else { "?" })
    }
}
