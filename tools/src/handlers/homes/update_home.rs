use alcove_protocol::tools::homes::{UpdateHome, UpdateHomeOutput};
use alcove_scene::{Units, normalize_angle};

use crate::{prelude::*, services::places::update_location};

inventory::submit! { ToolDefinition::from_edit::<UpdateHome>(ToolGroup::Together) }

impl EditTool for UpdateHome {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<UpdateHomeOutput>> {
        let settings = &mut cx.home.settings;
        let summary = match (&self.name, self.units, self.review_everything) {
            (Some(name), ..) => format!("Renamed the home to \"{}\"", name.trim()),
            (_, Some(Units::Metric), _) => "Switched to metric".into(),
            (_, Some(Units::Imperial), _) => "Switched to feet and inches".into(),
            (.., Some(true)) => "Asked to review every edit by an agent".into(),
            (.., Some(false)) => "Let agents edit without review".into(),
            _ => "Changed how the home lies to the sun".into(),
        };
        if let Some(name) = self.name {
            settings.name = name.trim().into();
        }
        settings.units = self.units.unwrap_or(settings.units);
        settings.north = self.north.map_or(settings.north, normalize_angle);
        update_location(settings, self.place.as_deref(), [self.latitude, self.longitude], self.time_zone.as_deref())?;
        settings.review_everything = self.review_everything.unwrap_or(settings.review_everything);
        let location = settings.location.as_ref();
        let output = UpdateHomeOutput {
            name: settings.name.clone(),
            units: settings.units,
            north: settings.north,
            latitude: settings.latitude,
            place: location.map(|it| it.name.clone()).filter(|name| !name.is_empty()),
            longitude: location.map(|it| it.longitude),
            time_zone: location.map(|it| it.time_zone.clone()),
            review_everything: settings.review_everything,
        };
        Ok(EditResult::new(summary, output))
    }
}
