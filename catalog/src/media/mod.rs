//! Product photos and 3D models. Each is downloaded once and stored for offline use.

pub mod model;
pub mod own_picture;
mod photo;
mod photo_colors;

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use alcove_scene::Colorway;
use alcove_shapes::rasterizer;
use image::RgbaImage;
use reqwest::Url;

use crate::{
    KeyValueStorage, Product, ProductVariant,
    error::{ErrorCause, ShopError},
    http::{HttpClient, RequestLimits},
    storage::lock_ignoring_poison,
};

const PHOTO_LIMITS: RequestLimits = RequestLimits::for_waiting_user(15);
const THUMBNAIL_SIZE_PX: u32 = 272;
const MAX_CACHED_THUMBNAILS: usize = 2000;

pub struct MediaCache {
    storage: Arc<dyn KeyValueStorage>,
    http_client: Arc<HttpClient>,
    thumbnails: Mutex<HashMap<String, Vec<u8>>>,
    /// The error of each model that failed to convert, by URL.
    model_errors: Mutex<HashMap<String, ShopError>>,
}

fn get_storage_key(product: &Product, url: &str) -> String {
    format!("file/{}/{url}", product.store)
}

/// Release 0.1.0 stored an untextured mesh under the model's own URL, so a textured one has another key.
fn get_model_key(product: &Product, url: &str) -> String {
    get_storage_key(product, &format!("textured/{url}"))
}

fn create_not_fetched_error() -> ShopError {
    ShopError::from_failure("The 3D model could not be fetched.", "Try again later.")
        .with_cause(ErrorCause::Unreachable)
}

impl MediaCache {
    pub(crate) fn new(storage: Arc<dyn KeyValueStorage>, http_client: Arc<HttpClient>) -> Self {
        Self { storage, http_client, thumbnails: Mutex::default(), model_errors: Mutex::default() }
    }

    /// The merchant's photo as a small JPEG. The terms of the Global Catalog forbid downloading its photos.
    pub fn get_photo(&self, product: &Product, variant: &ProductVariant) -> Option<Vec<u8>> {
        let url = variant.photo.as_ref().filter(|_| !product.is_global_offer())?;
        self.storage.get(&get_storage_key(product, url)).ok()?.or_else(|| {
            let jpeg = photo::to_thumbnail_jpeg(&self.download_file(url, PHOTO_LIMITS).ok()?)?;
            self.storage.put(&get_storage_key(product, url), &jpeg).ok();
            Some(jpeg)
        })
    }

    /// The colorway of `variant`, in the colors of its photo if that is stored and shows them. This makes no request.
    pub fn get_photo_colorway(&self, product: &Product, variant: &ProductVariant) -> Colorway {
        let read_colors = || {
            let jpeg = self.storage.get(&get_storage_key(product, variant.photo.as_ref()?)).ok()??;
            let shows_other =
                |other: &ProductVariant| other.photo == variant.photo && other.colorway.name != variant.colorway.name;
            let photo = photo::decode_image(&jpeg)?.into_rgba8();
            photo_colors::apply_photo_colors(&variant.colorway, &photo, product.variants.iter().any(shows_other))
        };
        read_colors().unwrap_or_else(|| variant.colorway.clone())
    }

    /// Renders the product's parametric shape as a JPEG, at half the usual size if `is_small`.
    pub fn render_thumbnail(&self, product: &Product, variant: &ProductVariant, is_small: bool) -> Option<Vec<u8>> {
        let item = product.to_item(variant, Default::default());
        let key = format!("{:?}", (item.kind, item.size, &item.shape, &item.colorway, is_small));
        if let Some(jpeg) = lock_ignoring_poison(&self.thumbnails).get(&key) {
            return Some(jpeg.clone());
        }
        let picture = rasterizer::render_item(&item, if is_small { THUMBNAIL_SIZE_PX / 2 } else { THUMBNAIL_SIZE_PX });
        let jpeg = photo::encode_thumbnail(&RgbaImage::from_raw(picture.width, picture.height, picture.rgba)?)?;
        let mut thumbnails = lock_ignoring_poison(&self.thumbnails);
        if thumbnails.len() >= MAX_CACHED_THUMBNAILS {
            thumbnails.clear();
        }
        thumbnails.insert(key, jpeg.clone());
        Some(jpeg)
    }

    /// Fetches and converts the merchant's model, unless that has been done. It can take seconds.
    pub fn fetch_model(&self, product: &Product) {
        let (Some(file), Some(Err(ShopError { cause: ErrorCause::Unreachable, .. }))) =
            (&product.model, self.get_cached_model(product))
        else {
            return;
        };
        let glb = match file.bytes > model::MAX_MODEL_MEGABYTES << 20 {
            true => Err(model::create_too_large_error()),
            false => self.download_file(&file.url, RequestLimits::for_download(model::MAX_MODEL_MEGABYTES)),
        };
        let fallback = self.get_photo_colorway(product, product.get_default_variant()).main;
        match glb.and_then(|glb| model::convert_glb(&glb, product.get_default_size(), fallback)) {
            Ok(mesh) => _ = self.storage.put(&get_model_key(product, &file.url), &mesh.to_bytes()),
            Err(error) => _ = lock_ignoring_poison(&self.model_errors).insert(file.url.clone(), error),
        }
    }

    /// The merchant's model as a stored `TexturedMesh`, if the product has one. This makes no request.
    pub fn get_cached_model(&self, product: &Product) -> Option<Result<Vec<u8>, ShopError>> {
        let url = &product.model.as_ref()?.url;
        let get_error =
            || lock_ignoring_poison(&self.model_errors).get(url).cloned().unwrap_or_else(create_not_fetched_error);
        Some(self.storage.get(&get_model_key(product, url)).ok().flatten().ok_or_else(get_error))
    }

    /// An error describes the file as a model, since only a model's error is shown.
    fn download_file(&self, url: &str, limits: RequestLimits) -> Result<Vec<u8>, ShopError> {
        match self.http_client.get(&Url::parse(url).map_err(|_| create_not_fetched_error())?, limits) {
            Ok(response) if response.status == 200 => Ok(response.body),
            Err(error) if error.cause == ErrorCause::TooLarge => Err(model::create_too_large_error()),
            _ => Err(create_not_fetched_error()),
        }
    }
}
