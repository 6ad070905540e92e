//! Planning a renovation: the Renovate tab, the marks on the plan, and the quantities.

mod annotations;
mod overlay;
mod panel;
mod quantities;
mod rates;

use std::sync::Arc;

use alcove_geometry::renovation::Baseline;
use alcove_scene::{BASELINE_ID, Money};
use leptos::prelude::*;
pub use overlay::renovation_overlay;
pub use panel::renovation_panel;
pub use quantities::open_quantities_dialog;

use crate::state::use_document;

/// The baseline with its plan, derived again only when its record changes.
fn create_baseline_memo() -> Memo<Option<Arc<Baseline>>> {
    let home = use_document().home;
    let record = Memo::new(move |_| home.read().variants.get(BASELINE_ID).cloned());
    let derive_baseline =
        move |_: Option<&_>| record.with(|_| Baseline::from_home(&home.read_untracked()).map(Arc::new));
    Memo::new_with_compare(derive_baseline, |_, _| true)
}

fn format_total(total: &[Money]) -> String {
    total.iter().map(Money::to_string).collect::<Vec<_>>().join(" + ")
}
