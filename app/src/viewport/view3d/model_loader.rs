//! Fetches each stored model when its item first comes into view. Until then, or if that fails, the parametric mesh of
//! the same size is drawn.

use std::{cell::RefCell, collections::BTreeSet};

use alcove_protocol::messages::ViewKind;
use alcove_render::{MAX_MODEL_TEXTURES, MODEL_TEXTURE_SIZE_PX, ModelBatchBuilder, create_model_builder};
use alcove_scene::Item;
use alcove_shapes::textured::{EncodedImage, TexturedMesh};
use js_sys::{Array, JSON, Promise, Uint8Array};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::Blob;

use super::{View3dState, render_loop::with_render_loop};
use crate::{browser::encode_uri_component, client::fetch::send_request, state::use_editor};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = createImageBitmap)]
    fn create_image_bitmap(file: &Blob, options: &JsValue) -> Promise;
}

thread_local! {
    /// The file and the bitmap of each layer of the texture array. The bitmaps restore it after a lost context.
    static LAYERS: RefCell<(Vec<EncodedImage>, Vec<web_sys::ImageBitmap>)> = RefCell::default();
}

pub fn start_model_loader(viewer: View3dState) {
    let modeled_items = Memo::new(move |_| {
        let scene = viewer.is_available.get().then(|| with_render_loop(|render_loop| render_loop.get_scene_signal()));
        let Some(scene) = scene.flatten().map(|scene| scene.get()) else { return Vec::new() };
        let compared = scene.compare.iter().flatten().flat_map(|(home, _)| home.items.values());
        let shown =
            scene.iter_visible_items().map(|(_, item)| item).chain(scene.ghosts.iter().map(|ghost| &ghost.item));
        let has_model = |item: &&Item| item.shape.model.is_some() && item.level == scene.level;
        shown.chain(compared).filter(has_model).cloned().collect()
    });
    Effect::new(move |requested: Option<BTreeSet<String>>| {
        let (mut requested, items) = (requested.unwrap_or_default(), modeled_items.get());
        if use_editor().view.get() == ViewKind::Plan {
            return requested;
        }
        for (hash, item) in items.iter().filter_map(|item| Some((item.shape.model.as_ref()?, item))) {
            if !requested.contains(hash) && viewer.camera.read().is_item_in_view(item) {
                requested.insert(hash.clone());
                let hash = hash.clone();
                spawn_local(async move { _ = load_model(hash).await });
            }
        }
        requested
    });
    Effect::new(move |_| viewer.is_available.get().then(|| update_renderer(None)));
}

fn find_layer(image: &EncodedImage) -> Option<usize> {
    LAYERS.with_borrow(|(images, _)| images.iter().position(|other| other == image))
}

async fn decode_image(image: &EncodedImage) -> Result<JsValue, JsValue> {
    let file = Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(&*image.0)))?;
    let size = MODEL_TEXTURE_SIZE_PX;
    let options =
        format!(r#"{{"resizeWidth":{size},"resizeHeight":{size},"resizeQuality":"high","premultiplyAlpha":"none"}}"#);
    JsFuture::from(create_image_bitmap(&file, &JSON::parse(&options)?)).await
}

async fn load_model(hash: String) -> Option<()> {
    let response = send_request("GET", &format!("/files/{}", encode_uri_component(&hash)), None, None).await.ok()?;
    let bytes = Uint8Array::new(&JsFuture::from(response.array_buffer().ok()?).await.ok()?).to_vec();
    let model = TexturedMesh::from_bytes(&bytes)?;
    for image in model.parts.iter().filter_map(|part| part.material.as_ref()?.base_color.as_ref()) {
        if find_layer(image).is_none()
            && let Ok(bitmap) = decode_image(image).await
        {
            LAYERS.with_borrow_mut(|(images, bitmaps)| {
                if images.len() < MAX_MODEL_TEXTURES {
                    images.push(image.clone());
                    bitmaps.push(bitmap.unchecked_into());
                }
            });
        }
    }
    update_renderer(Some((hash, create_model_builder(model, find_layer))));
    Some(())
}

/// Uploads the textures that the renderer lacks, and registers `new_model` under its hash.
fn update_renderer(new_model: Option<(String, ModelBatchBuilder)>) {
    with_render_loop(|render_loop| {
        render_loop.update_models(|model, renderer| {
            let upload =
                renderer.map(|renderer| LAYERS.with_borrow(|(_, bitmaps)| renderer.set_model_textures(bitmaps)));
            if let Some(Err(error)) = upload {
                leptos::logging::error!("{error}");
            }
            new_model.into_iter().for_each(|(hash, build_batch)| model.add_model(hash, build_batch));
        });
    });
}
