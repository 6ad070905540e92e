//! The invariants and limits of every stored home.

use std::{collections::BTreeSet, ops::RangeInclusive};

use alcove_scene::{
    FORMAT_VERSION, Home, Id, Item, Kind, MAX_RUN_MODULES, Mm, Opening, Point, TableName, WallKind,
    list_changed_records, round_to_mm,
};

use super::{graph::WallGraph, planarize::find_wall_contacts};

/// The stated limits of a home, all well above real use. Lengths are millimeters.
pub mod limits {
    use alcove_scene::Mm;

    pub const MAX_LEVELS: usize = 20;
    pub const MAX_WALLS: usize = 5000;
    pub const MAX_ROOMS: usize = 1000;
    pub const MAX_OPENINGS: usize = 3000;
    pub const MAX_ITEMS: usize = 5000;
    pub const MAX_VARIANTS: usize = 100;
    pub const MAX_VIEWS: usize = 100;
    pub const MAX_CART_LINES: usize = 1000;
    /// Characters in a name or an id.
    pub const MAX_NAME_LENGTH: usize = 200;
    /// From the origin, along either axis.
    pub const MAX_COORDINATE_MM: Mm = 2_000_000;
    pub const MAX_THICKNESS_MM: Mm = 3000;
    pub const MAX_HEIGHT_MM: Mm = 20_000;
    pub const MAX_ITEM_SIZE_MM: Mm = 50_000;
    pub const MAX_OUTLINE_POINTS: usize = 500;
    pub const MAX_ANNOTATIONS: usize = 200;
    pub const MIN_TILE_MM: Mm = 20;
    pub const MAX_TILE_MM: Mm = 3200;
    pub const MAX_JOINT_MM: Mm = 30;
    pub const MIN_OPENING_WIDTH_MM: Mm = 100;
}

type ValidationResult = Result<(), String>;

macro_rules! ensure {
    ($holds:expr, $($message:tt)+) => {
        if !$holds {
            return Err(format!($($message)+));
        }
    };
}

/// The first broken invariant or limit, as a sentence.
pub fn validate_home(home: &Home) -> ValidationResult {
    let mut empty = Home::new("");
    empty.levels = Default::default();
    validate_changes(&empty, home)
}

/// As [`validate_home`], for a `home` that was edited from the valid home `before`. It skips what the edit cannot have
/// broken.
pub fn validate_changes(before: &Home, home: &Home) -> ValidationResult {
    ensure!(home.alcove == FORMAT_VERSION, "This home is in format {}, which this Alcove cannot read.", home.alcove);
    ensure!(!home.levels.is_empty(), "A home needs at least one level.");
    for (count, max, subject) in [
        (home.levels.len(), limits::MAX_LEVELS, "levels"),
        (home.walls.len(), limits::MAX_WALLS, "walls"),
        (home.corners.len(), limits::MAX_WALLS * 2, "corners"),
        (home.rooms.len(), limits::MAX_ROOMS, "rooms"),
        (home.openings.len(), limits::MAX_OPENINGS, "doors and windows"),
        (home.items.len(), limits::MAX_ITEMS, "pieces"),
        (home.variants.len(), limits::MAX_VARIANTS, "saved layouts"),
        (home.views.len(), limits::MAX_VIEWS, "saved views"),
        (home.settings.annotations.len(), limits::MAX_ANNOTATIONS, "notes and dimensions"),
        (home.cart.len(), limits::MAX_CART_LINES, "lines in its cart"),
    ] {
        ensure!(count <= max, "A home can have {max} {subject}, and this one would have {count}.");
    }
    let changes = list_changed_records(before, home);
    for (table, id) in &changes {
        if !matches!(table, TableName::Settings | TableName::Dismissed) {
            validate_id(home, id)?;
        }
    }
    let has_new_structure = changes.iter().any(|(table, _)| table.is_structure());
    validate_settings(home)?;
    if has_new_structure {
        validate_ranges(home)?;
        validate_walls(home)?;
        validate_rooms(home)?;
    }
    if has_new_structure || before.settings != home.settings {
        validate_finishes(home)?;
    }
    let iter_changed_ids = |name| changes.iter().filter(move |(table, _)| *table == name).map(|(_, id)| id);
    iter_changed_ids(TableName::Items)
        .filter_map(|id| home.items.get(id))
        .try_for_each(|it| validate_item(home, it))?;
    let has_new_support = |id: &Id| match (before.items.get(id), home.items.get(id)) {
        (Some(old), Some(new)) => (&old.level, &old.host) != (&new.level, &new.host),
        _ => true,
    };
    if has_new_structure || iter_changed_ids(TableName::Items).any(has_new_support) {
        home.items.iter().try_for_each(|(id, item)| validate_host(home, id, item))?;
    }
    home.views.values().try_for_each(|view| validate_name(&view.name, "view"))?;
    for variant in iter_changed_ids(TableName::Variants).filter_map(|id| home.variants.get(id)) {
        validate_name(&variant.name, "layout")?;
        ensure!(variant.items.len() <= limits::MAX_ITEMS, "A saved layout can have {} pieces.", limits::MAX_ITEMS);
        variant.items.values().try_for_each(|item| validate_item(home, item))?;
    }
    if has_new_structure || !before.has_same_site(home) {
        crate::site::validate_site(home)?;
    }
    Ok(())
}

/// As [`validate_home`], and also for the buildings of its saved layouts. Edits copy those from a valid home, so only a
/// home from a file needs this.
pub fn validate_home_file(home: &Home) -> ValidationResult {
    validate_home(home)?;
    let mut buildings = home.variants.values().filter(|variant| variant.building.is_some());
    let (variants, site) = Default::default();
    let home = Home { variants, site, ..home.clone() };
    buildings.try_for_each(|variant| validate_home(&home.with_variant(variant)))
}

fn validate_id(home: &Home, id: &Id) -> ValidationResult {
    let table_count = home.iter_tables_with_id(id).filter(|table| *table != TableName::Dismissed).count();
    ensure!(table_count == 0 || (1..=limits::MAX_NAME_LENGTH).contains(&id.len()), "An id is empty or too long.");
    ensure!(table_count <= 1, "Two records share the id {id}.");
    Ok(())
}

fn validate_finishes(home: &Home) -> ValidationResult {
    let faces = home.walls.values().flat_map(|wall| wall.finishes).flatten().map(|finish| finish.covering);
    let coverings = home.rooms.values().map(|room| room.finishes.covering).chain(faces).flatten();
    let mut tiles: Vec<_> = home.rooms.values().filter_map(|room| room.finishes.floor_tiles).collect();
    for covering in coverings {
        validate_length(home, covering.height.unwrap_or(10), 10..=limits::MAX_HEIGHT_MM, "A covering's height")?;
        validate_length(home, covering.repeat, 0..=limits::MAX_TILE_MM, "A wallpaper's repeat")?;
        tiles.extend(covering.tiles);
    }
    for tile in tiles {
        validate_length(home, tile.width, limits::MIN_TILE_MM..=limits::MAX_TILE_MM, "A tile's width")?;
        validate_length(home, tile.height, limits::MIN_TILE_MM..=limits::MAX_TILE_MM, "A tile's height")?;
        validate_length(home, tile.joint, 0..=limits::MAX_JOINT_MM, "A tile's joint")?;
    }
    ensure!(home.settings.rates.iter().all(|rate| rate.is_valid()), "A rate is outside its range.");
    for annotation in &home.settings.annotations {
        validate_position(home, annotation.at)?;
        annotation.to.map_or_else(|| validate_name(&annotation.text, "note"), |to| validate_position(home, to))?;
    }
    Ok(())
}

fn validate_name(text: &str, record_kind: &str) -> ValidationResult {
    ensure!(!text.trim().is_empty(), "A {record_kind} needs a name.");
    ensure!(
        text.chars().count() <= limits::MAX_NAME_LENGTH,
        "A {record_kind}'s name can have {} characters.",
        limits::MAX_NAME_LENGTH
    );
    Ok(())
}

fn validate_length(home: &Home, length: Mm, range: RangeInclusive<Mm>, subject: &str) -> ValidationResult {
    let format_length = |length: Mm| home.settings.units.format_length(length);
    let (min, max) = (*range.start(), *range.end());
    ensure!(
        range.contains(&length),
        "{subject} must be from {} to {}, not {}.",
        format_length(min),
        format_length(max),
        format_length(length)
    );
    Ok(())
}

fn validate_position(home: &Home, Point(x, y): Point) -> ValidationResult {
    [x, y].into_iter().try_for_each(|coordinate| {
        validate_length(home, coordinate, -limits::MAX_COORDINATE_MM..=limits::MAX_COORDINATE_MM, "A position")
    })
}

fn validate_settings(home: &Home) -> ValidationResult {
    let settings = &home.settings;
    validate_name(&settings.name, "home")?;
    ensure!((-360.0..=360.0).contains(&settings.north), "North must be an angle from 0 to 360 degrees.");
    ensure!((-90.0..=90.0).contains(&settings.latitude), "The latitude must be from -90 to 90 degrees.");
    for level in home.levels.values() {
        validate_name(&level.name, "level")?;
        validate_length(home, level.height, 500..=limits::MAX_HEIGHT_MM, "A level's height")?;
        validate_length(
            home,
            level.elevation,
            -limits::MAX_COORDINATE_MM..=limits::MAX_COORDINATE_MM,
            "A level's elevation",
        )?;
        if let Some(underlay) = &level.underlay {
            validate_position(home, underlay.origin)?;
            validate_length(home, underlay.width, 1..=limits::MAX_COORDINATE_MM, "A picture's width")?;
            validate_length(home, underlay.depth, 1..=limits::MAX_COORDINATE_MM, "A picture's depth")?;
        }
    }
    Ok(())
}

/// Checks the ranges within which the wall graph's arithmetic cannot overflow.
pub(super) fn validate_ranges(home: &Home) -> ValidationResult {
    home.corners.values().try_for_each(|corner| validate_position(home, corner.at))?;
    for wall in home.walls.values() {
        validate_length(home, wall.left, 0..=limits::MAX_THICKNESS_MM, "A wall's thickness")?;
        validate_length(home, wall.right, 0..=limits::MAX_THICKNESS_MM, "A wall's thickness")?;
        let range = if wall.kind == WallKind::Divider { 0..=0 } else { 1..=limits::MAX_THICKNESS_MM };
        validate_length(home, wall.get_thickness(), range, "A wall's thickness")?;
        wall.height
            .map_or(Ok(()), |height| validate_length(home, height, 10..=limits::MAX_HEIGHT_MM, "A wall's height"))?;
    }
    for opening in home.openings.values() {
        validate_length(
            home,
            opening.offset,
            -limits::MAX_COORDINATE_MM..=limits::MAX_COORDINATE_MM,
            "An opening's position",
        )?;
        validate_length(
            home,
            opening.width,
            limits::MIN_OPENING_WIDTH_MM..=limits::MAX_ITEM_SIZE_MM,
            "An opening's width",
        )?;
        validate_length(home, opening.sill, 0..=limits::MAX_HEIGHT_MM, "A sill's height")?;
        validate_length(home, opening.top, opening.sill + 1..=limits::MAX_HEIGHT_MM, "An opening's top")?;
    }
    Ok(())
}

fn validate_walls(home: &Home) -> ValidationResult {
    let (mut walls, mut openings) = (0, 0);
    for level in home.levels.iter_ids() {
        let graph = WallGraph::from_level(home, level);
        walls += graph.edges.len();
        ensure!(find_wall_contacts(&graph).is_empty(), "Two walls cross without a corner between them.");
        let ends = graph.edges.iter().map(|edge| edge.line.map(Point::from));
        let lines: BTreeSet<_> = ends.map(|[start, end]| (start.min(end), start.max(end))).collect();
        ensure!(lines.len() == graph.edges.len(), "Two walls lie in the same place.");

        let mut wall_openings: Vec<Vec<&Opening>> = vec![Vec::new(); graph.edges.len()];
        for opening in home.openings.values() {
            let Some(half_edge) = graph.find_half_edge(&opening.wall) else { continue };
            let edge = graph.get_edge(half_edge);
            ensure!(edge.wall.kind != WallKind::Divider, "A divider cannot hold a door or a window.");
            let fits = opening.offset >= 0
                && opening.offset + opening.width <= round_to_mm(edge.line[0].distance(edge.line[1]));
            ensure!(
                fits,
                "An opening {} wide would not fit in its wall.",
                home.settings.units.format_length(opening.width)
            );
            let clear = wall_openings[half_edge / 2].iter().all(|other| !has_opening_overlap(opening, other));
            ensure!(clear, "Two openings would overlap in one wall.");
            wall_openings[half_edge / 2].push(opening);
            openings += 1;
        }
    }
    ensure!(walls == home.walls.len(), "A wall has no length, or lacks two corners on one level.");
    ensure!(openings == home.openings.len(), "A door or window has no wall.");
    ensure!(home.corners.values().all(|corner| home.levels.contains(&corner.level)), "A corner is on no level.");
    Ok(())
}

pub(super) fn has_opening_overlap(one: &Opening, two: &Opening) -> bool {
    one.offset < two.offset + two.width && two.offset < one.offset + one.width
}

fn validate_rooms(home: &Home) -> ValidationResult {
    for room in home.rooms.values() {
        validate_name(&room.name, "room")?;
        ensure!(home.levels.contains(&room.level), "{} is on no level.", room.name);
        validate_position(home, room.seed)?;
        room.ceiling.map_or(Ok(()), |height| {
            validate_length(home, height, 500..=limits::MAX_HEIGHT_MM, "A ceiling's height")
        })?;
        validate_length(home, room.skirting, 0..=200, "A skirting's depth")?;
        ensure!(room.slopes.len() <= 16, "A ceiling can have 16 slopes.");
        for slope in &room.slopes {
            ensure!(home.walls.contains(&slope.wall), "The ceiling of {} slopes down to a missing wall.", room.name);
            validate_length(home, slope.knee, 0..=limits::MAX_HEIGHT_MM, "A slope's lowest height")?;
            validate_length(home, slope.run, 1..=limits::MAX_ITEM_SIZE_MM, "A slope's depth")?;
        }
    }
    Ok(())
}

fn validate_item(home: &Home, item: &Item) -> ValidationResult {
    validate_name(&item.name, "piece")?;
    validate_position(home, item.at)?;
    ensure!((-360.0..=360.0).contains(&item.angle), "{} must be turned by 0 to 360 degrees.", item.name);
    validate_length(home, item.size.width, 1..=limits::MAX_ITEM_SIZE_MM, "A piece's width")?;
    validate_length(home, item.size.depth, 1..=limits::MAX_ITEM_SIZE_MM, "A piece's depth")?;
    validate_length(home, item.size.height, 1..=limits::MAX_HEIGHT_MM, "A piece's height")?;
    validate_length(home, item.bottom, 0..=limits::MAX_HEIGHT_MM, "A piece's height above the floor")?;
    if let Some(run) = &item.shape.kitchen {
        ensure!(item.kind == Kind::Kitchen, "{} has kitchen modules, but is not of kind `kitchen`.", item.name);
        ensure!(run.modules.len() <= MAX_RUN_MODULES, "A kitchen run can have {MAX_RUN_MODULES} modules.");
        for module in &run.modules {
            validate_length(home, module.width, 1..=limits::MAX_ITEM_SIZE_MM, "A kitchen module's width")?;
        }
        validate_length(home, run.overhang, 0..=item.size.depth - 1, "A worktop's overhang")?;
    }
    let outline = &item.shape.outline;
    ensure!(
        outline.len() <= limits::MAX_OUTLINE_POINTS,
        "A piece's outline can have {} points.",
        limits::MAX_OUTLINE_POINTS
    );
    let mut coordinates = outline.iter().flat_map(|point| [point.0, point.1]);
    coordinates.try_for_each(|coordinate| {
        validate_length(home, coordinate, -limits::MAX_ITEM_SIZE_MM..=limits::MAX_ITEM_SIZE_MM, "A point of an outline")
    })
}

fn validate_host(home: &Home, id: &Id, item: &Item) -> ValidationResult {
    const MAX_HOST_DEPTH: usize = 16;
    ensure!(home.levels.contains(&item.level), "{} is on no level.", item.name);
    let Some(host) = &item.host else { return Ok(()) };
    ensure!(home.items.contains(host) || home.walls.contains(host), "{} rests on something that is gone.", item.name);
    let mut stack = std::iter::successors(Some(id), |id| home.items.get(id)?.host.as_ref());
    ensure!(stack.nth(MAX_HOST_DEPTH).is_none(), "{} would rest on itself.", item.name);
    Ok(())
}
