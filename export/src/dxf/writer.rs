//! Writes the records of an AutoCAD 2010 DXF file. The `dxf` crate leaves out table handles, owners and the layout
//! blocks, which a strict reader then has to repair.

use std::fmt::{Display, Write};

use alcove_geometry::primitives::polygon::Bounds;
use alcove_scene::Units;
use alcove_shapes::plan::{Contour, TextPrimitive};
use glam::DVec2;

use crate::sheets::canvas::{Dimension, TEXT_MM};

/// The scale for which text and dimensions are sized.
pub const ANNOTATION_SCALE: f64 = 50.0;
const DIMENSION_STYLE: &str = "ALCOVE";
/// A DXF text's height is that of its capitals.
const CAP_HEIGHT_FRACTION: f64 = 0.7;
const SPACE_NAMES: [&str; 2] = ["*Model_Space", "*Paper_Space"];

/// The handles of the records that others refer to. All further handles follow them.
const ROOT_DICTIONARY: u32 = 1;
const GROUP_DICTIONARY: u32 = 2;
const PLOT_STYLE_DICTIONARY: u32 = 3;
const PLOT_STYLE: u32 = 4;
const MODEL_SPACE: u32 = 5;
const PAPER_SPACE: u32 = 6;

/// A group code and its value.
type Group<'a> = (u16, &'a dyn Display);

pub enum Shape {
    Polyline(Contour),
    Text(TextPrimitive),
}

/// A shape with its layer's name.
pub type Entity = (&'static str, Shape);

pub struct DxfWriter {
    text: String,
    last_handle: u32,
}

/// The content of a file. Each dimension has its translation, and the entities of its block.
pub struct DxfContent<'a> {
    pub bounds: Bounds,
    pub units: Units,
    /// Each layer's name and color index.
    pub layers: Vec<(&'static str, u8)>,
    pub entities: Vec<Entity>,
    pub dimensions: Vec<(&'a Dimension, DVec2, Vec<Entity>)>,
    pub dimension_layer: &'static str,
}

fn format_handle(handle: u32) -> String {
    format!("{handle:X}")
}

/// CAD programs read `%%` as the start of a code, `%<` as the start of a field, and `^` as a control character.
fn escape_text(content: &str) -> String {
    let needs_escaping = content.contains("%%") || content.contains("%<");
    content.replace('%', if needs_escaping { "%%%" } else { "%" }).replace('^', "^ ")
}

impl DxfWriter {
    fn write_groups(&mut self, groups: &[Group]) {
        groups.iter().for_each(|(code, value)| _ = write!(self.text, "{code:>3}\r\n{value}\r\n"));
    }

    /// Writes a plan position with y up, under `code` and the code of its y.
    fn write_point(&mut self, code: u16, at: DVec2) {
        let [x, y] = [at.x, -at.y].map(|value| (value * 100.0).round() / 100.0 + 0.0);
        self.write_groups(&[(code, &x), (code + 10, &y)]);
    }

    fn allocate_handle(&mut self) -> u32 {
        self.last_handle += 1;
        self.last_handle
    }

    fn begin_record(&mut self, kind: &str, handle: u32, owner: u32) {
        let handle_code = if kind == "DIMSTYLE" { 105 } else { 5 };
        self.write_groups(&[(0, &kind), (handle_code, &format_handle(handle)), (330, &format_handle(owner))]);
    }

    fn begin_entity(&mut self, kind: &str, owner: u32, layer: &str, subclass: &str) {
        let handle = self.allocate_handle();
        self.begin_record(kind, handle, owner);
        self.write_groups(&[(100, &"AcDbEntity"), (8, &layer), (100, &subclass)]);
    }

    fn write_section(&mut self, name: &str, write_body: impl FnOnce(&mut Self)) {
        self.write_groups(&[(0, &"SECTION"), (2, &name)]);
        write_body(self);
        self.write_groups(&[(0, &"ENDSEC")]);
    }

    /// Each record has its name, its handle unless any will do, and its own groups.
    fn write_table(&mut self, kind: &str, subclass: &str, records: &[(&str, Option<u32>, &[Group])]) {
        let table = self.allocate_handle();
        self.write_groups(&[(0, &"TABLE"), (2, &kind), (5, &format_handle(table)), (330, &0)]);
        self.write_groups(&[(100, &"AcDbSymbolTable"), (70, &records.len())]);
        if kind == "DIMSTYLE" {
            self.write_groups(&[(100, &"AcDbDimStyleTable")]);
        }
        for (name, handle, groups) in records {
            let handle = handle.unwrap_or_else(|| self.allocate_handle());
            self.begin_record(kind, handle, table);
            self.write_groups(&[(100, &"AcDbSymbolTableRecord"), (100, &subclass), (2, name), (70, &0)]);
            self.write_groups(groups);
        }
        self.write_groups(&[(0, &"ENDTAB")]);
    }

    fn write_tables(&mut self, content: &DxfContent, blocks: &[(String, u32)]) {
        let (center, size) = (content.bounds.get_center(), content.bounds.get_size().max(DVec2::ONE));
        let view: &[Group] = &[(12, &center.x), (22, &-center.y), (40, &(size.max_element() * 1.1))];
        self.write_table("VPORT", "AcDbViewportTableRecord", &[("*Active", None, view)]);
        let solid: &[Group] = &[(3, &""), (72, &65), (73, &0), (40, &0.0)];
        self.write_table(
            "LTYPE",
            "AcDbLinetypeTableRecord",
            &["ByBlock", "ByLayer", "Continuous"].map(|it| (it, None, solid)),
        );
        let (layers, plot_style) = ([&[("0", 7)], &content.layers[..]].concat(), format_handle(PLOT_STYLE));
        let groups: Vec<[Group; 3]> = layers
            .iter()
            .map(|(_, color)| [(62, color as _), (6, &"Continuous" as _), (390, &plot_style as _)])
            .collect();
        let layers: Vec<_> = layers.iter().zip(&groups).map(|((name, _), groups)| (*name, None, &groups[..])).collect();
        self.write_table("LAYER", "AcDbLayerTableRecord", &layers);
        let font: &[Group] = &[(40, &0.0), (41, &1.0), (50, &0.0), (71, &0), (42, &2.5), (3, &"arial.ttf"), (4, &"")];
        self.write_table("STYLE", "AcDbTextStyleTableRecord", &[("Standard", None, font)]);
        self.write_table("VIEW", "", &[]);
        self.write_table("UCS", "", &[]);
        self.write_table("APPID", "AcDbRegAppTableRecord", &[("ACAD", None, &[])]);
        let unit_factor = if content.units == Units::Metric { 0.1 } else { 1.0 / 25.4 };
        // DIMSCALE, DIMEXE, DIMTXT, DIMTSZ, DIMLFAC, DIMGAP, DIMTIH, DIMTOH, DIMTAD, DIMZIN and DIMDEC.
        let lengths: [Group; 4] =
            [(40, &ANNOTATION_SCALE), (44, &0.9), (140, &(TEXT_MM * CAP_HEIGHT_FRACTION)), (142, &0.6)];
        let text: [Group; 7] = [(144, &unit_factor), (147, &0.7), (73, &0), (74, &0), (77, &1), (78, &8), (271, &1)];
        let style = [&lengths[..], &text].concat();
        self.write_table(
            "DIMSTYLE",
            "AcDbDimStyleTableRecord",
            &[("Standard", None, &[]), (DIMENSION_STYLE, None, &style)],
        );
        let records: Vec<_> = blocks.iter().map(|(name, handle)| (name.as_str(), Some(*handle), &[][..])).collect();
        self.write_table("BLOCK_RECORD", "AcDbBlockTableRecord", &records);
    }

    fn write_entity(&mut self, (layer, shape): &Entity, owner: u32) {
        match shape {
            Shape::Polyline(contour) => {
                self.begin_entity("LWPOLYLINE", owner, layer, "AcDbPolyline");
                self.write_groups(&[(90, &contour.vertices.len()), (70, &u8::from(contour.closed))]);
                for vertex in &contour.vertices {
                    self.write_point(10, vertex.at);
                    if vertex.sweep_angle != 0.0 {
                        self.write_groups(&[(42, &-(vertex.sweep_angle / 4.0).tan())]);
                    }
                }
            }
            Shape::Text(text) => {
                self.begin_entity("TEXT", owner, layer, "AcDbText");
                self.write_point(10, text.at);
                let (height, angle) =
                    ((text.size * CAP_HEIGHT_FRACTION).round(), (-text.angle).rem_euclid(360.0) + 0.0);
                self.write_groups(&[(40, &height), (1, &escape_text(&text.content)), (50, &angle), (72, &1)]);
                self.write_point(11, text.at);
                self.write_groups(&[(100, &"AcDbText")]);
            }
        }
    }

    fn write_block(&mut self, (name, record): &(String, u32), entities: &[Entity]) {
        self.begin_entity("BLOCK", *record, "0", "AcDbBlockBegin");
        let is_anonymous = !SPACE_NAMES.contains(&name.as_str());
        self.write_groups(&[(2, name), (70, &u8::from(is_anonymous)), (10, &0.0), (20, &0.0), (3, name), (1, &"")]);
        entities.iter().for_each(|entity| self.write_entity(entity, *record));
        self.begin_entity("ENDBLK", *record, "0", "AcDbBlockEnd");
    }

    /// `block` holds the dimension's appearance until a CAD program edits it.
    fn write_dimension(&mut self, dimension: &Dimension, offset: DVec2, layer: &str, block: &str) {
        const LINEAR_WITH_OWN_BLOCK: u8 = 32;
        const MIDDLE_CENTER: u8 = 5;
        let [from, to] = dimension.ends.map(|end| end + offset);
        self.begin_entity("DIMENSION", MODEL_SPACE, layer, "AcDbDimension");
        self.write_groups(&[(280, &0), (2, &block)]);
        self.write_point(10, dimension.line_end + offset);
        self.write_point(11, dimension.text_center + offset);
        self.write_groups(&[(70, &LINEAR_WITH_OWN_BLOCK), (71, &MIDDLE_CENTER), (42, &from.distance(to))]);
        self.write_groups(&[(3, &DIMENSION_STYLE), (100, &"AcDbAlignedDimension")]);
        self.write_point(13, from);
        self.write_point(14, to);
        let angle = (-(to - from).to_angle().to_degrees()).rem_euclid(360.0) + 0.0;
        self.write_groups(&[(50, &angle), (100, &"AcDbRotatedDimension")]);
    }

    fn write_objects(&mut self) {
        let [groups, plot_styles, plot_style] =
            [GROUP_DICTIONARY, PLOT_STYLE_DICTIONARY, PLOT_STYLE].map(format_handle);
        let dictionary: &[Group] = &[(100, &"AcDbDictionary"), (281, &1)];
        self.begin_record("DICTIONARY", ROOT_DICTIONARY, 0);
        self.write_groups(dictionary);
        self.write_groups(&[(3, &"ACAD_GROUP"), (350, &groups), (3, &"ACAD_PLOTSTYLENAME"), (350, &plot_styles)]);
        self.begin_record("DICTIONARY", GROUP_DICTIONARY, ROOT_DICTIONARY);
        self.write_groups(dictionary);
        self.begin_record("ACDBDICTIONARYWDFLT", PLOT_STYLE_DICTIONARY, ROOT_DICTIONARY);
        self.write_groups(dictionary);
        self.write_groups(&[
            (3, &"Normal"),
            (350, &plot_style),
            (100, &"AcDbDictionaryWithDefault"),
            (340, &plot_style),
        ]);
        self.begin_record("ACDBPLACEHOLDER", PLOT_STYLE, PLOT_STYLE_DICTIONARY);
    }

    /// The whole file. CAD programs ignore `comments`, and drop them when they save.
    pub fn write_file(content: &DxfContent, comments: &[String]) -> String {
        const MILLIMETERS: u8 = 4;
        let mut body = Self { text: String::new(), last_handle: PAPER_SPACE };
        let mut blocks: Vec<_> = SPACE_NAMES.map(String::from).into_iter().zip([MODEL_SPACE, PAPER_SPACE]).collect();
        blocks.extend((1..=content.dimensions.len()).map(|number| (format!("*D{number}"), body.allocate_handle())));
        let dimensions = || content.dimensions.iter().zip(&blocks[SPACE_NAMES.len()..]);
        body.write_section("CLASSES", |_| {});
        body.write_section("TABLES", |writer| writer.write_tables(content, &blocks));
        body.write_section("BLOCKS", |writer| {
            blocks[..SPACE_NAMES.len()].iter().for_each(|block| writer.write_block(block, &[]));
            dimensions().for_each(|((.., entities), block)| writer.write_block(block, entities));
        });
        body.write_section("ENTITIES", |writer| {
            content.entities.iter().for_each(|entity| writer.write_entity(entity, MODEL_SPACE));
            dimensions().for_each(|((it, offset, _), (name, _))| {
                writer.write_dimension(it, *offset, content.dimension_layer, name)
            });
        });
        body.write_section("OBJECTS", Self::write_objects);
        body.write_groups(&[(0, &"EOF")]);

        let (mut head, Bounds { min, max }) = (Self { text: String::new(), last_handle: 0 }, content.bounds);
        comments.iter().for_each(|line| head.write_groups(&[(999, line)]));
        head.write_section("HEADER", |writer| {
            writer.write_groups(&[
                (9, &"$ACADVER"),
                (1, &"AC1024"),
                (9, &"$HANDSEED"),
                (5, &format_handle(body.last_handle + 1)),
            ]);
            writer.write_groups(&[(9, &"$INSUNITS"), (70, &MILLIMETERS), (9, &"$MEASUREMENT"), (70, &1)]);
            for (variable, corner) in [("$EXTMIN", DVec2::new(min.x, max.y)), ("$EXTMAX", DVec2::new(max.x, min.y))] {
                writer.write_groups(&[(9, &variable)]);
                writer.write_point(10, corner);
                writer.write_groups(&[(30, &0.0)]);
            }
        });
        head.text + &body.text
    }
}
