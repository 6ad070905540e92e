//! The request and response for a vision model, which supplies room names and printed sizes but no geometry.

use glam::DVec2;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    ImportWarning, ParsedPlan,
    raster::preprocess,
    rings, scale,
    text::{TextLine, names},
};

const MAX_ROOMS: usize = 200;
const PROMPT: &str = "This is a floor plan. List each room with its name and its size or area exactly as printed \
    (null if none is printed), and the box round the room as [left, top, right, bottom], from 0 to 1000 across and \
    down the picture. Name an unlabelled room only if what is drawn in it leaves no doubt.";

#[derive(Debug, thiserror::Error)]
#[error("The model did not help: {0}.")]
pub struct VisionError(&'static str);

/// One room of the model's response.
#[derive(Deserialize)]
struct DetectedRoom {
    name: Option<String>,
    printed_size: Option<String>,
    #[serde(rename = "box")]
    bounds: [f64; 4],
}

/// The Responses API request that asks for the rooms in the plan's image. The client adds `model` and `store`.
pub fn build_request(parsed_plan: &ParsedPlan) -> Result<Value, VisionError> {
    let image = parsed_plan.encode_image_url().ok_or(VisionError("this file is not a picture"))?;
    let room = json!({
        "type": "object", "additionalProperties": false, "required": ["name", "printed_size", "box"],
        "properties": {
            "name": {"type": ["string", "null"]},
            "printed_size": {"type": ["string", "null"]},
            "box": {"type": "array", "items": {"type": "number"}},
        },
    });
    let schema = json!({
        "type": "object", "additionalProperties": false, "required": ["rooms"],
        "properties": {"rooms": {"type": "array", "items": room}},
    });
    let content = json!([
        {"type": "input_text", "text": PROMPT},
        {"type": "input_image", "image_url": image, "detail": "high"},
    ]);
    Ok(json!({
        "input": [{"role": "user", "content": content}],
        "text": {"format": {"type": "json_schema", "name": "rooms", "strict": true, "schema": schema}},
    }))
}

/// Applies a Responses API response: names for unnamed rooms, and a scale if the current one is a guess.
pub fn apply_response(parsed_plan: &mut ParsedPlan, response: &Value) -> Result<(), VisionError> {
    let size =
        parsed_plan.image.as_ref().map(preprocess::get_image_size).ok_or(VisionError("this file is not a picture"))?;
    let detected_rooms = parse_detected_rooms(response)?;
    let largest = detected_rooms.iter().flat_map(|detected_room| detected_room.bounds).fold(0.0, f64::max);
    // Some models return fractions or pixels instead of the requested 0 to 1000 range.
    let unit = if largest <= 1.0 {
        size
    } else if largest <= 1000.0 {
        size / 1000.0
    } else {
        DVec2::ONE
    };
    let mut texts = Vec::new();
    for DetectedRoom { name, printed_size, bounds: [left, top, right, bottom] } in detected_rooms {
        // Only the center is used, so the corner order does not matter.
        let at = DVec2::new(left + right, top + bottom) / 2.0 * unit;
        let name = name.map(|name| names::normalize_label(&name)).filter(|name| !name.is_empty());
        match (parsed_plan.outline.rooms.iter_mut().find(|room| rings::contains_point(room, at)), name) {
            (Some(room), Some(name)) if room.name.is_none() => {
                room.kind.take_if(|_| crate::outline::parse_purpose(&name).is_some());
                room.name = Some(name);
            }
            (None, Some(name)) => {
                let text = format!("The model sees a room here that was not traced: {name}.");
                parsed_plan.warnings.push(ImportWarning::new(super::WarningSubject::Point, at, text));
            }
            _ => {}
        }
        texts.extend(printed_size.map(|words| TextLine { text: words.chars().take(60).collect(), center: at }));
    }
    let before = parsed_plan.scale.source;
    scale::fit_scale(parsed_plan, &texts);
    if parsed_plan.scale.source != before {
        parsed_plan.scale.detail.push_str(" The model read them.");
    }
    Ok(())
}

fn parse_detected_rooms(response: &Value) -> Result<Vec<DetectedRoom>, VisionError> {
    if response["status"] != "completed" {
        return Err(VisionError("it did not finish its answer"));
    }
    let parts = response["output"].as_array().into_iter().flatten().filter(|item| item["type"] == "message");
    let text: String = parts
        .filter_map(|item| item["content"].as_array())
        .flatten()
        .filter_map(|part| part["text"].as_str())
        .collect();
    // A server that ignores the schema may wrap the object in prose or a code fence.
    let object = text.find('{').zip(text.rfind('}')).and_then(|(start, end)| text.get(start..=end));
    let answer: Value = object.and_then(|object| serde_json::from_str(object).ok()).unwrap_or_default();
    let rooms = answer["rooms"].as_array().ok_or(VisionError("its answer was not a list of rooms"))?;
    Ok(rooms.iter().take(MAX_ROOMS).filter_map(|room| DetectedRoom::deserialize(room).ok()).collect())
}
