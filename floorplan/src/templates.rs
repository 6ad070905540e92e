//! Starter homes. Each is an outline in `templates/`, with fixtures and no furniture.

use alcove_scene::{Accessibility, Home, to_slug};

use crate::outline::to_home;

pub struct HomeTemplate {
    pub id: &'static str,
    pub name: &'static str,
    /// One line for the template picker.
    pub summary: &'static str,
    accessibility: Accessibility,
    outline: &'static str,
}

macro_rules! templates {
    ($($id:literal $name:literal $accessibility:ident $summary:literal,)*) => {
        &[$(HomeTemplate {
            id: $id,
            name: $name,
            summary: $summary,
            accessibility: Accessibility::$accessibility,
            outline: include_str!(concat!("../templates/", $id, ".json")),
        },)*]
    };
}

pub fn list_templates() -> &'static [HomeTemplate] {
    templates! {
        "studio" "Studio" Off "One room with a kitchen wall, a shower room and a balcony",
        "one-bedroom" "One-bedroom flat" Off "An open kitchen, a storeroom and a south balcony",
        "two-bedroom" "Two-bedroom flat" Off "A corner living room with afternoon sun and a wide balcony",
        "three-bedroom" "Three-bedroom flat" Off "A family flat with two bathrooms and a utility room",
        "four-bedroom" "Four-bedroom flat" Off "A large family flat with three bathrooms and a deep balcony",
        "five-bedroom" "Five-bedroom flat" Off "Five bedrooms and a study along one hall, with three bathrooms",
        "loft" "Loft" Off "High ceilings, a kitchen island and a slanted wall of windows",
        "bungalow" "Step-free bungalow" Wheelchair "Wide doors and room to turn a wheelchair",
        "house" "Two-storey house" Off "Three bedrooms upstairs, with a study and a terrace below",
    }
}

/// Looks up a template by id or name, ignoring case.
pub fn find_template(requested: &str) -> Option<&'static HomeTemplate> {
    let requested = to_slug(requested, "");
    list_templates().iter().find(|template| template.id == requested || to_slug(template.name, "") == requested)
}

impl HomeTemplate {
    pub fn to_home(&self) -> Home {
        let outline = serde_json::from_str(self.outline).expect("a test reads every template");
        let mut home = to_home(&outline, self.name).expect("a test builds every template");
        home.settings.accessibility = self.accessibility;
        // A template is its own original, so its heights are as exact as its widths.
        for id in home.iter_ids().map(|(_, id)| id.clone()).collect::<Vec<_>>() {
            home.levels.get_mut(&id).into_iter().for_each(|it| it.height_source = alcove_scene::LengthSource::File);
            home.openings.get_mut(&id).into_iter().for_each(|it| it.top_source = alcove_scene::LengthSource::File);
        }
        home
    }
}
