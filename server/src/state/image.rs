//! The inline image that some tools' results carry beside its URL.

use alcove_protocol::tools::export::InlineImage;
use serde_json::Value;

pub fn take_image(result: &mut Value) -> Option<InlineImage> {
    serde_json::from_value(result.as_object_mut()?.shift_remove("image")?).ok()
}

/// Returns `result` as a text-only client receives it.
pub fn remove_image(mut result: Value) -> Value {
    take_image(&mut result);
    result
}
