//! The PDF, SVG and DXF parsers and renderers. Each read is cancelled before segmentation, which allows many more rounds.

use std::sync::{Arc, atomic::Ordering};

use alcove_floorplan::readers::{self, ReadError, ReadOptions, ReadStage};
use fastrand::Rng;

use super::mutation::{iter_seeded_rounds, mutate_bytes, mutate_text};

/// Code and value pairs, with one of each entity that the reader draws and of each section that the library parses.
const DXF_PAIRS: &str = "0 SECTION 2 HEADER 9 $ACADVER 1 AC1015 9 $INSUNITS 70 4 9 $TDCREATE 40 2451544.9 \
9 $TDUPDATE 40 2451545.1 9 $HANDSEED 5 20 0 ENDSEC \
0 SECTION 2 TABLES 0 TABLE 2 LAYER 0 LAYER 2 WALL 62 7 70 0 0 ENDTAB 0 ENDSEC \
0 SECTION 2 BLOCKS 0 BLOCK 2 DOOR 10 0 20 0 0 ARC 10 0 20 0 40 80 50 0 51 90 0 LINE 10 0 20 0 11 0 21 80 0 ENDBLK 0 ENDSEC \
0 SECTION 2 ENTITIES 0 LWPOLYLINE 8 WALL 90 4 70 1 43 12 10 0 20 0 10 400 20 0 42 0.3 10 400 20 100 10 0 20 100 \
0 POLYLINE 8 WALL 66 1 70 0 0 VERTEX 10 200 20 0 42 1 0 VERTEX 10 200 20 100 0 SEQEND \
0 CIRCLE 10 50 20 50 40 20 230 -1 0 ELLIPSE 10 90 20 50 11 30 21 0 40 0.5 41 0 42 6 \
0 SPLINE 71 2 72 6 73 3 40 0 40 0 40 0 40 1 40 1 40 1 10 0 20 0 30 0 10 50 20 90 30 0 10 99 20 0 30 0 \
0 INSERT 2 DOOR 66 1 10 100 20 0 41 1 42 -1 50 90 0 ATTRIB 1 D1 2 TAG 10 5 20 5 40 3 0 SEQEND \
0 TEXT 10 60 20 60 40 9 1 K\\U+00FCche 0 MTEXT 10 250 20 60 40 9 1 {\\fArial;Bedroom}\\P3.5x3.4 1001 APP 1070 1 0 ENDSEC \
0 SECTION 2 OBJECTS 0 SPATIAL_INDEX 40 2460602.6 0 ENDSEC \
0 SECTION 2 THUMBNAILIMAGE 90 8 310 2800000001000000 0 ENDSEC 0 EOF";

/// Uncompressed and without a cross-reference table, so that a text mutation reaches the interpreter.
const PDF: &str = "%PDF-1.7
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 600 120] /Rotate 0 /Contents 4 0 R /Resources <<
/Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>>>> /XObject <</I 5 0 R /G 6 0 R>>
/ExtGState <</A <</ca 0.5 /LW 2>>>>
/Shading <</S <</ShadingType 2 /ColorSpace /DeviceGray /Coords [0 0 90 0]
/Function <</FunctionType 2 /Domain [0 1] /C0 [0] /C1 [1] /N 1>>>>>>>>>> endobj
4 0 obj <</Length 290>> stream
1 0 0 1 10 10 cm 8 w 0 0 400 100 re S 1 w [3 2] 0 d 200 0 m 200 40 240 80 280 80 c S 0.2 g 20 20 30 30 re f
BT /F 12 Tf 1 0 0 1 60 60 Tm 100 Tz (Bedroom 3.5 x 3.4) Tj ET q 40 0 0 40 300 10 cm /I Do Q
q /A gs /G Do Q q 410 0 90 50 re W n /S sh Q
endstream endobj
5 0 obj <</Type /XObject /Subtype /Image /Width 2 /Height 2 /BitsPerComponent 8 /ColorSpace /DeviceGray
/Decode [0 1] /Filter /ASCIIHexDecode /Length 9>> stream
00ff80c0>
endstream endobj
6 0 obj <</Type /XObject /Subtype /Form /BBox [0 0 90 90] /Matrix [1 0 0 1 5 5] /Group <</S /Transparency>> /Length 17>> stream
10 10 50 50 re B
endstream endobj
trailer <</Root 1 0 R>>
%%EOF";

const SVG: &str = "<svg xmlns='http://www.w3.org/2000/svg' viewBox=' 0 0 600 120 '>
<path d=' M 10 10 h 400 v 100 h -400 Z ' fill='none' stroke='#000' stroke-width=' 8 '/>
<g transform='translate( 10 10 ) scale( 1 ) rotate( 0 )' opacity=' 0.5 '>
<path d=' M 200 0 C 200 40 240 80 280 80 A 20 20 0 0 1 300 60 ' stroke='#000' stroke-dasharray=' 3 2 '/></g>
<text transform='matrix( 1 0 0 1 60 60 )' font-size=' 12 '>Bedroom</text></svg>";

/// The fraction of a read at which the drawing has been rendered and segmentation starts.
const SEGMENTATION_FRACTION: f64 = 0.15;

/// Returns whether the file was parsed and rendered. Panics if the reader did.
#[track_caller]
fn render_file(bytes: &[u8], seed: u64) -> bool {
    let mut options = ReadOptions { model_directory: None, model_cache_directory: None, ..ReadOptions::default() };
    let cancel = options.cancel.clone();
    options.progress =
        Arc::new(move |stage: ReadStage| cancel.store(stage.fraction() >= SEGMENTATION_FRACTION, Ordering::Relaxed));
    match readers::read_plan(bytes, &options) {
        Err(ReadError::Panicked(format)) => {
            panic!("seed {seed}: the {format:?} reader panicked on\n{}", String::from_utf8_lossy(bytes))
        }
        result => matches!(result, Err(ReadError::Cancelled)),
    }
}

#[track_caller]
fn assert_no_panic(original: &[u8], default_round_count: u64, mutate_file: impl Fn(&mut Rng) -> Vec<u8>) {
    assert!(render_file(original, 0), "the original file must be valid");
    let rendered = iter_seeded_rounds(default_round_count)
        .filter(|(seed, random)| render_file(&mutate_file(&mut random.clone()), *seed));
    assert!(rendered.count() as u64 > default_round_count / 10, "too few mutated files reached the renderer");
}

fn create_dxf() -> String {
    DXF_PAIRS.replace(' ', "\n")
}

/// Splits `text` at `separator`, and replaces one to three numeric tokens whose index satisfies `is_value`.
fn mutate_numbers(text: &str, separator: &str, is_value: fn(&usize) -> bool, random: &mut Rng) -> Vec<u8> {
    const EXTREMES: [&str; 12] = [
        "0",
        "-1",
        "0.00001",
        "255",
        "-32768",
        "65536",
        "2147483647",
        "-2147483648",
        "4294967296",
        "1e300",
        "NaN",
        "-inf",
    ];
    let mut tokens: Vec<&str> = text.split(separator).collect();
    let indices: Vec<usize> =
        (0..tokens.len()).filter(is_value).filter(|index| tokens[*index].parse::<f64>().is_ok()).collect();
    for _ in 0..random.u8(1..4) {
        tokens[*random.choice(&indices).unwrap()] = random.choice(EXTREMES).unwrap();
    }
    tokens.join(separator).into_bytes()
}

#[test]
fn a_mutated_dxf_does_not_panic() {
    let dxf = create_dxf();
    assert_no_panic(dxf.as_bytes(), 200, |random| match random.u8(..4) {
        0 => mutate_text(&dxf, random).into_bytes(),
        1 => mutate_bytes(dxf.as_bytes(), random),
        _ => mutate_numbers(&dxf, "\n", |index| index % 2 == 1, random),
    });
}

#[test]
fn a_mutated_pdf_does_not_panic() {
    let pdf = PDF.replace('[', "[ ").replace(']', " ]").replace(">>", " >>");
    assert_no_panic(pdf.as_bytes(), 100, |random| match random.u8(..4) {
        0 => mutate_text(&pdf, random).into_bytes(),
        1 => mutate_bytes(pdf.as_bytes(), random),
        _ => mutate_numbers(&pdf, " ", |_| true, random),
    });
}

#[test]
fn a_mutated_svg_does_not_panic() {
    assert_no_panic(SVG.as_bytes(), 100, |random| mutate_numbers(SVG, " ", |_| true, random));
}

#[test]
fn extreme_strokes_are_rejected_before_rendering() {
    let files = [
        create_dxf().replace("\n43\n12\n", "\n43\n2147483647\n"),
        SVG.replace("stroke-width=' 8 '", "stroke-width='2147483647'"),
        PDF.replace("200 0 m", "200 2000000000 m").replace("Length 290", "Length 299"),
    ];
    for file in files {
        assert_eq!(
            readers::read_plan(file.as_bytes(), &ReadOptions::default()).unwrap_err(),
            ReadError::RenderBudgetExceeded
        );
    }
}
