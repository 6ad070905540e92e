//! Writes a home as a file: a plan (PDF, SVG, PNG or DXF), a 3D model, a shopping list, a design board or JSON.
//!
//! `scope` selects the levels or room to export, `page_layout` places their plans on paper to scale, and each format has
//! its own module. [`export_home`] is the entry point.
//!
//! ```
//! use alcove_export::{ExportFormat, ExportOptions, export_home};
//! use alcove_floorplan::templates;
//! use alcove_geometry::Plan;
//!
//! let home = templates::find_template("studio").unwrap().to_home();
//! let options = ExportOptions { scale: Some(100), ..ExportOptions::default() };
//! let file = export_home(ExportFormat::Pdf, &home, &Plan::from_home(&home), &options).unwrap();
//! assert_eq!(file.file_name, "studio-plan.pdf");
//! assert!(file.bytes.starts_with(b"%PDF"));
//! ```

mod board;
mod dxf;
mod error;
mod font_fallback;
mod glb;
mod options;
mod page_layout;
mod pdf;
pub mod photo;
mod png;
mod quantities;
mod scope;
mod sheets;
mod shopping_list;
mod svg;
mod system_fonts;
mod usdz;

use std::borrow::Cow;

use alcove_floorplan::{
    outline::{
        embedded::insert_digest,
        {self},
    },
    typeface,
};
use alcove_geometry::{Plan, renovation::Baseline};
use alcove_pathtracer::Projection;
pub use alcove_protocol::tools::export::{ExportFormat, PaperFormat};
use alcove_scene::{Home, to_slug};
use alcove_shapes::textured::ModelLibrary;
pub use error::ExportError;
pub use options::ExportOptions;
pub use page_layout::PrintSettings;
use photo::PhotoJob;
use scope::ExportScope;

#[derive(Clone, Debug)]
pub struct ExportedFile {
    pub bytes: Vec<u8>,
    pub media_type: &'static str,
    /// Lower-case ASCII, so that it is safe in an HTTP header and on any file system.
    pub file_name: String,
}

const MAX_FILE_STEM_CHARS: usize = 60;

fn get_media_type_and_suffix(format: ExportFormat) -> (&'static str, &'static str) {
    match format {
        ExportFormat::Outline => ("application/json", ".outline.json"),
        ExportFormat::Alcove => ("application/json", ".alcove"),
        ExportFormat::Svg => ("image/svg+xml", "-plan.svg"),
        ExportFormat::Pdf => ("application/pdf", "-plan.pdf"),
        ExportFormat::Drawings => ("application/pdf", "-drawings.pdf"),
        ExportFormat::Quantities => ("text/csv; charset=utf-8", "-quantities.csv"),
        ExportFormat::Dxf => ("image/vnd.dxf", "-plan.dxf"),
        ExportFormat::Glb => ("model/gltf-binary", ".glb"),
        ExportFormat::Usdz => ("model/vnd.usdz+zip", ".usdz"),
        ExportFormat::Csv => ("text/csv; charset=utf-8", "-shopping-list.csv"),
        ExportFormat::Board => ("image/png", "-design-board.png"),
        ExportFormat::Png => ("image/png", "-plan.png"),
        ExportFormat::Photo => ("image/png", "-photo.png"),
        ExportFormat::Panorama => ("image/png", "-panorama.png"),
    }
}

/// Writes `home` in `format`. `plan` must be derived from `home`.
pub fn export_home(
    format: ExportFormat,
    home: &Home,
    plan: &Plan,
    options: &ExportOptions,
) -> Result<ExportedFile, ExportError> {
    let scope = ExportScope::new(home, plan, options)?;
    let bytes = match format {
        ExportFormat::Outline => {
            serde_json::to_vec_pretty(&outline::from_home(home, plan)).map_err(ExportError::from_write_error)?
        }
        ExportFormat::Alcove => serde_json::to_vec_pretty(home).map_err(ExportError::from_write_error)?,
        ExportFormat::Svg => insert_digest(svg::write_svg(&scope, options)?.into_bytes()),
        ExportFormat::Pdf => insert_digest(pdf::write_pdf(&scope, |scope| page_layout::layout_pages(scope, options))?),
        ExportFormat::Drawings => insert_digest(pdf::write_pdf(&scope, |drawable| {
            let home = Home { rooms: drawable.home.rooms.clone(), ..home.clone() };
            sheets::layout_sheets(drawable, &home, plan, options)
        })?),
        ExportFormat::Quantities => quantities::write_quantities(&scope, home, plan)?,
        ExportFormat::Dxf => insert_digest(dxf::write_dxf(&scope, home, plan)?),
        ExportFormat::Glb if options.photo.with_camera => {
            let job = PhotoJob::new(home, plan, options, Projection::Perspective)?;
            let scene = job.build_scene(home, plan, &options.models);
            glb::write_lit_scene(&scene, &job.create_camera(), job.settings.size, scope.format_title())?
        }
        ExportFormat::Photo | ExportFormat::Panorama => {
            png::encode_picture(&*get_or_render_picture(format, home, plan, options)?)?
        }
        ExportFormat::Glb => glb::write_glb(&scope, &options.models)?,
        ExportFormat::Usdz => usdz::write_usdz(&scope, &options.models)?,
        ExportFormat::Csv => shopping_list::write_csv(&scope)?,
        ExportFormat::Board => {
            png::encode_png(&board::render_board(&scope, &*get_or_render_picture(format, home, plan, options)?)?)?
        }
        ExportFormat::Png => png::encode_png(&png::render_plan(&scope.with_drawable_names(), options.ids)?)?,
    };
    Ok(create_file(format, &scope.format_title(), bytes))
}

/// Writes `item` alone at true size, for an AR viewer. A `format` other than USDZ gives a GLB.
pub fn export_item(
    format: ExportFormat,
    item: &alcove_scene::Item,
    models: &ModelLibrary,
) -> Result<ExportedFile, ExportError> {
    let model = glb::build_item_model(item, models);
    Ok(match format {
        ExportFormat::Usdz => create_file(format, &item.name, usdz::write_item_usdz(item, &model)?),
        _ => create_file(ExportFormat::Glb, &item.name, glb::write_item_glb(item, &model)?),
    })
}

fn create_file(format: ExportFormat, title: &str, bytes: Vec<u8>) -> ExportedFile {
    let (media_type, suffix) = get_media_type_and_suffix(format);
    let name: String = to_slug(title, "home").chars().filter(char::is_ascii).take(MAX_FILE_STEM_CHARS).collect();
    let name = Some(name.trim_matches('-')).filter(|name| !name.is_empty()).unwrap_or("home");
    ExportedFile { bytes, media_type, file_name: format!("{name}{suffix}") }
}

/// The photograph that `format` consists of or contains, if any.
pub fn create_export_job(
    format: ExportFormat,
    home: &Home,
    plan: &Plan,
    options: &ExportOptions,
) -> Result<Option<PhotoJob>, ExportError> {
    Ok(Some(match format {
        ExportFormat::Photo => PhotoJob::new(home, plan, options, Projection::Perspective)?,
        ExportFormat::Panorama => PhotoJob::new(home, plan, options, Projection::Equirectangular)?,
        ExportFormat::Board => board::create_photo_job(home, plan, options)?,
        _ => return Ok(None),
    }))
}

/// `options.picture`, or else the photograph of `format`, rendered on the current rayon pool.
fn get_or_render_picture<'a>(
    format: ExportFormat,
    home: &Home,
    plan: &Plan,
    options: &'a ExportOptions,
) -> Result<Cow<'a, image::RgbImage>, ExportError> {
    if let Some(picture) = &options.picture {
        return Ok(Cow::Borrowed(picture));
    }
    let job = create_export_job(format, home, plan, options)?;
    let picture = job.map(|job| job.render_picture((home, plan, &options.models), &false.into(), None)).transpose()?;
    Ok(Cow::Owned(picture.unwrap_or_default()))
}

/// Checks that an export would be accepted, without writing it. Returns the settings of a format that has a scale.
pub fn validate_export(
    format: ExportFormat,
    home: &Home,
    plan: &Plan,
    options: &ExportOptions,
) -> Result<Option<PrintSettings>, ExportError> {
    let scope = ExportScope::new(home, plan, options)?;
    match format {
        ExportFormat::Pdf => page_layout::choose_pdf_settings(&scope.with_drawable_names(), options).map(Some),
        ExportFormat::Drawings => {
            Ok(Some(sheets::choose_page_setup(&scope, Baseline::from_home(home).as_ref(), options)?.into()))
        }
        ExportFormat::Svg => page_layout::choose_svg_settings(&scope, options).map(Some),
        _ => page_layout::validate_scale(options).map(|_| None),
    }
}

/// The design board as a JPEG, which is small enough for an agent's tool result.
pub fn render_board_preview(home: &Home, plan: &Plan, options: &ExportOptions) -> Result<Vec<u8>, ExportError> {
    let picture = get_or_render_picture(ExportFormat::Board, home, plan, options)?;
    png::encode_jpeg(&board::render_board(&ExportScope::new(home, plan, options)?, &picture)?)
}
