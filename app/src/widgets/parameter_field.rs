//! Shows a tool's error at the field for the parameter that the error names.

use leptos::prelude::*;
use web_sys::Element;

use crate::browser::find_closest_ancestor;

/// Associates `field` with the tool parameter called `parameter`.
pub fn parameter_field(parameter: &'static str, field: AnyView) -> AnyView {
    view! { <div class="parameter-field" data-parameter=parameter>{field}<small role="alert"></small></div> }.into_any()
}

/// The dialog, panel or card from which a call was made.
pub struct SourceForm(Element);

impl SourceForm {
    /// The form around the target of the event that is being dispatched, if there is one.
    pub fn from_current_event() -> Option<Self> {
        let event = wasm_bindgen::JsCast::dyn_into::<web_sys::Event>(window().event()).ok()?;
        find_closest_ancestor(event.target(), "dialog, .panel-body, .card").map(Self)
    }

    pub fn clear_errors(&self) {
        while let Some(message) = self.find_element(".parameter-field > small:not(:empty)") {
            message.set_text_content(None);
        }
    }

    /// Shows `message` below the field for `parameter`. Returns false if the form has no such field on the page.
    pub fn show_error(&self, parameter: &str, message: &str) -> bool {
        let find_part = |part| self.find_element(&format!("[data-parameter=\"{parameter}\"] {part}"));
        let (Some(label), Some(output)) = (find_part("label > span"), find_part("> small")) else { return false };
        let label = label.text_content().unwrap_or_default();
        output.set_text_content(Some(&format_field_error(message, parameter, &label)));
        output.is_connected()
    }

    fn find_element(&self, selector: &str) -> Option<Element> {
        self.0.query_selector(selector).ok()?
    }
}

/// Replaces the name of `parameter` in `message` with its field's `label`, keeping the unit that the name implies.
pub fn format_field_error(message: &str, parameter: &str, label: &str) -> String {
    let subject = if parameter.ends_with("_cm") { format!("{label}, in cm,") } else { label.into() };
    // A nested parameter is named by its path, such as `notch.width_cm`.
    let replace = |(index, part): (usize, &str)| match index % 2 == 1 && part.ends_with(parameter) {
        true => subject.clone(),
        false => part.to_owned(),
    };
    message.split('`').enumerate().map(replace).collect()
}
