//! The TCP accept loop. It enforces `MAX_CONNECTIONS` and shuts down gracefully.

use std::{pin::pin, sync::Arc, time::Duration};

use alcove_protocol::ToolError;
use axum::{Router, serve::Listener};
use hyper::{
    Request,
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    io::AsyncWriteExt,
    net::TcpListener,
    sync::{Semaphore, watch},
    time::timeout,
};

use super::{
    peer::{PeerPolicy, TrustedPeer},
    socket::{ClientSocket, IO_TIMEOUT},
};
use crate::state::{AppState, SharedState};

const MAX_CONNECTIONS: usize = 4000;
const MIN_CONNECTIONS: usize = 16;
/// Connections over the limit that are accepted at once, only to be answered with 503.
const MAX_REJECTED_CONNECTIONS: usize = 64;
/// File descriptors reserved for the database and for outgoing requests.
const RESERVED_FILE_COUNT: usize = 128;
const MAX_HEADER_BYTES: usize = 64 << 10;
/// How long requests in progress may take after shutdown begins.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(10);

/// Serves `router` until `state` begins to shut down and the requests in progress have finished.
pub async fn accept_connections(
    mut listener: TcpListener,
    router: Router,
    peer_policy: PeerPolicy,
    state: SharedState,
) {
    let max_connections = raise_file_limit();
    let permits = Arc::new(Semaphore::new(max_connections));
    let rejection_permits = Arc::new(Semaphore::new(MAX_REJECTED_CONNECTIONS));
    // Each connection holds a receiver, so `closed` waits for all of them.
    let active_connections = watch::Sender::new(());
    loop {
        let (stream, client_address) = tokio::select! {
            accepted = Listener::accept(&mut listener) => accepted,
            () = state.wait_for_shutdown() => break,
        };
        let Ok(server_address) = stream.local_addr() else { continue };
        if let Ok(permit) = permits.clone().try_acquire_owned() {
            let (router, state, active_guard) = (router.clone(), state.clone(), active_connections.subscribe());
            tokio::spawn(async move {
                let peer = peer_policy.check_peer(client_address, server_address).await;
                serve_connection(ClientSocket::new(stream, permit), peer, router, &state).await;
                drop(active_guard);
            });
        } else if let Ok(permit) = rejection_permits.clone().try_acquire_owned() {
            tokio::spawn(reject_connection(ClientSocket::new(stream, permit), max_connections));
        }
    }
    drop(listener);
    timeout(SHUTDOWN_TIMEOUT, active_connections.closed()).await.ok();
}

/// Raises the limit on open files as far as is needed and allowed. Returns how many connections it permits.
fn raise_file_limit() -> usize {
    let overhead = MAX_REJECTED_CONNECTIONS + RESERVED_FILE_COUNT;
    let requested = (MAX_CONNECTIONS + overhead) as u64;
    let file_limit = rlimit::increase_nofile_limit(requested).map_or(requested, |limit| limit.min(requested));
    let max_connections = (file_limit as usize).saturating_sub(overhead).max(MIN_CONNECTIONS);
    if max_connections < MAX_CONNECTIONS {
        tracing::warn!(connections = max_connections, "the system's limit on open files allows few connections");
    }
    max_connections
}

async fn serve_connection(socket: ClientSocket, peer: TrustedPeer, router: Router, state: &AppState) {
    let (read_meter, router) = (socket.read_meter.clone(), TowerToHyperService::new(router));
    let service = service_fn(move |mut request: Request<_>| {
        request.extensions_mut().insert(read_meter.clone());
        request.extensions_mut().insert(peer);
        router.call(request)
    });
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(IO_TIMEOUT).max_buf_size(MAX_HEADER_BYTES);
    let mut connection = pin!(builder.serve_connection(TokioIo::new(socket), service).with_upgrades());
    tokio::select! {
        _ = connection.as_mut() => return,
        () = state.wait_for_shutdown() => {}
    }
    connection.as_mut().graceful_shutdown();
    connection.await.ok();
}

async fn reject_connection(mut socket: ClientSocket, max_connections: usize) {
    let detail = format!("The studio has {max_connections} connections open.");
    let body = ToolError::unavailable(detail, "Try again in a minute.").into_result().to_string();
    let head = "HTTP/1.1 503 Service Unavailable\r\ncontent-type: application/json\r\nconnection: close";
    socket.write_all(format!("{head}\r\ncontent-length: {}\r\n\r\n{body}", body.len()).as_bytes()).await.ok();
}
