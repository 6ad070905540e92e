//! The finishes of one surface of the current room, which a press in the view chooses.

use std::sync::Arc;

use alcove_geometry::{labels::capitalize_first, plan::RoomShape, primitives::polygon::find_closest_on_segment};
use alcove_protocol::tools::style::{SetFinishes, TileInput};
use alcove_scene::{
    Color, CoveringKind, Id, Material, OpeningKind, Room, SurfaceFinish, TileLayout, TilePattern, WallCovering,
    WallFinish, WallKind, WallpaperPattern, to_cm,
};
use alcove_shapes::palette::finishes::{FLOORS, PAINTS};
use glam::DVec2;
use leptos::prelude::*;

use super::{color_input, swatch_button};
use crate::{
    client::use_client,
    gestures::{PointerInput, PointerPhase, use_gestures},
    state::{DisplayLayer, LazyDialog, use_display, use_document, use_editor, use_ui},
    viewport::use_viewport,
    widgets::{
        Icon, ValueCallback, button, control_group, div_container, empty_view, from_wire_name, length_field,
        number_field, reactive_view, section, select_field, text_paragraph,
    },
};

/// A surface is one of these, or else the name of one of the room's runs.
const FLOOR_AND_WALLS: &str = "";
const CEILING: &str = "ceiling";
const WOODWORK: &str = "woodwork";
/// A press on the plan within this many pixels of a wall chooses it.
const WALL_TOLERANCE_PX: f64 = 12.0;
const HIGHLIGHT_LAYER: &str = "surface";

/// The room and the surface under a press, unless that is on an item.
fn pick_surface(pointer: &PointerInput) -> Option<(Id, String)> {
    let (viewport, plan, level) =
        (use_viewport(), use_document().plan.get_untracked(), use_editor().level.get_untracked());
    if pointer.hit.as_ref().is_some_and(|hit| use_document().home.read_untracked().items.contains(hit)) {
        return None;
    }
    let rooms = || plan.rooms.iter().filter(|room| room.level == level);
    let runs = || {
        rooms().flat_map(|room| room.runs.iter().filter(|run| run.kind == WallKind::Solid).map(move |run| (room, run)))
    };
    if viewport.is_plan_shown.get_untracked() {
        let at = pointer.position_mm;
        let distances =
            runs().map(|(room, run)| (find_closest_on_segment([run.start, run.end], at).distance(at), room, run));
        let near =
            distances.filter(|it| it.0 <= WALL_TOLERANCE_PX * pointer.mm_per_px).min_by(|a, b| a.0.total_cmp(&b.0));
        let wall = near.map(|(_, room, run)| (room.id.clone(), run.name.clone()));
        return wall.or_else(|| Some((plan.find_room_at(&level, at)?.id.clone(), FLOOR_AND_WALLS.into())));
    }
    let (hit, camera) = (viewport.view3d.pick_record(pointer.pixel)?, viewport.view3d.camera.get_untracked());
    let (eye, ray) = (camera.compute_eye_position().truncate(), camera.cast_ray(pointer.pixel));
    if plan.get_room(&hit).is_some() {
        return Some((hit, if ray.z > 0.0 { CEILING } else { FLOOR_AND_WALLS }.into()));
    }
    if let Some(door) = plan.get_opening(&hit).filter(|opening| opening.kind != OpeningKind::Window) {
        let near_side = usize::from(door.get_normal().dot(eye - door.get_center()) > 0.0);
        return Some((door.rooms[near_side].as_ref().or(door.rooms[1 - near_side].as_ref())?.clone(), WOODWORK.into()));
    }
    let faces_eye = |normal: DVec2, start: DVec2| normal.dot(eye - start) > 0.0;
    let sides = runs().filter(|(_, run)| run.matches_name(&hit));
    let (room, run) =
        sides.max_by_key(|(_, run)| (faces_eye(run.get_inward_normal(), run.start), run.get_length() as i64))?;
    Some((room.id.clone(), run.name.clone()))
}

/// Runs `set_finishes` on the current room, and on its run `wall` if that is not empty.
fn set_finishes(wall: &str, input: SetFinishes) {
    let room = use_editor().room.get_untracked().unwrap_or_default().to_string();
    use_client().run_tool(&SetFinishes {
        room,
        wall: Some(wall.into()).filter(|wall: &String| !wall.is_empty()),
        ..input
    });
}

fn paint_swatches(
    label: &'static str,
    custom_label: &'static str,
    color: Signal<Color>,
    on_select: ValueCallback<String>,
) -> AnyView {
    let mut swatches = Vec::from(PAINTS.map(|(name, paint)| {
        let (finish, on_select) = (SurfaceFinish { material: Material::Paint, color: paint }, on_select.clone());
        swatch_button(
            name,
            finish,
            None,
            Signal::derive(move || color.get() == paint),
            Arc::new(move || on_select(name.into())),
        )
    }));
    swatches.push(color_input(custom_label, color, on_select));
    div_container("section", vec![text_paragraph("muted", label), control_group("swatches", label, swatches)])
}

fn tile_fields(tiles: Signal<TileLayout>, on_change: ValueCallback<TileInput>) -> AnyView {
    let field = |label, get_length: fn(TileLayout) -> i32, to_input: fn(Option<f64>) -> TileInput| {
        let on_change = on_change.clone();
        length_field(label, Signal::derive(move || get_length(tiles.get()).into()), move |mm| {
            on_change(to_input(Some(to_cm(mm))))
        })
    };
    let mut fields = vec![
        field("Tile width", |it| it.width, |width_cm| TileInput { width_cm, ..Default::default() }),
        field("Tile height", |it| it.height, |height_cm| TileInput { height_cm, ..Default::default() }),
        field("Joint", |it| it.joint, |joint_cm| TileInput { joint_cm, ..Default::default() }),
    ];
    let patterns = TilePattern::ALL.map(|it| (it.as_str().into(), capitalize_first(it.as_str()))).into();
    fields.push(select_field(
        "Pattern",
        patterns,
        Signal::derive(move || tiles.get().pattern.as_str().into()),
        move |name| on_change(TileInput { pattern: from_wire_name(&name), ..Default::default() }),
    ));
    div_container("fields two", fields)
}

fn floor_controls(room: Memo<Option<Room>>) -> AnyView {
    let floor = Signal::derive(move || room.read().as_ref().map(|room| room.floor));
    let mut swatches = Vec::from(FLOORS.map(|(name, finish)| {
        let lay = move || set_finishes("", SetFinishes { floor: Some(name.into()), ..Default::default() });
        swatch_button(name, finish, None, Signal::derive(move || floor.get() == Some(finish)), Arc::new(lay))
    }));
    let recolor = |color| set_finishes("", SetFinishes { floor_color: Some(color), ..Default::default() });
    let color = Signal::derive(move || floor.get().map(|floor| floor.color).unwrap_or_default());
    swatches.push(color_input("Another floor colour", color, Arc::new(recolor)));
    let degrees = Signal::derive(move || room.read().as_ref().map_or(0.0, |room| room.finishes.floor_direction.into()));
    let turn = |degrees| set_finishes("", SetFinishes { floor_direction_deg: Some(degrees), ..Default::default() });
    let is_tiled = Memo::new(move |_| floor.get().is_some_and(|floor| floor.material == Material::Tile));
    let tiles = Signal::derive(move || {
        room.read().as_ref().and_then(Room::get_floor_tiles).unwrap_or(TileLayout::FLOOR_DEFAULT)
    });
    let retile = |tiles| set_finishes("", SetFinishes { floor_tiles: Some(tiles), ..Default::default() });
    let parts = vec![
        text_paragraph("muted", "Floor"),
        control_group("swatches", "Floor", swatches),
        number_field("Laying direction", "°", degrees, turn),
        reactive_view(
            move || if is_tiled.get() { untrack(|| tile_fields(tiles, Arc::new(retile))) } else { empty_view() },
        ),
    ];
    div_container("section", parts)
}

fn woodwork_controls(room: Memo<Option<Room>>) -> AnyView {
    let derive_color =
        |get_color: fn(&Room) -> Color| Signal::derive(move || room.read().as_ref().map(get_color).unwrap_or_default());
    let paint_doors = |color| set_finishes("", SetFinishes { door_color: Some(color), ..Default::default() });
    let paint_skirting = |color| set_finishes("", SetFinishes { skirting_color: Some(color), ..Default::default() });
    let parts = vec![
        paint_swatches("Doors", "Another door colour", derive_color(Room::get_door_color), Arc::new(paint_doors)),
        paint_swatches(
            "Skirting",
            "Another skirting colour",
            derive_color(Room::get_skirting_color),
            Arc::new(paint_skirting),
        ),
    ];
    div_container("section", parts)
}

fn covering_controls(
    wall: StoredValue<String>,
    kind: CoveringKind,
    covering: Signal<Option<WallCovering>>,
    ceiling: f64,
) -> AnyView {
    let set = move |input| set_finishes(&wall.read_value(), input);
    let height = Signal::derive(move || covering.get().and_then(|it| it.height).map_or(ceiling, f64::from));
    let mut fields = vec![length_field("Up to", height, move |mm| {
        set(SetFinishes { covering_height_cm: Some(if mm >= ceiling { 0.0 } else { to_cm(mm) }), ..Default::default() })
    })];
    if kind == CoveringKind::Wallpaper {
        let repeat = Signal::derive(move || covering.get().map_or(0.0, |it| it.repeat.into()));
        fields.push(length_field("Pattern repeat", repeat, move |mm| {
            set(SetFinishes { repeat_cm: Some(to_cm(mm)), ..Default::default() })
        }));
        let patterns = WallpaperPattern::ALL.map(|it| (it.as_str().into(), capitalize_first(it.as_str()))).into();
        let pattern = Signal::derive(move || covering.get().map(|it| it.pattern).unwrap_or_default().as_str().into());
        let choose = move |name: String| set(SetFinishes { wallpaper: from_wire_name(&name), ..Default::default() });
        fields.insert(0, select_field("Pattern", patterns, pattern, choose));
    }
    let mut parts = vec![div_container("fields two", fields)];
    if kind == CoveringKind::Tiles {
        let tiles = Signal::derive(move || covering.get().and_then(|it| it.tiles).unwrap_or(TileLayout::WALL_DEFAULT));
        parts.push(tile_fields(
            tiles,
            Arc::new(move |tiles| set(SetFinishes { wall_tiles: Some(tiles), ..Default::default() })),
        ));
    }
    let color = Signal::derive(move || covering.get().map(|it| it.color).unwrap_or_default());
    let recolor = move |color| set(SetFinishes { covering_color: Some(color), ..Default::default() });
    let color_label = ["Lower paint", "Wallpaper colour", "Panelling colour", "Tile colour"][kind as usize];
    parts.push(paint_swatches(color_label, "Another colour for it", color, Arc::new(recolor)));
    div_container("section", parts)
}

fn get_wall_finish(shape: &RoomShape, wall: &str) -> Option<WallFinish> {
    let (home, plan) = (use_document().home.get(), use_document().plan.get());
    match shape.runs.iter().find(|run| run.name == wall) {
        Some(run) => plan.list_run_faces(run).first()?.get_finish(&home, shape),
        None => Some(home.rooms.get(&shape.id)?.get_wall_finish()),
    }
}

fn wall_controls(wall: String, shape: Memo<Option<RoomShape>>) -> AnyView {
    const LOWER_PAINT_HEIGHT_CM: f64 = 100.0;
    let wall = StoredValue::new(wall);
    let finish = Memo::new(move |_| get_wall_finish(shape.read().as_ref()?, &wall.read_value()));
    let covering = Signal::derive(move || finish.get()?.covering);
    let kind = Memo::new(move |_| covering.get().map(|covering| covering.kind));
    let set = move |input| set_finishes(&wall.read_value(), input);
    let color = Signal::derive(move || finish.get().map(|finish| finish.paint).unwrap_or_default());
    let repaint = move |color| set(SetFinishes { wall_color: Some(color), ..Default::default() });
    let labels = ["", "paint", "wallpaper", "panelling", "tiles"].into_iter().zip([
        "Nothing",
        "A second paint",
        "Wallpaper",
        "Panelling",
        "Tiles",
    ]);
    let chosen = Signal::derive(move || kind.get().map_or("", CoveringKind::as_str).into());
    let choice = select_field(
        "Covered with",
        labels.map(|(name, label)| (name.into(), label.into())).collect(),
        chosen,
        move |name| {
            let covering_height_cm = (name == "paint").then_some(LOWER_PAINT_HEIGHT_CM);
            set(SetFinishes {
                covering: from_wire_name(&name).or(Some(CoveringKind::Paint)),
                covering_height_cm,
                ..Default::default()
            })
        },
    );
    let details = reactive_view(move || {
        let ceiling = shape.read_untracked().as_ref().map_or(0.0, |shape| shape.ceiling.into());
        kind.get().map_or_else(empty_view, |kind| untrack(|| covering_controls(wall, kind, covering, ceiling)))
    });
    let label = if wall.read_value().is_empty() { "Walls" } else { "Paint" };
    // A covering that reaches the ceiling leaves no paint to see.
    let has_paint = Memo::new(move |_| covering.get().is_none_or(|covering| covering.height.is_some()));
    let paint = reactive_view(move || match has_paint.get() {
        true => untrack(|| paint_swatches(label, "Another wall colour", color, Arc::new(repaint))),
        false => empty_view(),
    });
    div_container("section", vec![paint, choice, details])
}

pub(super) fn surfaces_section() -> AnyView {
    let (document, editor, display) = (use_document(), use_editor(), use_display());
    let room = Memo::new(move |_| document.home.read().rooms.get(&editor.room.get()?).cloned());
    let shape = Memo::new(move |_| document.plan.read().get_room(&editor.room.get()?).cloned());
    let picked = RwSignal::new((Id::default(), String::new()));
    let options = Memo::new(move |_| {
        let mut options = vec![
            (FLOOR_AND_WALLS.to_owned(), "Floor and all walls".to_owned()),
            (CEILING.into(), "Ceiling".into()),
            (WOODWORK.into(), "Doors and skirting".into()),
        ];
        let shape = shape.read();
        let runs = shape.iter().flat_map(|shape| &shape.runs).filter(|run| run.kind == WallKind::Solid);
        options.extend(runs.map(|run| {
            (
                run.name.clone(),
                format!(
                    "{} wall, {}",
                    capitalize_first(run.compass.as_str()),
                    document.format_length(run.get_length())
                ),
            )
        }));
        options
    });
    let surface = Memo::new(move |_| {
        let (room, name) = picked.get();
        if Some(room) == editor.room.get() && options.read().iter().any(|option| option.0 == name) {
            name
        } else {
            String::new()
        }
    });
    use_gestures().register_pointer_tool(move |pointer| {
        let Some((room, name)) = (pointer.phase == PointerPhase::Click).then(|| pick_surface(pointer)).flatten() else {
            return false;
        };
        editor.select(vec![room.clone()]);
        picked.set((room, name));
        scroll_to_controls();
        true
    });
    Effect::new(move || {
        let (shape, surface) = (shape.read(), surface.read());
        let walls =
            shape.iter().flat_map(|shape| &shape.runs).filter(|run| run.name == *surface).flat_map(|run| &run.walls);
        let highlights = walls.map(|wall| (wall.clone(), alcove_render::HighlightKind::Hover)).collect();
        display.set_layer(HIGHLIGHT_LAYER, DisplayLayer { highlights, ..Default::default() });
    });
    on_cleanup(move || display.set_layer(HIGHLIGHT_LAYER, DisplayLayer::default()));

    let name = Memo::new(move |_| room.read().as_ref().map(|room| room.name.clone()));
    reactive_view(move || {
        let Some(name) = name.get() else { return empty_view() };
        let choose = move |name| picked.set((editor.room.get_untracked().unwrap_or_default(), name));
        let choice = reactive_view(move || {
            select_field("Surface, or press one in the view", options.get(), surface.into(), choose)
        });
        let controls = reactive_view(move || {
            let surface = surface.get();
            untrack(|| match surface.as_str() {
                FLOOR_AND_WALLS => div_container("section", vec![floor_controls(room), wall_controls(surface, shape)]),
                CEILING => {
                    let color =
                        Signal::derive(move || room.read().as_ref().map(Room::get_ceiling_color).unwrap_or_default());
                    let repaint =
                        |color| set_finishes("", SetFinishes { ceiling_color: Some(color), ..Default::default() });
                    paint_swatches("Ceiling", "Another ceiling colour", color, Arc::new(repaint))
                }
                WOODWORK => woodwork_controls(room),
                _ => wall_controls(surface, shape),
            })
        });
        let quantities = button("small block", Some(Icon::Tag), "How much to buy", || {
            use_ui().open_lazy_dialog(LazyDialog::Quantities)
        });
        div_container("surfaces", vec![section(&name, vec![choice, controls, quantities])])
    })
}

/// The palettes come first in the tab, and may have pushed these controls out of sight.
fn scroll_to_controls() {
    let options = web_sys::ScrollIntoViewOptions::new();
    options.set_block(web_sys::ScrollLogicalPosition::Nearest);
    if let Ok(Some(controls)) = document().query_selector(".surfaces") {
        controls.scroll_into_view_with_scroll_into_view_options(&options);
    }
}
