use alcove_geometry::sun::SolarTime;
use alcove_protocol::{
    messages::TabCommand,
    parse::{parse_date_parameter, parse_time_parameter},
    tools::view::{SetTimeOfDay, SetTimeOfDayOutput},
};

use crate::prelude::*;

inventory::submit! { ToolDefinition::from_view::<SetTimeOfDay>(ToolGroup::View) }

impl ViewTool for SetTimeOfDay {
    fn run(self, cx: &mut ToolContext) -> Result<SetTimeOfDayOutput> {
        let day = self.date.as_deref().map(parse_date_parameter).transpose()?;
        let shown_day = day.or(cx.tab.as_ref().and_then(|tab| tab.day)).unwrap_or(SolarTime::default().day);
        let hour = parse_time_parameter(&self.time, shown_day, &cx.home.settings)?;
        cx.queue_command(TabCommand::SetTime { hour, day })?;
        let minutes = (hour * 60.0).round() as u32;
        Ok(SetTimeOfDayOutput { time: format!("{:02}:{:02}", minutes / 60, minutes % 60), day_of_year: day })
    }
}
