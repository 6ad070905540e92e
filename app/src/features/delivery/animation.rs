//! Plays the delivery route as a moving ghost of the item, and draws the route on the plan.

use std::sync::Arc;

use alcove_geometry::delivery::{CarryOrientation, DeliveryVerdict, PackingMode, PathFrame};
use alcove_protocol::tools::delivery::CheckDeliveryOutput;
use alcove_render::{HighlightKind, PreviewItem};
use alcove_scene::{Item, Kind, Mm, Size};
use glam::DVec2;
use leptos::prelude::*;

use crate::{
    context::use_feature_state,
    state::{DisplayLayer, use_display, use_document, use_editor},
    viewport::{OverlayMark, marks_layer, use_viewport},
};

/// Path frames per second. A long path plays faster, to end within `MAX_DURATION_SECONDS`.
const MIN_FRAME_RATE: f64 = 22.0;
const MAX_DURATION_SECONDS: f64 = 9.0;
/// An item whose width differs from a frame's length by more than this is carried sideways.
const LENGTH_TOLERANCE_MM: Mm = 5;
/// The number of frames in the moving average that smooths the drawn route.
const SMOOTHING_WINDOW: usize = 4;
const LAYER_NAME: &str = "delivery";

#[derive(Clone)]
pub struct DeliveryAnimation {
    path: Arc<[PathFrame]>,
    /// The item, if it is carried upright and assembled. Otherwise the ghost is its bounding box.
    upright_item: Option<Item>,
    /// The position and the label of the narrowest point.
    bottleneck: Option<(DVec2, String)>,
    label_class: &'static str,
    /// Unix time in milliseconds. It also identifies one playback.
    start_time_ms: f64,
}

/// The animation whose route is shown.
pub fn use_delivery_animation() -> RwSignal<Option<DeliveryAnimation>> {
    use_feature_state(RwSignal::default)
}

impl DeliveryAnimation {
    /// `None` if `output` has neither a path nor a bottleneck position.
    pub fn new(item: &Item, output: CheckDeliveryOutput) -> Option<Self> {
        let (path, units): (Arc<[_]>, _) =
            (output.path.unwrap_or_default().into(), use_document().units.get_untracked());
        let label = match output.spare_cm.map(|spare| spare.to_mm()) {
            Some(spare_mm) if spare_mm >= 0.0 => format!("{} to spare", units.format_length(spare_mm)),
            Some(spare_mm) => format!("{} too large", units.format_length(-spare_mm)),
            None => "It sticks here".into(),
        };
        let label_class = match output.verdict {
            DeliveryVerdict::Fits => "good",
            DeliveryVerdict::Tight | DeliveryVerdict::Unknown => "warning",
            DeliveryVerdict::NoRoute => "error",
        };
        let is_upright = output.carried == Some(CarryOrientation::Upright) && output.packing == PackingMode::Whole;
        let (upright_item, bottleneck) =
            (is_upright.then(|| item.clone()), output.limit.at.map(|position| (position.into(), label)));
        let has_content = bottleneck.is_some() || !path.is_empty();
        has_content.then_some(Self { path, upright_item, bottleneck, label_class, start_time_ms: 0.0 })
    }

    pub fn has_path(&self) -> bool {
        !self.path.is_empty()
    }

    pub fn play(&self) {
        let start_time_ms = js_sys::Date::now();
        use_delivery_animation().set(Some(Self { start_time_ms, ..self.clone() }));
        use_viewport().frame_level();
        draw_next_frame(start_time_ms);
    }

    /// The ghost at a fractional index into `path`, or `None` past the last frame.
    fn interpolate_ghost(&self, frame_index: f64) -> Option<Item> {
        let (from, to) = (self.path.get(frame_index as usize)?, self.path.get(frame_index as usize + 1)?);
        let fraction = if from.level == to.level { frame_index.fract() } else { 0.0 };
        // The shorter of the two rotations, from -180 to 180 degrees.
        let turn = (to.angle - from.angle + 540.0) % 360.0 - 180.0;
        let bounding_box = Item {
            size: Size::new(from.length, from.width, from.height),
            ..Item::new(Kind::Other, from.level.clone())
        };
        let item = self.upright_item.clone().filter(|item| item.size.height == from.height).unwrap_or(bounding_box);
        let angle_offset = if (item.size.width - from.length).abs() > LENGTH_TOLERANCE_MM { 90.0 } else { 0.0 };
        let (at, angle) =
            (from.at.to_vec2().lerp(to.at.to_vec2(), fraction).into(), from.angle + turn * fraction + angle_offset);
        Some(Item { level: from.level.clone(), at, angle, bottom: 0, host: None, ..item })
    }
}

/// Moves the ghost and requests the next frame, until the playback that began at `start_time_ms` ends or is replaced.
fn draw_next_frame(start_time_ms: f64) {
    let (editor, display) = (use_editor(), use_display());
    let animation = use_delivery_animation().try_get_untracked().flatten();
    if animation.as_ref().is_some_and(|animation| animation.start_time_ms != start_time_ms) {
        return;
    }
    let elapsed_seconds = (js_sys::Date::now() - start_time_ms) / 1000.0;
    let ghost = animation.and_then(|animation| {
        let frame_rate = MIN_FRAME_RATE.max(animation.path.len() as f64 / MAX_DURATION_SECONDS);
        animation.interpolate_ghost(elapsed_seconds * frame_rate)
    });
    let Some(item) = ghost else { return display.set_layer(LAYER_NAME, DisplayLayer::default()) };
    if editor.level.get_untracked() != item.level {
        // `show_level` would clear the selection, which ends the animation.
        editor.level.set(item.level.clone());
    }
    display.set_layer(
        LAYER_NAME,
        DisplayLayer { ghosts: vec![PreviewItem { item, tint: HighlightKind::Preview }], ..DisplayLayer::default() },
    );
    request_animation_frame(move || draw_next_frame(start_time_ms));
}

/// The route on the current level, and the label of its bottleneck.
pub fn delivery_route_overlay() -> AnyView {
    marks_layer(move || {
        let Some(animation) = use_delivery_animation().get() else { return Vec::new() };
        let level = use_editor().level.get();
        let points: Vec<DVec2> =
            animation.path.iter().filter(|frame| frame.level == level).map(|frame| frame.at.to_vec2()).collect();
        let smoothed =
            points.windows(SMOOTHING_WINDOW).map(|window| window.iter().sum::<DVec2>() / window.len() as f64);
        let label = animation
            .bottleneck
            .map(|(position, label)| OverlayMark::from_label(position, label, animation.label_class));
        [OverlayMark::from_polyline(smoothed.collect::<Vec<_>>(), "accent dashed way-in")]
            .into_iter()
            .chain(label)
            .collect()
    })
}
