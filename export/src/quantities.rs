//! Writes the quantities as a spreadsheet: by room, then for the whole home, then for the works since the baseline.

use alcove_geometry::{
    Plan,
    renovation::{Baseline, Takeoff, TakeoffScope, estimate_renovation, measure_surfaces},
};
use alcove_scene::{
    Home, Money, RateItem,
    quantities::{MeasureKind, QuantityLine, compute_quantities, format_number},
};
use alcove_shapes::palette::finishes::describe_material;

use super::{ExportError, ExportScope, shopping_list::escape_formula};

const HEADING: [&str; 11] =
    ["List", "Room", "Item", "Description", "Amount", "Unit", "Buy", "Pack", "Cost", "Currency", "Arithmetic"];

/// `home` and `plan` are the whole home, from which `scope` was filtered.
pub fn write_quantities(scope: &ExportScope, home: &Home, plan: &Plan) -> Result<Vec<u8>, ExportError> {
    let (settings, units) = (&home.settings, home.settings.units);
    let get_room_name = |id: &str| home.rooms.get(id).map_or("", |room| room.name.as_str());
    let format_amount = |measure: MeasureKind, amount: f64| {
        [format_number(amount * measure.get_factor(units)), measure.get_suffix(units).trim().into()]
    };
    let format_cost =
        |cost: Option<Money>| cost.map(|cost| [cost.format_amount(), cost.currency.to_string()]).unwrap_or_default();
    let to_row = |list: &str, room: &str, line: QuantityLine| {
        let item = line.spec.material;
        let names = [list.into(), room.into(), item.get_label().into(), describe_material(&line.spec, units)];
        let packs = [line.pack_count.to_string(), item.get_pack_noun().into()];
        [
            &names[..],
            &format_amount(item.get_measure_kind(), line.net_amount),
            &packs,
            &format_cost(line.cost),
            &[line.arithmetic],
        ]
        .concat()
    };

    let (surfaces, mut rows) = (measure_surfaces(home, plan, None), Vec::new());
    for room in scope.list_rooms_by_name() {
        let own: Vec<_> = surfaces.iter().filter(|surface| surface.room == room.id).cloned().collect();
        rows.extend(
            compute_quantities(&own, settings, units)
                .into_iter()
                .map(|line| to_row("By room", get_room_name(&room.id), line)),
        );
    }
    if scope.is_whole_home {
        let to_note = |list: &str, note: String| {
            let mut row = vec![list.into(), String::new(), "Note".into(), note];
            row.resize(HEADING.len(), String::new());
            row
        };
        let to_shared_row = |list: &str, line: QuantityLine| to_row(list, &line.format_rooms(home), line);
        let baseline = Baseline::from_home(home);
        let every_surface = TakeoffScope { changes_only: Some(false), ..Default::default() };
        let takeoff = Takeoff::new(home, plan, baseline.as_ref(), every_surface, units);
        let note = to_note("Whole home", takeoff.describe_scope(home));
        rows.extend(takeoff.lines.into_iter().map(|line| to_shared_row("Whole home", line)).chain([note]));
        let estimate = baseline.map(|baseline| estimate_renovation(home, plan, &baseline, units)).unwrap_or_default();
        let note = estimate.describe_exclusions().map(|note| to_note("Works", note));
        rows.extend(estimate.materials.into_iter().map(|line| to_shared_row("Works", line)));
        rows.extend(estimate.fittings.iter().map(|line| {
            let (part, room) = (&line.part, line.room.as_deref().map_or("", get_room_name));
            let names = ["Works", room, RateItem::Fittings.get_label(), &part.name, "", ""].map(String::from);
            let packs = [part.quantity.to_string(), String::new()];
            [&names[..], &packs, &format_cost(Some(part.get_cost())), &[line.format_arithmetic()]].concat()
        }));
        rows.extend(estimate.works.into_iter().map(|task| {
            let (work, room) = (&task.work, task.work.room.as_deref().map_or("", get_room_name));
            let names = ["Works", room, work.item.get_label(), &work.description].map(String::from);
            let amount = format_amount(work.item.get_measure_kind(), work.amount);
            [&names[..], &amount, &[String::new(), String::new()], &format_cost(task.cost), &[task.arithmetic]].concat()
        }));
        rows.extend(note);
    }
    // Without the byte-order mark, Excel misreads accents.
    let mut table = csv::Writer::from_writer("\u{feff}".as_bytes().to_vec());
    table.write_record(HEADING).map_err(ExportError::from_write_error)?;
    for row in rows {
        table.write_record(row.iter().map(|cell| escape_formula(cell))).map_err(ExportError::from_write_error)?;
    }
    table.into_inner().map_err(ExportError::from_write_error)
}
