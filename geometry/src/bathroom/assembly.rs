//! Applies a search result to a copy of the home.

use alcove_scene::{Home, Id, Item, Kind};

use super::{
    RoomInventory, explain,
    items::{WallHanger, to_item},
    requirements::BathroomRequirements,
    search::PartialLayout,
    site::BathroomSite,
    specs::DOUBLE_BASIN_WIDTH_MM,
};
use crate::{
    Layout, PlacedItem,
    fitted::{ConflictBaseline, FittedLayout, displace_furniture},
    labels::{capitalize_first, format_definite_name},
};

struct LayoutAssembler<'a> {
    home: Home,
    layout: Layout,
    /// The replanned items that no new item has taken the place of.
    unused: Vec<&'a PlacedItem>,
    supplied: Vec<Id>,
}

impl LayoutAssembler<'_> {
    /// Adds `item`. It takes the id and the colors of a replanned item of its kind, so that it is a change of that item.
    fn add_item(&mut self, mut item: Item) {
        let index = self.unused.iter().position(|placed| placed.item.kind == item.kind);
        let previous = index.map(|index| self.unused.remove(index));
        let is_moved = previous.is_some_and(|PlacedItem { item, .. }| {
            item.kind == Kind::Washer || item.kind == Kind::Mirror && (item.owned || item.product.is_some())
        });
        let id = match previous {
            Some(PlacedItem { id, item: previous, .. }) => {
                (item.colorway, item.placed_by) = (previous.colorway.clone(), previous.placed_by.clone());
                if is_moved {
                    item = Item {
                        at: item.at,
                        angle: item.angle,
                        bottom: item.bottom,
                        host: item.host,
                        ..previous.clone()
                    };
                }
                self.home.items.insert(id.clone(), item.clone());
                id.clone()
            }
            None => self.home.add_item(item.clone()),
        };
        self.supplied.extend((!is_moved).then(|| id.clone()));
        self.layout.insert_item(id, item);
    }

    fn find_item(&self, room: &str, kind: Kind) -> Option<Item> {
        self.layout.iter_items_in_room(room).find(|placed| placed.item.kind == kind).map(|placed| placed.item.clone())
    }
}

/// The layout for the search result `planned`, without a title.
pub(super) fn assemble_layout(
    home: &Home,
    site: &BathroomSite,
    inventory: &RoomInventory,
    requirements: &BathroomRequirements,
    planned: &PartialLayout,
) -> FittedLayout {
    let (room, unused) = (&site.room.id, inventory.replanned.clone());
    let mut assembler =
        LayoutAssembler { home: home.clone(), layout: site.layout.clone(), unused, supplied: Vec::new() };
    let needs_shower = !planned.has_kind(Kind::Shower) && assembler.find_item(room, Kind::Shower).is_none();
    planned.poses.iter().for_each(|pose| assembler.add_item(to_item(site, pose, needs_shower)));
    for pose in planned.poses.iter().filter(|_| requirements.has_grab_rails) {
        let rails = WallHanger { site, layout: &assembler.layout }.list_grab_rails(pose);
        rails.into_iter().for_each(|rail| assembler.add_item(rail));
    }
    if let Some(basin) = assembler.find_item(room, Kind::Sink) {
        let existing = assembler.unused.iter().map(|placed| &placed.item).find(|item| item.kind == Kind::Mirror);
        let mirror = WallHanger { site, layout: &assembler.layout }.hang_mirror(&basin, existing);
        if let Some(mirror) = mirror.filter(|_| requirements.has_mirror || existing.is_some()) {
            assembler.add_item(mirror);
        }
    }
    // A seated person cannot reach a cabinet above the toilet.
    let needs_wall_cabinet = requirements.has_kind(Kind::BathroomCabinet)
        && !planned.has_kind(Kind::BathroomCabinet)
        && site.profile.turning.is_none();
    if let Some(toilet) = planned.poses.iter().find(|pose| pose.get_kind() == Kind::Toilet && needs_wall_cabinet) {
        let cabinet = WallHanger { site, layout: &assembler.layout }.hang_wall_cabinet(toilet);
        cabinet.into_iter().for_each(|cabinet| assembler.add_item(cabinet));
    }

    let LayoutAssembler { mut home, mut layout, unused, supplied } = assembler;
    let (mut furniture, removed): (Vec<_>, Vec<_>) =
        unused.into_iter().partition(|placed| !placed.item.kind.is_fixture());
    furniture.extend(&inventory.furniture);
    let mut notes = explain::list_omissions(site, requirements, planned, &layout);
    // Whatever stood on a fixture is not carried to its replacement.
    let is_on_fixture = |placed: &&PlacedItem| {
        inventory.replanned.iter().any(|host| inventory.original.is_attached_to(placed, &host.id))
    };
    for placed in removed.into_iter().chain(inventory.original.iter_items().filter(is_on_fixture)) {
        home.items.remove(&placed.id);
        let successor = layout.iter_items_in_room(room).find(|other| other.item.kind == placed.item.kind);
        let name = format_definite_name(&placed.item.name);
        notes.push(match successor.map(|successor| &successor.item) {
            Some(basin) if basin.kind == Kind::Sink && basin.size.width >= DOUBLE_BASIN_WIDTH_MM => {
                "One double basin takes the place of two.".into()
            }
            Some(_) => capitalize_first(&format!("{} is taken out.", name.replacen("the ", "the other ", 1))),
            None => capitalize_first(&format!("{name} is taken out.")),
        });
    }
    if !furniture.is_empty() {
        let baseline = ConflictBaseline::new(&layout, room, |_| true);
        notes.extend(
            displace_furniture(&mut home, &mut layout, inventory.original, site.room, &furniture, &baseline).notes,
        );
    }
    let reasons = explain::list_reasons(site, planned, &layout);
    FittedLayout { title: String::new(), home, supplied, reasons, notes }
}
