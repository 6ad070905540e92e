//! Converts a HEIC or AVIF picture, which the server cannot decode, with the browser's own decoder.

use js_sys::{Array, JSON, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

/// iOS refuses a canvas with a longer side.
const MAX_SIDE_PX: f64 = 4096.0;
const JPEG_OPTIONS: &str = r#"{"type":"image/jpeg","quality":0.95}"#;

#[wasm_bindgen]
extern "C" {
    /// A `Blob`, a `File` or an `ImageBitmap`.
    type PictureSource;
    #[wasm_bindgen(method)]
    fn slice(this: &PictureSource, start: u32, end: u32) -> PictureSource;
    #[wasm_bindgen(method, js_name = text)]
    fn read_text(this: &PictureSource) -> Promise;
    #[wasm_bindgen(method, getter)]
    fn width(this: &PictureSource) -> f64;
    #[wasm_bindgen(method, getter)]
    fn height(this: &PictureSource) -> f64;
    #[wasm_bindgen(js_name = createImageBitmap)]
    fn create_image_bitmap(file: &File) -> Promise;

    #[wasm_bindgen(js_name = OffscreenCanvas)]
    type TranscodeCanvas;
    #[wasm_bindgen(constructor, js_class = OffscreenCanvas, catch)]
    fn new(width: f64, height: f64) -> Result<TranscodeCanvas, JsValue>;
    #[wasm_bindgen(method, js_class = OffscreenCanvas, js_name = getContext)]
    fn get_context(this: &TranscodeCanvas, kind: &str) -> TranscodeContext;
    #[wasm_bindgen(method, js_class = OffscreenCanvas, js_name = convertToBlob)]
    fn convert_to_blob(this: &TranscodeCanvas, options: &JsValue) -> Promise;

    type TranscodeContext;
    #[wasm_bindgen(method, setter = fillStyle)]
    fn set_fill_style(this: &TranscodeContext, color: &str);
    #[wasm_bindgen(method, js_name = fillRect)]
    fn fill_rect(this: &TranscodeContext, x: f64, y: f64, width: f64, height: f64);
    #[wasm_bindgen(method, js_name = drawImage)]
    fn draw_image(this: &TranscodeContext, image: &PictureSource, x: f64, y: f64, width: f64, height: f64);

    #[wasm_bindgen(js_name = File)]
    type TranscodedFile;
    #[wasm_bindgen(constructor, js_class = File)]
    fn new(parts: &Array, name: &str, options: &JsValue) -> TranscodedFile;
}

/// `file` as a JPEG. Fails if it is neither HEIC nor AVIF, or if this browser cannot decode it.
pub async fn transcode_to_jpeg(file: &File) -> Result<File, JsValue> {
    let box_type = JsFuture::from(file.unchecked_ref::<PictureSource>().slice(4, 8).read_text()).await?;
    if box_type != "ftyp" {
        return Err(box_type);
    }
    let bitmap: PictureSource = JsFuture::from(create_image_bitmap(file)).await?.unchecked_into();
    let zoom = (MAX_SIDE_PX / bitmap.width().max(bitmap.height())).min(1.0);
    let (width, height) = ((bitmap.width() * zoom).round(), (bitmap.height() * zoom).round());
    let (canvas, options) = (TranscodeCanvas::new(width, height)?, JSON::parse(JPEG_OPTIONS)?);
    let context = canvas.get_context("2d");
    // Transparent pixels would become black.
    context.set_fill_style("#fff");
    context.fill_rect(0.0, 0.0, width, height);
    context.draw_image(&bitmap, 0.0, 0.0, width, height);
    let jpeg = JsFuture::from(canvas.convert_to_blob(&options)).await?;
    Ok(TranscodedFile::new(&Array::of1(&jpeg), &file.name(), &options).unchecked_into())
}
