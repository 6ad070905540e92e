//! All settings. A flag overrides the environment, which overrides the settings file.

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr},
    path::{Path, PathBuf},
    time::Duration,
};

use alcove_catalog::ShopSettings;
use alcove_floorplan::readers::OcrSettings;
use alcove_protocol::{Result, ToolError};
use alcove_tools::store::{ModelQuota, PhotoQuota, VisitorQuota, restrict_to_owner};
use clap::{Args, builder::BoolishValueParser};
use reqwest::Url;
use serde::Deserialize;

const SETTINGS_FILE_NAME: &str = "alcove.toml";
const DEFAULT_PORT: u16 = 7878;
const DEFAULT_VISITOR_QUOTA_MB: u32 = 100;
const DEFAULT_TOTAL_VISITOR_QUOTA_MB: u32 = 2000;
const DEFAULT_MODEL_CAP: u32 = 100;
const DEFAULT_PHOTO_CAP: u32 = 100;
/// The daily cap on all callers' photographs, as a multiple of `photo_cap`.
const TOTAL_PHOTO_CAP_FACTOR: f64 = 20.0;
/// The daily cap on all callers' requests to the model, as a multiple of `model_cap`.
const TOTAL_MODEL_CAP_FACTOR: u64 = 20;
const DEFAULT_MODEL_TIMEOUT_SECONDS: u64 = 120;

/// The validated settings, with defaults applied.
#[derive(Clone)]
pub struct AppConfig {
    pub data_directory: PathBuf,
    pub listen_address: SocketAddr,
    /// `public_url`, serialized as a browser's `Origin` header.
    pub public_origin: Option<String>,
    open_to_visitors: bool,
    pub visitor_quota: VisitorQuota,
    pub origin_trial_token: Option<String>,
    pub log_json: bool,
    /// `None` unless a model name is set, together with a key or a base URL.
    pub model: Option<ModelConfig>,
    pub model_for_everyone: bool,
    pub model_quota: ModelQuota,
    pub photo_quota: PhotoQuota,
    pub shop: ShopSettings,
    pub ocr: OcrSettings,
}

#[derive(Clone)]
pub struct ModelConfig {
    pub name: String,
    pub api_key: Option<String>,
    pub base_url: Option<String>,
    /// Maximum wait for the next event of a stream.
    pub idle_timeout: Duration,
}

#[derive(Args)]
pub struct ConfigArgs {
    /// Where homes are kept [default: the platform's data folder]
    #[arg(long, global = true, env = "ALCOVE_DATA", value_name = "DIR")]
    data: Option<PathBuf>,
    /// The settings file [default: alcove.toml in the data folder]
    #[arg(long, global = true, env = "ALCOVE_CONFIG", value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    settings: ServerSettings,
}

// The settings from one source. The field names are the settings file's keys, and the doc comments are `--help` text.
#[derive(Args, Default, Deserialize)]
#[command(next_help_heading = "Server settings")]
#[serde(default, deny_unknown_fields)]
struct ServerSettings {
    /// The port to listen on; 0 takes any free one [default: 7878]
    #[arg(long, global = true, env = "ALCOVE_PORT")]
    port: Option<u16>,
    /// The address to listen on. Any but loopback turns access control on [default: 127.0.0.1]
    #[arg(long, global = true, env = "ALCOVE_HOST")]
    host: Option<String>,
    /// The address that visitors use, such as https://plan.example.com. It turns access control on
    #[arg(long, global = true, env = "ALCOVE_PUBLIC_URL", value_name = "URL")]
    public_url: Option<String>,
    /// Let anyone who connects make homes, within the storage quotas [default: invited people only]
    #[arg(long, global = true, env = "ALCOVE_OPEN_TO_VISITORS", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", value_parser = BoolishValueParser::new(), value_name = "BOOL")]
    open_to_visitors: Option<bool>,
    /// The storage quota of one visitor [default: 100]
    #[arg(long, global = true, env = "ALCOVE_VISITOR_QUOTA", value_name = "MB")]
    visitor_quota: Option<u32>,
    /// The storage quota of all visitors together [default: 2000]
    #[arg(long, global = true, env = "ALCOVE_TOTAL_VISITOR_QUOTA", value_name = "MB")]
    total_visitor_quota: Option<u32>,
    /// A WebMCP origin-trial token for the public address
    #[arg(long, global = true, env = "ALCOVE_ORIGIN_TRIAL", value_name = "TOKEN")]
    origin_trial: Option<String>,
    /// Write the log as JSON lines
    #[arg(long, global = true, env = "ALCOVE_LOG_JSON", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", value_parser = BoolishValueParser::new(), value_name = "BOOL")]
    log_json: Option<bool>,
    /// The model for the assistant and for reading plans, at OPENAI_BASE_URL with OPENAI_API_KEY
    #[arg(long, global = true, env = "ALCOVE_MODEL")]
    model: Option<String>,
    /// Let everyone who may edit a home use the model [default: the operator and the people they allow]
    #[arg(long, global = true, env = "ALCOVE_MODEL_FOR_EVERYONE", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", value_parser = BoolishValueParser::new(), value_name = "BOOL")]
    model_for_everyone: Option<bool>,
    /// How many requests to the model one person may make in a day; all together may make 20 times that [default: 100]
    #[arg(long, global = true, env = "ALCOVE_MODEL_CAP", value_name = "N")]
    model_cap: Option<u32>,
    /// How many photographs of the default size one person may take in a day; all together may take 20 times that [default: 100]
    #[arg(long, global = true, env = "ALCOVE_PHOTO_CAP", value_name = "N")]
    photo_cap: Option<u32>,
    /// How many seconds the model may stay silent [default: 120]
    #[arg(long, global = true, env = "ALCOVE_MODEL_TIMEOUT", value_name = "SECONDS")]
    model_timeout: Option<u64>,
    #[arg(skip)]
    openai_api_key: Option<String>,
    #[arg(skip)]
    openai_base_url: Option<String>,
    #[arg(skip)]
    shop: ShopSettings,
}

impl AppConfig {
    /// Merges `args` with the environment and the settings file.
    pub fn load(args: ConfigArgs) -> Result<Self> {
        let data_directory = args.data.map_or_else(get_default_data_directory, Ok)?;
        let default_file = data_directory.join(SETTINGS_FILE_NAME);
        let file = args.config.or_else(|| default_file.exists().then(|| default_file.clone()));
        let file_settings = file.as_deref().map(ServerSettings::from_file).transpose()?.unwrap_or_default();
        if file_settings.openai_api_key.is_some() {
            restrict_to_owner(&default_file);
        }
        let (openai_api_key, openai_base_url) = (read_variable("OPENAI_API_KEY"), read_variable("OPENAI_BASE_URL"));
        let settings = ServerSettings { openai_api_key, openai_base_url, ..args.settings }.with_fallback(file_settings);

        let has_model_server = settings.openai_api_key.is_some() || settings.openai_base_url.is_some();
        let photo_cap = f64::from(settings.photo_cap.unwrap_or(DEFAULT_PHOTO_CAP));
        let model_cap = u64::from(settings.model_cap.unwrap_or(DEFAULT_MODEL_CAP));
        Ok(Self {
            data_directory,
            listen_address: SocketAddr::new(
                parse_host(settings.host.as_deref())?,
                settings.port.unwrap_or(DEFAULT_PORT),
            ),
            public_origin: settings.public_url.as_deref().map(parse_public_origin).transpose()?,
            open_to_visitors: settings.open_to_visitors.unwrap_or_default(),
            visitor_quota: VisitorQuota {
                per_visitor_mb: settings.visitor_quota.unwrap_or(DEFAULT_VISITOR_QUOTA_MB),
                total_mb: settings.total_visitor_quota.unwrap_or(DEFAULT_TOTAL_VISITOR_QUOTA_MB),
            },
            origin_trial_token: settings.origin_trial,
            log_json: settings.log_json.unwrap_or_default(),
            model: settings.model.filter(|_| has_model_server).map(|name| ModelConfig {
                name,
                api_key: settings.openai_api_key.filter(|key| !key.is_empty()),
                base_url: settings.openai_base_url,
                idle_timeout: Duration::from_secs(settings.model_timeout.unwrap_or(DEFAULT_MODEL_TIMEOUT_SECONDS)),
            }),
            model_for_everyone: settings.model_for_everyone.unwrap_or_default(),
            photo_quota: PhotoQuota { per_caller: photo_cap, total: photo_cap * TOTAL_PHOTO_CAP_FACTOR },
            model_quota: ModelQuota { per_caller: model_cap, total: model_cap * TOTAL_MODEL_CAP_FACTOR },
            shop: settings.shop,
            ocr: OcrSettings {
                model_directory: read_variable("ALCOVE_MODELS").map(PathBuf::from),
                download_url: read_variable("ALCOVE_MODELS_URL"),
            },
        })
    }

    /// Whether other computers can reach the server, in which case the operator must sign in too.
    pub fn is_hosted(&self) -> bool {
        self.public_origin.is_some() || !self.listen_address.ip().is_loopback()
    }

    pub fn is_open_to_visitors(&self) -> bool {
        self.is_hosted() && self.open_to_visitors
    }

    /// The URL of the MCP endpoint, which is the audience of OAuth tokens. `None` if the studio offers no OAuth, which
    /// needs a public URL with TLS or on loopback.
    pub fn get_oauth_resource(&self) -> Option<String> {
        let is_secure = |origin: &&String| {
            reqwest::Url::parse(origin).is_ok_and(|url| url.scheme() == "https" || is_loopback_url(&url))
        };
        self.public_origin.as_ref().filter(is_secure).map(|origin| format!("{origin}/mcp"))
    }

    /// The origin of links for other devices, given the `origin` in use here. They cannot open `localhost`, so a server
    /// that listens on all interfaces is named by its address on the network.
    pub fn get_shared_origin(&self, origin: &str) -> String {
        let find_network_origin = || {
            let port = origin.strip_prefix("http://localhost").or(origin.strip_prefix("http://127.0.0.1"))?;
            let interfaces = self.listen_address.ip().is_unspecified().then(if_addrs::get_if_addrs)?.ok()?;
            let mut active = interfaces.iter().filter(|interface| interface.is_oper_up() && !interface.is_loopback());
            Some(format!("http://{}{port}", active.find(|interface| interface.ip().is_ipv4())?.ip()))
        };
        self.public_origin.clone().or_else(find_network_origin).unwrap_or_else(|| origin.into())
    }
}

pub fn is_loopback_url(url: &reqwest::Url) -> bool {
    matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"))
}

impl ServerSettings {
    fn from_file(path: &Path) -> Result<Self> {
        let to_error = |cause: String| {
            ToolError::invalid(format!("{} cannot be read: {cause}.", path.display()), "See docs/hosting.md.")
        };
        let text = std::fs::read_to_string(path).map_err(|error| to_error(error.to_string()))?;
        // The parser's `Display` would quote the line, which may contain a key.
        toml::from_str(&text).map_err(|error| {
            let preceding_text = text.get(..error.span().map_or(0, |span| span.start)).unwrap_or_default();
            to_error(format!("line {}: {}", preceding_text.matches('\n').count() + 1, error.message()))
        })
    }

    /// Takes each unset value from `fallback`.
    fn with_fallback(self, fallback: Self) -> Self {
        Self {
            port: self.port.or(fallback.port),
            host: self.host.or(fallback.host),
            public_url: self.public_url.or(fallback.public_url),
            origin_trial: self.origin_trial.or(fallback.origin_trial),
            open_to_visitors: self.open_to_visitors.or(fallback.open_to_visitors),
            visitor_quota: self.visitor_quota.or(fallback.visitor_quota),
            total_visitor_quota: self.total_visitor_quota.or(fallback.total_visitor_quota),
            model_for_everyone: self.model_for_everyone.or(fallback.model_for_everyone),
            log_json: self.log_json.or(fallback.log_json),
            model: self.model.or(fallback.model),
            photo_cap: self.photo_cap.or(fallback.photo_cap),
            model_cap: self.model_cap.or(fallback.model_cap),
            model_timeout: self.model_timeout.or(fallback.model_timeout),
            openai_api_key: self.openai_api_key.or(fallback.openai_api_key),
            openai_base_url: self.openai_base_url.or(fallback.openai_base_url),
            shop: fallback.shop,
        }
    }
}

/// An empty environment variable counts as unset.
fn read_variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty())
}

fn get_default_data_directory() -> Result<PathBuf> {
    let directories = directories::ProjectDirs::from("", "", "alcove");
    directories.map(|directories| directories.data_dir().to_owned()).ok_or_else(|| {
        ToolError::unavailable("This account has no home directory.", "Name a data directory with --data.")
    })
}

fn parse_host(host: Option<&str>) -> Result<IpAddr> {
    match host {
        None | Some("localhost") => Ok(Ipv4Addr::LOCALHOST.into()),
        Some(host) => host.trim_matches(['[', ']']).parse().map_err(|_| {
            ToolError::invalid_parameter(
                "host",
                "be an IP address",
                host,
                "Use 127.0.0.1, or 0.0.0.0 for all interfaces.",
            )
        }),
    }
}

fn parse_public_origin(public_url: &str) -> Result<String> {
    match Url::parse(public_url) {
        Ok(url) if ["http", "https"].contains(&url.scheme()) && url.path() == "/" => {
            Ok(url.origin().ascii_serialization())
        }
        _ => Err(ToolError::invalid_parameter(
            "public_url",
            "be an http or https URL with no path",
            public_url,
            "Write it as https://plan.example.com.",
        )),
    }
}
