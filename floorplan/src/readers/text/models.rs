//! Loads the OCR models from the model directory.

use std::path::Path;

use rten::Model;
use yaml_rust2::YamlLoader;

use crate::readers::ReadError;

pub const DETECTOR_FILE: &str = "PP-OCRv6_det_small.onnx";
pub const RECOGNIZER_FILE: &str = "PP-OCRv6_rec_small.onnx";
/// PaddlePaddle's `inference.yml`. RapidOCR's recognizer has the alphabet in its metadata instead.
pub const ALPHABET_FILE: &str = "PP-OCRv6_rec_small.yml";

pub struct OcrModels {
    pub detector: Model,
    pub recognizer: Model,
    /// The text of each of the recognizer's output classes. Class 0 is the CTC blank.
    pub alphabet: Vec<String>,
}

impl OcrModels {
    /// The error names the file but not `directory`, because visitors see it.
    pub fn load(directory: &Path) -> Result<Self, ReadError> {
        let file_error =
            |file_name| ReadError::Failed(format!("the text reader's file {file_name} is missing or damaged"));
        let load_model = |file_name| Model::load_file(directory.join(file_name)).map_err(|_| file_error(file_name));
        let (detector, recognizer) = (load_model(DETECTOR_FILE)?, load_model(RECOGNIZER_FILE)?);
        let characters = match recognizer.metadata().get("character") {
            Some(characters) => characters.lines().map(String::from).collect(),
            None => read_alphabet(&directory.join(ALPHABET_FILE)).ok_or_else(|| file_error(ALPHABET_FILE))?,
        };
        let alphabet = [String::new()].into_iter().chain(characters).chain([" ".into()]).collect();
        Ok(Self { detector, recognizer, alphabet })
    }
}

/// An entry that YAML does not read as a string becomes an empty one, so that the later classes keep their indices.
fn read_alphabet(path: &Path) -> Option<Vec<String>> {
    let documents = YamlLoader::load_from_str(&std::fs::read_to_string(path).ok()?).ok()?;
    let entries = documents.first()?["PostProcess"]["character_dict"].as_vec()?;
    Some(entries.iter().map(|entry| entry.as_str().unwrap_or_default().to_owned()).collect())
}
