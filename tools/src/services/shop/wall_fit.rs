//! Tests whether products fit in the free span of a wall.

use std::{cell::RefCell, collections::HashMap};

use alcove_catalog::{Product, ProductVariant};
use alcove_geometry::{
    layout::{
        Layout,
        spans::{choose_wall_run, find_free_spans, get_max_span_length},
    },
    plan::{RoomShape, WallRun},
};
use alcove_protocol::{Result, ToolError};
use alcove_scene::{CONTACT_TOLERANCE_MM, Item, Kind, Mm, Size, WallKind};

/// Depths and heights are first rounded to a multiple of this, so that most products share a cached span.
const SIZE_STEP_MM: Mm = 200;

pub struct WallFitTester<'a> {
    layout: Layout,
    room: &'a RoomShape,
    /// `None` means any wall of the room.
    wall: Option<&'a str>,
    /// The id of an item that counts as absent, or the empty string.
    ignored_id: &'a str,
    span_cache: RefCell<HashMap<(Kind, Mm, Mm), f64>>,
}

impl<'a> WallFitTester<'a> {
    pub fn new(layout: Layout, room: &'a RoomShape, wall: &'a str, ignored_id: &'a str) -> Result<Self> {
        let fit = Self {
            layout,
            room,
            wall: Some(wall).filter(|wall| !wall.trim().eq_ignore_ascii_case("any")),
            ignored_id,
            span_cache: RefCell::default(),
        };
        match fit.select_wall(&Item::new(Kind::Sideboard, room.level.clone())) {
            Some(_) => Ok(fit),
            None => {
                let candidates = room.runs.iter().map(|run| (run.name.as_str(), ""));
                Err(ToolError::not_found("wall of that room", wall, candidates).with_parameter("fits_wall"))
            }
        }
    }

    fn select_wall(&self, item: &Item) -> Option<&'a WallRun> {
        match self.wall {
            Some(wall) => choose_wall_run(&self.layout, self.room, wall, item, self.ignored_id),
            None => self
                .room
                .runs
                .iter()
                .filter(|run| run.kind == WallKind::Solid)
                .max_by_key(|run| self.measure_free_span(run, item) as i64),
        }
    }

    fn measure_free_span(&self, run: &WallRun, item: &Item) -> f64 {
        get_max_span_length(&find_free_spans(&self.layout, self.room, run, item, self.ignored_id))
    }

    /// The wall that `item` would be placed on, and its longest free span in mm for that item's depth and height.
    pub fn find_free_span(&self, item: &Item) -> Option<(&'a WallRun, f64)> {
        self.select_wall(item).map(|run| (run, self.measure_free_span(run, item)))
    }

    /// The free span minus the variant's width, in mm. It is negative if the variant is too wide.
    pub fn measure_spare_width(&self, product: &Product, variant: &ProductVariant) -> f64 {
        let item = product.to_item(variant, self.room.level.clone());
        self.find_free_span(&item).map_or(0.0, |(_, span)| span) - f64::from(item.size.width)
    }

    pub fn can_fit_variant(&self, product: &Product, variant: &ProductVariant) -> bool {
        let (kind, size) = (product.kind, variant.size.or_default_size(product.kind));
        let fits_when_rounded = |round: fn(Mm) -> Mm| {
            let (depth, height) = (round(size.depth), round(size.height));
            let measure = || {
                let probe = Item { size: Size::new(1, depth, height), ..Item::new(kind, self.room.level.clone()) };
                self.find_free_span(&probe).map_or(0.0, |(_, span)| span)
            };
            *self.span_cache.borrow_mut().entry((kind, depth, height)).or_insert_with(measure) + CONTACT_TOLERANCE_MM
                >= f64::from(size.width)
        };
        // For an item on the floor the span never grows with depth or height, so the rounded sizes bound the result.
        match kind.get_default_bottom() {
            0 if fits_when_rounded(|length| (length + SIZE_STEP_MM - 1) / SIZE_STEP_MM * SIZE_STEP_MM) => true,
            0 => {
                fits_when_rounded(|length| (length / SIZE_STEP_MM * SIZE_STEP_MM).max(1))
                    && fits_when_rounded(|length| length)
            }
            _ => self.measure_spare_width(product, variant) >= -CONTACT_TOLERANCE_MM,
        }
    }
}
