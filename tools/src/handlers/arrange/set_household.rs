use alcove_geometry::checks::needs::find_unmet_needs;
use alcove_protocol::tools::arrange::{SetHousehold, SetHouseholdOutput};
use alcove_scene::{Accessibility, Household};

use crate::prelude::*;

inventory::submit! { ToolDefinition::from_edit::<SetHousehold>(ToolGroup::Furnish) }

const UNMET_LIST_CHARS: usize = 1000;

impl EditTool for SetHousehold {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<SetHouseholdOutput>> {
        let settings = &mut cx.home.settings;
        let old = settings.household.take().unwrap_or_default();
        let household = Household {
            adults: self.adults.unwrap_or(old.adults),
            child_ages: self.child_ages.unwrap_or(old.child_ages),
            desks: self.desks.unwrap_or(old.desks),
            wheelchair: self.wheelchair.unwrap_or(old.wheelchair),
        };
        // A profile that was chosen by name, such as ADA, stays.
        settings.accessibility = match (self.wheelchair, settings.accessibility) {
            (Some(true), Accessibility::Off) => Accessibility::Wheelchair,
            (Some(false), Accessibility::Wheelchair) if old.wheelchair => Accessibility::Off,
            (_, profile) => profile,
        };
        settings.household = Some(household.clone());
        let mut output = SetHouseholdOutput { household, ..Default::default() };
        let unmet = find_unmet_needs(&cx.get_layout());
        (output.unmet, output.more_unmet) =
            truncate_rows(&output, unmet.iter().map(ToString::to_string), UNMET_LIST_CHARS);
        Ok(EditResult::new("Set who lives here", output))
    }
}
