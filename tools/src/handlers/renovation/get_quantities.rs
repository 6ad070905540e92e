use alcove_geometry::renovation::{Baseline, Takeoff, TakeoffScope};
use alcove_protocol::tools::renovation::{GetQuantities, GetQuantitiesOutput, QuantityRow};
use alcove_scene::{RateItem, VariantArray, quantities::MeasureKind};
use alcove_shapes::palette::finishes::describe_material;

use super::require_baseline;
use crate::prelude::*;

inventory::submit! { ToolDefinition::from_query::<GetQuantities>(ToolGroup::Read).with_untrusted_output() }

const MAX_ROOM_LIST_CHARS: usize = 100;
const MAX_NOTE_CHARS: usize = 260;

fn parse_material(name: &str) -> Result<RateItem> {
    let materials = || RateItem::VARIANTS.iter().copied().filter(|item| item.is_material());
    let candidates: Vec<_> = materials().map(|item| (item.get_label(), "", "")).collect();
    let label = resolve_name("material", name, &candidates).map_err(|error| error.with_parameter("material"))?;
    materials().find(|item| item.get_label() == label).ok_or_else(|| ToolError::missing_parameter("material"))
}

impl QueryTool for GetQuantities {
    fn run(self, cx: &ToolContext) -> Result<GetQuantitiesOutput> {
        let scope = TakeoffScope {
            room: cx.find_room_or_all(self.room.as_deref())?.map(|room| room.id.as_str()),
            material: self.material.as_deref().map(parse_material).transpose()?,
            changes_only: self.changes_only,
        };
        let baseline = match self.changes_only {
            Some(true) => Some(require_baseline(cx)?),
            _ => Baseline::from_home(&cx.home),
        };
        let takeoff = Takeoff::new(&cx.home, &cx.plan, baseline.as_ref(), scope, cx.get_display_units());
        let output = GetQuantitiesOutput {
            total: describe::list_amounts(&takeoff.get_total()),
            note: truncate_with_ellipsis(&takeoff.describe_scope(&cx.home), MAX_NOTE_CHARS),
            ..Default::default()
        };
        let rows = takeoff.lines.into_iter().map(|line| {
            let is_area = line.spec.material.get_measure_kind() == MeasureKind::Area;
            QuantityRow {
                material: line.spec.material,
                name: describe_material(&line.spec, cx.get_display_units()),
                surface: line.spec.surface.as_str().into(),
                rooms: scope
                    .room
                    .is_none()
                    .then(|| truncate_with_ellipsis(&line.format_rooms(&cx.home), MAX_ROOM_LIST_CHARS)),
                area_m2: is_area.then_some(line.net_amount),
                length_m: (!is_area).then_some(line.net_amount),
                litres: line.liters,
                quantity: line.pack_count,
                unit: format!("{}s", line.spec.material.get_pack_noun()),
                cost: line.cost.as_ref().map(Into::into),
                arithmetic: line.arithmetic,
            }
        });
        let mut pager = Pager::new(&output, self.cursor);
        Ok(GetQuantitiesOutput { lines: pager.take_rows(rows), next_page: pager.into_next_page(), ..output })
    }
}
