//! Identifies the operating-system account at the other end of a loopback connection.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
};

/// Root can read the data directory anyway, and relays connections for WSL and container runtimes.
const ROOT_UID: u32 = 0;

/// Request extension: whether the connection is the operator's without any credentials.
#[derive(Clone, Copy)]
pub struct TrustedPeer(pub bool);

/// Which connections are the operator's without any credentials.
#[derive(Clone, Copy)]
pub enum PeerPolicy {
    /// The studio is hosted, where even a local connection may come from a proxy.
    Nobody,
    /// Connections from the server's own user id.
    SameUser(u32),
    /// The system does not report the owners of sockets.
    AnyUser,
}

impl PeerPolicy {
    /// Finds the server's user id by querying its own socket, which listens at `address`.
    pub fn from_listener(address: SocketAddr) -> Self {
        let unspecified: IpAddr =
            if address.is_ipv4() { Ipv4Addr::UNSPECIFIED.into() } else { Ipv6Addr::UNSPECIFIED.into() };
        match find_socket_uid(address, SocketAddr::new(unspecified, 0)) {
            Ok(uid) => Self::SameUser(uid),
            Err(error) => {
                tracing::warn!(%error, "socket owners are unknown, so every account on this computer is the operator");
                Self::AnyUser
            }
        }
    }

    /// A client socket that cannot be found is not trusted: its owner may have closed it after sending a request.
    pub async fn check_peer(self, client: SocketAddr, server: SocketAddr) -> TrustedPeer {
        TrustedPeer(match self {
            Self::Nobody => false,
            Self::AnyUser => true,
            Self::SameUser(server_uid) => {
                let client_uid = tokio::task::spawn_blocking(move || find_socket_uid(client, server)).await;
                matches!(client_uid, Ok(Ok(uid)) if uid == server_uid || uid == ROOT_UID)
            }
        })
    }
}

/// Returns the user id of the open TCP socket from `source` to `destination`, whose port is 0 for a listener.
#[cfg(target_os = "linux")]
fn find_socket_uid(source: SocketAddr, destination: SocketAddr) -> io::Result<u32> {
    use netlink_packet_core::{NLM_F_REQUEST, NetlinkMessage, NetlinkPayload};
    use netlink_packet_sock_diag::{
        SockDiagMessage,
        constants::{AF_INET, AF_INET6, IPPROTO_TCP},
        inet::{ExtensionFlags, InetRequest, SocketId, StateFlags},
    };
    use netlink_sys::{Socket, protocols::NETLINK_SOCK_DIAG};

    const LOOPBACK_INTERFACE_INDEX: u32 = 1;
    const ANY_SOCKET_COOKIE: [u8; 8] = [0xff; 8];

    let mut request = NetlinkMessage::from(SockDiagMessage::InetRequest(InetRequest {
        family: if source.is_ipv4() { AF_INET } else { AF_INET6 },
        protocol: IPPROTO_TCP,
        extensions: ExtensionFlags::empty(),
        states: StateFlags::all(),
        socket_id: SocketId {
            source_address: source.ip(),
            source_port: source.port(),
            destination_address: destination.ip(),
            destination_port: destination.port(),
            interface_id: LOOPBACK_INTERFACE_INDEX,
            cookie: ANY_SOCKET_COOKIE,
        },
    }));
    request.header.flags = NLM_F_REQUEST;
    request.finalize();
    let mut bytes = vec![0; request.buffer_len()];
    request.serialize(&mut bytes);
    let socket = Socket::new(NETLINK_SOCK_DIAG)?;
    socket.send(&bytes, 0)?;
    let (bytes, _) = socket.recv_from_full()?;
    match NetlinkMessage::<SockDiagMessage>::deserialize(&bytes).map_err(io::Error::other)?.payload {
        // A closed socket has inode 0 and may report user id 0. With no match the kernel falls back to a listener.
        NetlinkPayload::InnerMessage(SockDiagMessage::InetResponse(response))
            if response.header.inode != 0 && response.header.socket_id.destination_port == destination.port() =>
        {
            Ok(response.header.uid)
        }
        _ => Err(io::ErrorKind::NotFound.into()),
    }
}

/// Returns the user id of the open TCP socket from `source` to `destination`, whose port is 0 for a listener.
/// Unless the server runs as root, `lsof` lists only its own account's sockets, so another's is not found.
#[cfg(not(target_os = "linux"))]
fn find_socket_uid(source: SocketAddr, destination: SocketAddr) -> io::Result<u32> {
    let program = if cfg!(target_os = "macos") { "/usr/sbin/lsof" } else { "lsof" };
    let selector = format!("-iTCP:{}", source.port());
    let output = std::process::Command::new(program).args(["-nPw", "-Fun", &selector]).output()?;
    let name_line = if destination.port() == 0 { format!("n{source}") } else { format!("n{source}->{destination}") };
    // Each process has a line `uUID`, followed by a line `nNAME` for each of its sockets.
    let mut uid = None;
    for line in String::from_utf8_lossy(&output.stdout).lines() {
        uid = line.strip_prefix('u').map_or(uid, |digits| digits.parse().ok());
        if let Some(uid) = uid.filter(|_| line == name_line) {
            return Ok(uid);
        }
    }
    Err(io::ErrorKind::NotFound.into())
}
