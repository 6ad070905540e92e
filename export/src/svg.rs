//! The plan as an SVG file that prints at its scale.

use alcove_shapes::plan::{TextPrimitive, escape_xml};
use base64::{Engine, prelude::BASE64_STANDARD};

use super::{ExportError, ExportOptions, ExportScope, typeface::FONT_FAMILY};
use crate::page_layout;

pub fn write_svg(scope: &ExportScope, options: &ExportOptions) -> Result<String, ExportError> {
    let layout = page_layout::layout_single_page(scope, options)?;
    let (corner, size) = (layout.page_bounds.min, layout.page_bounds.get_size());
    let (x, y, width, height, paper) = (corner.x, corner.y, size.x, size.y, size / layout.scale);
    let title = escape_xml(&TextPrimitive::new(&scope.format_title(), corner, 0.0).content);
    let font = BASE64_STANDARD.encode(include_bytes!("../../public/figtree.woff2"));
    let outline = scope.encode_outline()?.join("\n");
    Ok(format!(
        r##"<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="{:.0}mm" height="{:.0}mm" viewBox="{x:.1} {y:.1} {width:.0} {height:.0}" font-family="{FONT_FAMILY}, sans-serif">
<!--
{outline}
-->
<title>{title}</title>
<rect x="{x:.1}" y="{y:.1}" width="{width:.0}" height="{height:.0}" fill="#ffffff"/>
{}
<style>@font-face{{font-family:{FONT_FAMILY};font-weight:300 900;src:url(data:font/woff2;base64,{font})}}</style>
</svg>
"##,
        paper.x,
        paper.y,
        layout.drawing.to_svg_at_scale(layout.scale)
    ))
}
