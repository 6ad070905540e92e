//! Downloads the OCR models, PP-OCRv6 small by PaddlePaddle (Apache-2.0), and verifies their checksums.

use std::{io::Read, path::Path, time::Duration};

use reqwest::{Url, blocking::Client};
use sha2::{Digest, Sha256};

use super::models::{ALPHABET_FILE, DETECTOR_FILE, RECOGNIZER_FILE};
use crate::readers::{ReadError, ReadOptions, ReadStage};

const MODELSCOPE_URL: &str = "https://www.modelscope.cn/models/RapidAI/RapidOCR/resolve/v3.10.0/onnx/PP-OCRv6";
const HUGGING_FACE_DETECTOR_URL: &str =
    "https://huggingface.co/PaddlePaddle/PP-OCRv6_small_det_onnx/resolve/28fe5895c24fd108c19eb3e8479f4ab385fbfc62";
const HUGGING_FACE_RECOGNIZER_URL: &str =
    "https://huggingface.co/PaddlePaddle/PP-OCRv6_small_rec_onnx/resolve/b8f84f0b80c529de40b4fbb3544b84fa7233a513";

/// ModelScope's CDN answers 403 to a request without this header.
const USER_AGENT: &str = concat!("Alcove/", env!("CARGO_PKG_VERSION"));
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// Applies to each read, so a slow connection can still finish.
const READ_TIMEOUT: Duration = Duration::from_secs(20);
/// Progress is reported, and cancellation checked, after each chunk.
const CHUNK_BYTES: u64 = 1 << 18;

/// One file of a [`ModelSource`].
#[derive(Clone, Debug)]
pub struct RemoteFile {
    /// The file's name in the model directory.
    pub file_name: &'static str,
    pub url: String,
    pub byte_count: u64,
    /// Lower-case hexadecimal.
    pub sha256: String,
}

/// A host's complete set of OCR model files, in download order.
#[derive(Clone, Debug)]
pub struct ModelSource {
    pub files: Vec<RemoteFile>,
}

impl RemoteFile {
    fn new(file_name: &'static str, url: String, byte_count: u64, sha256: &str) -> Self {
        Self { file_name, url, byte_count, sha256: sha256.into() }
    }

    fn has_matching_checksum(&self, bytes: &[u8]) -> bool {
        hex::encode(Sha256::digest(bytes)) == self.sha256
    }
}

impl ModelSource {
    /// RapidOCR's files, in `det/` and `rec/` under `base_url`.
    pub fn from_rapidocr_url(base_url: &str) -> Self {
        let base_url = base_url.trim().trim_end_matches('/');
        let files = vec![
            RemoteFile::new(
                DETECTOR_FILE,
                format!("{base_url}/det/{DETECTOR_FILE}"),
                9_929_594,
                "090f04abcd9d9a7498bc4ebf677e4cb9bdce1fe4197ddb7e529f1ef44e1ff94f",
            ),
            RemoteFile::new(
                RECOGNIZER_FILE,
                format!("{base_url}/rec/{RECOGNIZER_FILE}"),
                21_234_383,
                "6f327246b50388f3c176ae304bd95767ea6dc0c9ae92153ef8cbe210b3c14884",
            ),
        ];
        Self { files }
    }

    /// RapidOCR's files on ModelScope, and then PaddlePaddle's on Hugging Face.
    pub fn list_defaults() -> Vec<Self> {
        // This recognizer has no alphabet in its metadata, so the alphabet is saved before it.
        let hugging_face_files = vec![
            RemoteFile::new(
                DETECTOR_FILE,
                format!("{HUGGING_FACE_DETECTOR_URL}/inference.onnx"),
                9_880_512,
                "d73e0058b7a8086bbd57f3d10b8bcd4ff95363f67e06e2762b5e814fe9c9410e",
            ),
            RemoteFile::new(
                ALPHABET_FILE,
                format!("{HUGGING_FACE_RECOGNIZER_URL}/inference.yml"),
                150_579,
                "ab078671bb49f06228eadccd34f1bb501e157f7a047095ffb943ba81512c77d1",
            ),
            RemoteFile::new(
                RECOGNIZER_FILE,
                format!("{HUGGING_FACE_RECOGNIZER_URL}/inference.onnx"),
                21_159_378,
                "5435fd747c9e0efe15a96d0b378d5bd157e9492ed8fd80edf08f30d02fa24634",
            ),
        ];
        vec![Self::from_rapidocr_url(MODELSCOPE_URL), Self { files: hugging_face_files }]
    }
}

/// Saves the files that are missing or damaged in `directory`, from the first of `options.model_sources` that delivers them.
pub fn download_models(directory: &Path, options: &ReadOptions) -> Result<(), ReadError> {
    #[expect(deprecated, reason = "the other provider takes minutes to build")]
    rustls::crypto::ring::default_provider().install_default().ok();
    let client = Client::builder().user_agent(USER_AGENT).connect_timeout(CONNECT_TIMEOUT).timeout(READ_TIMEOUT);
    let client = client.build().map_err(ReadError::from_cause)?;
    let mut causes = Vec::new();
    for source in &options.model_sources {
        match download_source(&client, source, directory, options) {
            Err(ReadError::Failed(cause)) => causes.push(cause),
            result => return result,
        }
    }
    Err(ReadError::Failed(format!("the text reader could not be downloaded: {}", causes.join("; "))))
}

fn download_source(
    client: &Client,
    source: &ModelSource,
    directory: &Path,
    options: &ReadOptions,
) -> Result<(), ReadError> {
    let missing_files: Vec<_> = source.files.iter().filter(|file| !is_file_cached(file, directory)).collect();
    let total_bytes = missing_files.iter().map(|file| file.byte_count).sum();
    let mut saved_bytes = 0;
    for file in missing_files {
        let report_progress =
            |file_bytes| options.report_progress(ReadStage::from_download(saved_bytes + file_bytes, total_bytes));
        let bytes = download_file(client, file, report_progress)?;
        write_atomically(directory, file.file_name, &bytes)
            .map_err(|error| ReadError::Failed(format!("{} could not be saved ({error})", file.file_name)))?;
        saved_bytes += file.byte_count;
    }
    Ok(())
}

fn is_file_cached(file: &RemoteFile, directory: &Path) -> bool {
    std::fs::read(directory.join(file.file_name)).is_ok_and(|bytes| file.has_matching_checksum(&bytes))
}

/// An error names the host but not the URL, which may hold the operator's credentials.
fn download_file(
    client: &Client,
    file: &RemoteFile,
    report_progress: impl Fn(u64) -> Result<(), ReadError>,
) -> Result<Vec<u8>, ReadError> {
    let url = Url::parse(&file.url)
        .map_err(|error| ReadError::Failed(format!("ALCOVE_MODELS_URL is not a URL ({error})")))?;
    let host = url.host_str().unwrap_or_default().to_owned();
    let host_error = |cause: &str| ReadError::Failed(format!("{host} {cause}"));
    report_progress(0)?;
    let response = client.get(url).send().map_err(|_| host_error("cannot be reached"))?;
    if !response.status().is_success() {
        return Err(host_error(&format!("answered HTTP {}", response.status().as_u16())));
    }
    let (mut body, mut bytes) = (response.take(file.byte_count), Vec::new());
    while body.by_ref().take(CHUNK_BYTES).read_to_end(&mut bytes).map_err(|_| host_error("stopped sending"))? > 0 {
        report_progress(bytes.len() as u64)?;
    }
    if !file.has_matching_checksum(&bytes) {
        return Err(host_error("sent a file with the wrong checksum"));
    }
    Ok(bytes)
}

/// Writes to a temporary file and renames it, so that an interrupted write leaves no partial model.
fn write_atomically(directory: &Path, file_name: &str, bytes: &[u8]) -> std::io::Result<()> {
    std::fs::create_dir_all(directory)?;
    let file = tempfile::NamedTempFile::new_in(directory)?;
    std::fs::write(&file, bytes)?;
    file.as_file().sync_all()?;
    file.persist(directory.join(file_name))?;
    Ok(())
}
