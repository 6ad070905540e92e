//! The layouts that a planner offers, with the thumbnails that it draws only for a person.

use alcove_protocol::{
    Result, ToolError,
    messages::Actor,
    tools::{
        ToolCall, ToolInput, ToolReply,
        arrange::{ArrangeRoom, LayoutSummary, PreviewLayouts},
        bathroom::{PlanBathroom, PlanStorage},
        kitchen::PlanKitchen,
    },
};
use alcove_tools::{AccessScope, Caller, Engine, ToolInvocation, find_tool};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

const FITTED_PLANNERS: [&str; 3] = [PlanKitchen::NAME, PlanBathroom::NAME, PlanStorage::NAME];

/// A call of a planner, as the agent made it.
#[derive(Serialize, Deserialize)]
pub struct LayoutCall {
    tool: String,
    input: Map<String, Value>,
}

#[derive(Serialize, Deserialize)]
pub struct LayoutChoices {
    cards: Vec<LayoutSummary>,
    /// With `title` added, this call applies one of `cards`.
    apply: ToolCall,
}

impl LayoutCall {
    pub fn list_layouts(self, engine: &Engine, scope: &AccessScope, home_id: &str) -> Result<LayoutChoices> {
        let is_fitted = FITTED_PLANNERS.contains(&self.tool.as_str());
        let (preview_tool, apply_tool) = match self.tool.as_str() {
            PreviewLayouts::NAME | ArrangeRoom::NAME => (PreviewLayouts::NAME, ArrangeRoom::NAME),
            tool if is_fitted => (tool, tool),
            tool => {
                return Err(ToolError::invalid_parameter("layouts", "name a planner", tool, "Use preview_layouts."));
            }
        };
        // The call below has a person's rights, so no other spelling of a parameter may override `preview`.
        let (schema, mut input) = (find_tool(preview_tool)?.to_page_listing().input_schema, self.input);
        input.retain(|name, _| {
            !schema["properties"][name].is_null() && !["preview", "layout", "title", "call_id"].contains(&name.as_str())
        });
        let apply = ToolCall { tool: apply_tool.into(), input: input.clone() };
        input.extend(is_fitted.then(|| ("preview".into(), true.into())));
        let caller =
            Caller { scope: scope.clone(), home_id: Some(home_id.into()), ..Caller::from_operator(Actor::Person) };
        let result = engine.try_call(&ToolInvocation::new(caller, preview_tool, input.into()))?;
        let cards = match is_fitted {
            true => ToolReply::<PlanKitchen>::from_result(result)?
                .decode_output()?
                .cards
                .into_iter()
                .map(|card| card.summary)
                .collect(),
            false => ToolReply::<PreviewLayouts>::from_result(result)?.decode_output()?.layouts,
        };
        Ok(LayoutChoices { cards, apply })
    }
}
