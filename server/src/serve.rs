//! `alcove serve`: startup, logging and shutdown.

use std::{
    io::IsTerminal,
    net::{Ipv4Addr, Ipv6Addr, SocketAddr},
};

use alcove_protocol::{Result, ToolError};
use tokio::net::TcpListener;
use tracing_subscriber::{filter::Targets, prelude::*};

use crate::{
    config::AppConfig,
    data_directory::{DataDirectory, LockOutcome, ServerInfo},
    http::{connections::accept_connections, peer::PeerPolicy},
    routes::build_router,
    state::{AppState, SharedState},
};

/// Serves until Ctrl-C or SIGTERM. `on_listening` receives the origin to open in a browser.
pub async fn run_server(config: &AppConfig, on_listening: impl FnOnce(&str) -> Result<()>) -> Result<()> {
    let directory = DataDirectory::from_config(config);
    let lock = match directory.acquire_lock().await? {
        LockOutcome::Acquired(lock) => lock,
        LockOutcome::HeldByServer(server) => {
            let detail = format!("Alcove is serving this data directory already, at {}.", server.browser_origin);
            return Err(ToolError::unavailable(detail, "Open that, or choose another directory with --data."));
        }
    };
    init_logging(config);
    let state = AppState::open(config.clone())?;
    state.engine.shop().load_products()?;
    let map_bind_error = |error| {
        let detail = format!("Cannot listen on {}: {error}.", config.listen_address);
        ToolError::unavailable(detail, "Choose another port with --port.")
    };
    let listener = TcpListener::bind(config.listen_address).await.map_err(map_bind_error)?;
    let address = listener.local_addr().map_err(map_bind_error)?;
    let peer_policy = if config.is_hosted() { PeerPolicy::Nobody } else { PeerPolicy::from_listener(address) };
    let server = build_server_info(config, address);
    state.engine.resources().set_base_url(server.browser_origin.clone());
    spawn_signal_handler(state.clone());
    directory.write_server_file(&server)?;
    on_listening(&server.browser_origin)?;
    tracing::info!(listening = %address, hosted = config.is_hosted(), "started");

    accept_connections(listener, build_router(state.clone()), peer_policy, state).await;
    directory.remove_server_file();
    // An edit may still be committing, so the lock is held until the process exits.
    std::mem::forget(lock);
    tracing::info!("stopped");
    Ok(())
}

fn init_logging(config: &AppConfig) {
    let subscriber = tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_ansi(std::io::stderr().is_terminal())
        // Reporting a failed write would panic if standard error is a file on a full disk.
        .log_internal_errors(false);
    let filter = Targets::new().with_target("alcove", tracing::Level::INFO);
    match config.log_json {
        true => subscriber.json().finish().with(filter).init(),
        false => subscriber.finish().with(filter).init(),
    }
}

/// `address` is the listener's, with its actual port.
fn build_server_info(config: &AppConfig, mut address: SocketAddr) -> ServerInfo {
    if address.ip().is_unspecified() {
        address.set_ip(if address.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() });
    }
    let local_origin = format!("http://{address}");
    let browser_origin = match &config.public_origin {
        Some(origin) => origin.clone(),
        None if address.ip() == Ipv4Addr::LOCALHOST => format!("http://localhost:{}", address.port()),
        None => local_origin.clone(),
    };
    ServerInfo { shared_origin: config.get_shared_origin(&browser_origin), browser_origin, local_origin }
}

/// Begins the shutdown on Ctrl-C or SIGTERM. The SIGTERM handler is installed before this returns.
fn spawn_signal_handler(state: SharedState) {
    #[cfg(unix)]
    let sigterm = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate());
    tokio::spawn(async move {
        let termination = async {
            #[cfg(unix)]
            if let Ok(mut sigterm) = sigterm {
                sigterm.recv().await;
                return;
            }
            std::future::pending().await
        };
        tokio::select! {
            _ = tokio::signal::ctrl_c() => {}
            () = termination => {}
        }
        state.begin_shutdown();
    });
}
