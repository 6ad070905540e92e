//! A client can decode each tool's result as the tool's output type.

use std::collections::BTreeMap;

use alcove_protocol::{
    messages::Actor,
    tools::{self, ToolInput, ToolReply},
};
use alcove_tools::{ToolInvocation, list_tools};
use serde_json::{Value, json};

use crate::support::TestFixture;

/// The result fields that the engine adds to a tool's output.
const ENGINE_FIELDS: [&str; 8] =
    ["ok", "home", "revision", "receipt", "changed", "conflicts", "more_conflicts", "hint"];

fn reencode_output<T: ToolInput>(result: Value) -> Value {
    let output = ToolReply::<T>::from_result(result).and_then(|reply| reply.decode_output());
    json!(output.unwrap_or_else(|error| panic!("{error}")))
}

macro_rules! map_reencoders {
    ($($module:ident::$tool:ident)*) => {
        BTreeMap::from([$((tools::$module::$tool::NAME, reencode_output::<tools::$module::$tool> as fn(Value) -> Value)),*])
    };
}

#[test]
fn decoding_a_result_preserves_every_output_field() {
    let reencoders = map_reencoders! {
        arrange::PreviewLayouts arrange::ArrangeRoom arrange::FurnishHome build::EditLevel build::SetUnderlay
        bathroom::PlanBathroom bathroom::PlanStorage
        build::AddOpening build::MoveOpening build::RemoveOpening build::CreateRoom build::UpdateRoom
        build::ApplyTemplate build::EditWalls checks::GetConflicts checks::FixConflict checks::DismissConflict
        checks::GetDesignReport checks::GetRoutes checks::SetAccessibilityMode delivery::CheckDelivery
        delivery::SetAccess export::GetExportLink export::GetPlanImage export::ExportDesignBoard
        help::DescribeTool view::RequestShare photo::DeletePhoto site::EditSite site::GetSunlight
        photo::RenderView photo::SaveView photo::GetPhotos
        furnish::PlaceFurniture furnish::MoveFurniture furnish::ResizeFurniture furnish::UpdateItem
        furnish::RemoveFurniture furnish::ClearRoom furnish::ClearHome furnish::RestoreFurniture homes::CreateHome
        homes::ListHomes homes::UpdateHome import::ImportFloorPlan import::ReplaceFloorPlan read::FindObjects
        renovation::AnnotatePlan renovation::GetQuantities renovation::GetWorks renovation::PlanElectrical
        renovation::SetBaseline renovation::SetRate
        read::GetHistory read::GetRoomDetails read::GetSceneSummary read::GetSelection read::MeasureDistance shop::GetCart
        shop::UpdateCart shop::SetBudget shop::GetCheckoutLink shop::PreviewInRoom shop::ConfirmPreview
        shop::CancelPreview shop::GetProduct shop::AddProduct shop::CorrectProduct shop::SearchCatalog
        shop::FindRealProducts shop::SwapProducts shop::SetAppearance
        style::ApplyPalette style::SetColorway style::SetFinishes together::Batch together::Undo together::Redo
        together::ProposeChanges together::GetProposal variants::SaveVariant variants::LoadVariant
        arrange::SetHousehold variants::DeleteVariant variants::CompareVariants view::FocusObject view::SetMode view::SetTimeOfDay
        view::SetView kitchen::PlanKitchen kitchen::EditKitchen import::GetImportWarnings import::ResolveImportWarning import::SetScale
    };
    assert_eq!(reencoders.len(), list_tools().len(), "a tool is missing from this list");

    let (fixture, mut decoded_count) = (TestFixture::new(), 0);
    let _messages = fixture.open_tab();
    for call in serde_json::from_str::<Vec<Vec<Value>>>(include_str!("calls.json")).unwrap() {
        let tool = call[0].as_str().unwrap();
        let call = fixture.build_call(Actor::Agent("Ada".into()), tool, call[1].clone());
        let Ok(result) = fixture.engine.try_call(&ToolInvocation { is_confirmed: true, ..call }) else { continue };
        let reencoded = reencoders[tool](result.clone());
        for key in result.as_object().unwrap().keys().filter(|key| !ENGINE_FIELDS.contains(&key.as_str())) {
            assert!(reencoded.get(key).is_some(), "the output of {tool} loses `{key}`: {result}");
        }
        decoded_count += 1;
    }
    assert!(decoded_count >= reencoders.len() - 5, "only {decoded_count} calls succeeded");
}
