//! Real OCR, with the model files downloaded from a stand-in for their hosts.

use std::{
    collections::HashMap,
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, atomic::Ordering},
};

use alcove_floorplan::{
    readers::{ModelSource, ParsedPlan, ReadError, ReadOptions, ReadStage, ScaleSource, read_plan},
    typeface::BuiltinFontResolver,
};
use image::ImageFormat;
use resvg::{tiny_skia, usvg};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use super::{
    EXPECTED_ROOM_SIZES_CM, FLAT_SVG, assert_room_sizes, create_offline_options, encode_image, render_svg,
    sort_rooms_by_size,
};

const DETECTOR_FILE: &str = "PP-OCRv6_det_small.onnx";
const RECOGNIZER_FILE: &str = "PP-OCRv6_rec_small.onnx";

/// Reads a file from the directory that `./test` installs the publisher's models into.
fn read_model_file(file_name: &str) -> Vec<u8> {
    let get_path = |variable| std::env::var_os(variable).map(PathBuf::from);
    let cache = || get_path("XDG_CACHE_HOME").unwrap_or_else(|| get_path("HOME").unwrap().join(".cache"));
    let directory = get_path("ALCOVE_TEST_MODELS").unwrap_or_else(|| cache().join("alcove/ocr-models"));
    fs::read(directory.join(file_name)).expect("run ./test once to install the OCR models")
}

/// Serves `files` by URL path and returns the base URL. Like ModelScope, it answers 403 without a `User-Agent`.
fn start_file_server(files: HashMap<String, Vec<u8>>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let base_url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for stream in listener.incoming() {
            let mut stream = stream.unwrap();
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let has_user_agent = head.iter().any(|line| line.to_lowercase().starts_with("user-agent: "));
            let (status, body) = match files.get(head[0].split(' ').nth(1).unwrap()) {
                _ if !has_user_agent => (403, &[][..]),
                Some(body) => (200, &body[..]),
                None => (404, &[][..]),
            };
            let head = format!("HTTP/1.1 {status} \r\nconnection: close\r\ncontent-length: {}\r\n\r\n", body.len());
            // A cancelled client closes the connection early.
            stream.write_all(head.as_bytes()).and_then(|()| stream.write_all(body)).ok();
        }
    });
    base_url
}

fn serve_rapidocr_files(read_file: impl Fn(&str) -> Vec<u8>) -> ModelSource {
    let files = [("det", DETECTOR_FILE), ("rec", RECOGNIZER_FILE)];
    let files = files.map(|(directory, file_name)| (format!("/{directory}/{file_name}"), read_file(file_name)));
    ModelSource::from_rapidocr_url(&start_file_server(files.into()))
}

fn serve_no_files() -> ModelSource {
    ModelSource::from_rapidocr_url(&start_file_server(HashMap::new()))
}

/// The second default source, with RapidOCR's weights in PaddlePaddle's layout: the alphabet is in a YAML file.
fn serve_paddlepaddle_files() -> ModelSource {
    // The alphabet is the model's last protobuf field: a 4-byte header, the key, a 4-byte header and the value.
    const KEY: &[u8] = b"\n\x09character";
    let mut recognizer = read_model_file(RECOGNIZER_FILE);
    let key_offset = recognizer.windows(KEY.len()).rposition(|window| window == KEY).unwrap();
    let alphabet = String::from_utf8(recognizer[key_offset + KEY.len() + 4..].to_vec()).unwrap();
    recognizer.truncate(key_offset - 4);
    let mut yaml = "PostProcess:\n  name: CTCLabelDecode\n  character_dict:\n".to_owned();
    for character in alphabet.lines() {
        let needs_quotes = character.starts_with(|first: char| first.is_ascii() && !first.is_ascii_alphabetic());
        let scalar = if needs_quotes { format!("'{}'", character.replace('\'', "''")) } else { character.into() };
        yaml += &format!("  - {scalar}\n");
    }

    let mut source = ModelSource::list_defaults().remove(1);
    let bodies = [read_model_file(DETECTOR_FILE), yaml.into_bytes(), recognizer];
    let paths = source.files.iter().map(|file| format!("/{}", file.file_name));
    let base_url = start_file_server(paths.zip(bodies.clone()).collect());
    for (file, body) in source.files.iter_mut().zip(bodies) {
        file.url = format!("{base_url}/{}", file.file_name);
        (file.byte_count, file.sha256) = (body.len() as u64, hex::encode(Sha256::digest(body)));
    }
    source
}

fn render_apartment_with_text() -> Vec<u8> {
    let resolvers = usvg::Resolvers { font: &BuiltinFontResolver, ..Default::default() };
    let tree = usvg::Tree::from_str(FLAT_SVG, &usvg::Options::default(), &resolvers).unwrap();
    let mut pixmap = tiny_skia::Pixmap::new(631, 511).unwrap();
    resvg::render(&tree, tiny_skia::Transform::from_scale(0.6, 0.6), &mut pixmap.as_mut());
    let pixels = pixmap.data().iter().copied().step_by(4).collect();
    encode_image(&image::GrayImage::from_vec(631, 511, pixels).unwrap(), ImageFormat::Png)
}

fn create_options(cache: &Path, model_sources: Vec<ModelSource>) -> ReadOptions {
    ReadOptions { model_cache_directory: Some(cache.into()), model_sources, ..create_offline_options() }
}

#[track_caller]
fn assert_names_and_scale(plan: &ParsedPlan) {
    let outline = plan.to_metric_outline();
    let names: Vec<_> = sort_rooms_by_size(&outline).iter().map(|room| room.name.as_deref()).collect();
    assert_eq!(names, [Some("Living room"), Some("Bedroom"), None, Some("Hall")], "{:?}", plan.list_notes());
    assert_eq!(plan.scale.source, ScaleSource::PrintedSizes);
    assert_room_sizes(&outline, &EXPECTED_ROOM_SIZES_CM, 6.0);
}

#[test]
fn the_first_read_downloads_the_models_with_progress_and_later_reads_use_the_cache() {
    let (cache, image) = (TempDir::new().unwrap(), render_apartment_with_text());
    let stages = Arc::new(Mutex::new(Vec::new()));
    let recorded_stages = stages.clone();
    let options = ReadOptions {
        progress: Arc::new(move |stage| recorded_stages.lock().unwrap().push(stage)),
        ..create_options(cache.path(), vec![serve_rapidocr_files(read_model_file)])
    };
    assert_names_and_scale(&read_plan(&image, &options).unwrap());
    let mut downloads = std::mem::take(&mut *stages.lock().unwrap());
    downloads.retain(|stage| matches!(stage, ReadStage::Downloading { .. }));
    downloads.dedup();
    let expected = (0..=31).map(|received_mb| ReadStage::Downloading { received_mb, total_mb: 31 });
    assert_eq!(downloads, expected.collect::<Vec<_>>());

    assert_names_and_scale(&read_plan(&image, &create_options(cache.path(), vec![serve_no_files()])).unwrap());
}

#[test]
fn the_second_source_replaces_a_damaged_cache_when_the_first_fails() {
    let cache = TempDir::new().unwrap();
    fs::write(cache.path().join(DETECTOR_FILE), "truncated").unwrap();
    let options = create_options(cache.path(), vec![serve_no_files(), serve_paddlepaddle_files()]);
    assert_names_and_scale(&read_plan(&render_apartment_with_text(), &options).unwrap());
}

#[test]
fn a_failed_download_reports_each_cause_writes_no_file_and_does_not_prevent_wall_detection() {
    let cache = TempDir::new().unwrap();
    let options = create_options(cache.path(), vec![serve_no_files(), serve_rapidocr_files(|_| b"corrupt".into())]);
    let plan = read_plan(&encode_image(&render_svg(FLAT_SVG, 0.5), ImageFormat::Png), &options).unwrap();
    assert_eq!(plan.outline.rooms.len(), 4);
    let expected = "127.0.0.1 answered HTTP 404; 127.0.0.1 sent a file with the wrong checksum";
    assert!(plan.list_notes().concat().contains(expected), "{:?}", plan.list_notes());
    assert_eq!(fs::read_dir(cache.path()).unwrap().count(), 0);
}

#[test]
fn a_canceled_download_aborts_and_writes_no_file() {
    let cache = TempDir::new().unwrap();
    let mut options = create_options(cache.path(), vec![serve_rapidocr_files(read_model_file)]);
    let cancel = options.cancel.clone();
    options.progress = Arc::new(move |stage| {
        cancel.store(matches!(stage, ReadStage::Downloading { received_mb: 1.., .. }), Ordering::Relaxed)
    });
    assert_eq!(
        read_plan(&encode_image(&render_svg(FLAT_SVG, 0.5), ImageFormat::Png), &options).unwrap_err(),
        ReadError::Cancelled
    );
    assert_eq!(fs::read_dir(cache.path()).unwrap().count(), 0);
}
