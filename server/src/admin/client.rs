//! The command line's connection to the data directory.

use alcove_protocol::{Result, ToolError};

use super::{ADMIN_ROUTE, AdminContext, AdminOperation, AdminRequest};
use crate::{
    config::AppConfig,
    data_directory::{DataDirectory, DirectoryLock, LockOutcome},
    state::open_engine,
};

pub struct AdminClient {
    transport: AdminTransport,
    /// The origin that the operator opens in a browser.
    pub browser_origin: String,
    /// The origin of links for other devices.
    pub shared_origin: String,
}

enum AdminTransport {
    InProcess { context: AdminContext, _lock: DirectoryLock },
    Http { client: reqwest::Client, url: String, operator_key: String },
}

impl AdminClient {
    /// Locks and opens the data directory, unless a server holds the lock.
    pub async fn connect(config: &AppConfig) -> Result<Self> {
        let directory = DataDirectory::from_config(config);
        match directory.acquire_lock().await? {
            LockOutcome::Acquired(lock) => {
                let default_origin = || format!("http://localhost:{}", config.listen_address.port());
                let (engine, browser_origin) =
                    (open_engine(config)?, config.public_origin.clone().unwrap_or_else(default_origin));
                engine.resources().set_base_url(browser_origin.clone());
                let transport = AdminTransport::InProcess { context: AdminContext::new(engine), _lock: lock };
                Ok(Self { transport, shared_origin: config.get_shared_origin(&browser_origin), browser_origin })
            }
            LockOutcome::HeldByServer(server) => {
                // Plain HTTP to this computer needs no proxy and no certificates.
                let client =
                    reqwest::Client::builder().no_proxy().tls_certs_only([]).build().map_err(map_http_error)?;
                let url = format!("{}{ADMIN_ROUTE}", server.local_origin);
                let transport =
                    AdminTransport::Http { client, url, operator_key: directory.load_or_create_operator_key()? };
                Ok(Self { transport, browser_origin: server.browser_origin, shared_origin: server.shared_origin })
            }
        }
    }

    pub async fn send_request<T: AdminOperation>(&self, operation: T) -> Result<T::Output> {
        match &self.transport {
            AdminTransport::InProcess { context, .. } => context.run_operation(operation).await,
            AdminTransport::Http { client, url, operator_key } => {
                let request = client.post(url).bearer_auth(operator_key).json::<AdminRequest>(&operation.into());
                let response = request.send().await.map_err(map_http_error)?;
                match response.status().is_success() {
                    true => response.json().await.map_err(map_http_error),
                    false => Err(ToolError::from_result(response.json().await.map_err(map_http_error)?)),
                }
            }
        }
    }
}

fn map_http_error(error: reqwest::Error) -> ToolError {
    if error.is_decode() {
        let detail = "The running server's response cannot be decoded.";
        return ToolError::unavailable(detail, "Restart the server, so that it has the same version as this command.");
    }
    let detail = format!("The running server did not answer ({}).", error.without_url());
    ToolError::unavailable(detail, "Try again. With the same call_id an edit is never made twice.")
}
