//! What the MCP App shows beside a tool's result: the plan, its conflicts, layouts and products' pictures. The app has
//! no WebAssembly and no network, so everything is drawn here.

mod layouts;
mod plan;

use std::{collections::BTreeMap, sync::Arc};

use alcove_geometry::Plan;
use alcove_protocol::{Result, ToolError};
use alcove_scene::Id;
use alcove_tools::{AccessScope, Engine};
use base64::{Engine as _, prelude::BASE64_STANDARD};
use layouts::{LayoutCall, LayoutChoices};
use plan::PlanView;
use serde::{Deserialize, Serialize};

const MAX_PICTURES: usize = 12;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ChatViewRequest {
    pub home: String,
    has_plan: bool,
    /// The id of the room to show. The default is the room of what is highlighted.
    room: Option<Id>,
    /// The id of the level to show whole, instead of a room.
    level: Option<Id>,
    /// The change to highlight.
    receipt: Option<u64>,
    /// A proposal to draw as if it were applied.
    proposal: Option<String>,
    /// Whether to draw the product that is being previewed.
    has_preview: bool,
    layouts: Option<LayoutCall>,
    /// The products to get pictures of, by id.
    products: Vec<String>,
    /// Whether the person is about to open `ChatView::url`, which a server must then answer.
    pub opens_studio: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct ChatView {
    name: String,
    url: String,
    revision: u64,
    /// What the change, the proposal or the preview is.
    headline: Option<String>,
    /// A proposal's steps, or a preview's notes.
    details: Vec<String>,
    is_proposal_open: bool,
    is_preview_open: bool,
    plan: Option<PlanView>,
    layouts: Option<LayoutChoices>,
    /// `data:` URLs, by product id.
    pictures: BTreeMap<String, String>,
}

impl ChatViewRequest {
    /// Reads the home as it is now, and changes nothing.
    pub fn build_view(self, engine: &Engine, scope: &AccessScope) -> Result<ChatView> {
        let open = engine.homes().find(scope, &self.home)?;
        let snapshot = engine.sessions().take_snapshot(&open, false)?;
        let mut home = snapshot.home;
        let (name, url) = (home.settings.name.clone(), engine.resources().get_home_url(&open.id));
        let mut view = ChatView { name, url, revision: snapshot.revision, ..ChatView::default() };
        let mut highlighted = Vec::new();
        if let Some(proposal) =
            snapshot.stage.proposals.into_iter().find(|open| Some(&open.id) == self.proposal.as_ref())
        {
            let mut proposed = home.clone();
            if proposal.stale.is_none() && proposal.diff.apply(&mut proposed).is_ok() {
                (home, view.is_proposal_open) = (proposed, true);
                highlighted = proposal.diff.0.iter().map(|change| change.id.clone()).collect();
            }
            view.headline = proposal.stale.or(proposal.destructive).or(Some(proposal.reason));
            view.details = proposal.steps.into_iter().map(|step| step.summary).collect();
        } else if let Some(preview) = snapshot.stage.preview.filter(|_| self.has_preview) {
            preview.replaces.iter().for_each(|id| _ = home.items.remove(id));
            view.headline = Some(format!("{}: {}", preview.item.name, preview.headline));
            (view.details, view.is_preview_open) = (preview.notes, true);
            highlighted.push(home.add_item(preview.item));
        } else if let Some(receipt) = snapshot.history.into_iter().find(|receipt| Some(receipt.id) == self.receipt) {
            view.headline =
                Some(if receipt.undone { format!("{} (undone)", receipt.summary) } else { receipt.summary });
            highlighted = receipt.touched;
        }
        if self.has_plan {
            let plan = Arc::new(Plan::from_home(&home));
            view.plan = Some(PlanView::new(&home, &plan, self.room.as_ref(), self.level.as_ref(), &highlighted));
        }
        view.layouts = self.layouts.map(|call| call.list_layouts(engine, scope, &open.id)).transpose()?;
        view.pictures = load_pictures(engine, &self.products)?;
        Ok(view)
    }
}

/// A result of the Global Catalog has none, since its picture may not be copied and the app cannot load it live.
fn load_pictures(engine: &Engine, product_ids: &[String]) -> Result<BTreeMap<String, String>> {
    if product_ids.len() > MAX_PICTURES {
        let requirement = format!("have at most {MAX_PICTURES} ids");
        return Err(ToolError::invalid_parameter("products", &requirement, product_ids.len(), "Ask for fewer."));
    }
    let (catalog, media) = (engine.shop().catalog(), &engine.shop().media);
    let load_picture = |id: &String| {
        let product = catalog.get(id).filter(|product| !product.is_global_offer())?;
        let variant = product.get_default_variant();
        let jpeg = media.get_photo(product, variant).or_else(|| media.render_thumbnail(product, variant, true))?;
        Some((id.clone(), format!("data:image/jpeg;base64,{}", BASE64_STANDARD.encode(jpeg))))
    };
    Ok(product_ids.iter().filter_map(load_picture).collect())
}
