use std::{
    io::{Read, Write},
    net::TcpListener,
};

use alcove_catalog::{
    ErrorCause,
    http::{HttpClient, RequestLimits, is_public_address},
    shopify::StoreConnection,
};
use reqwest::Url;

/// Starts a local server that sends `response` once, and returns its origin.
fn start_mock_server(response: Vec<u8>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let mut stream = listener.accept().unwrap().0;
        assert!(stream.read(&mut [0; 4096]).unwrap() > 0);
        stream.write_all(&response).ok();
    });
    origin
}

#[test]
fn special_purpose_addresses_are_not_public() {
    let private = "0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 169.254.0.9 172.31.0.1 192.168.1.1 198.18.0.1 224.0.0.1 255.255.255.255 \
        :: ::1 ::ffff:10.0.0.1 64:ff9b::7f00:1 2001::1 2001:db8::1 2002:7f00:1:: fc00::1 fe80::1 ff02::1";
    private.split(' ').for_each(|address| assert!(!is_public_address(address.parse().unwrap()), "{address}"));
    "23.227.38.65 172.32.0.1 100.128.0.1 2620:127:f00f::1"
        .split(' ')
        .for_each(|address| assert!(is_public_address(address.parse().unwrap())));
}

#[test]
fn a_url_must_be_public_https_or_allowlisted() {
    let fetcher = HttpClient::new(&["http://127.0.0.1:9000/".into()]).unwrap();
    let is_accepted = |address: &str| fetcher.check_url(&Url::parse(address).unwrap()).is_ok();
    let rejected = "http://shop.example https://localhost https://LOCALHOST./ https://a.localhost https://intranet https://2130706433 \
        https://0x7f.1 https://[::1] https://me@shop.example file:///a http://127.0.0.1:9001 https://127.0.0.1:9000";
    rejected.split(' ').for_each(|address| assert!(!is_accepted(address), "{address}"));
    assert!(is_accepted("https://shop.example/a") && is_accepted("http://127.0.0.1:9000/a"));
}

#[test]
fn redirects_are_validated_and_body_size_is_limited() {
    let unlisted = TcpListener::bind("127.0.0.1:0").unwrap();
    let redirect = start_mock_server(
        format!("HTTP/1.1 302 Found\r\nlocation: http://{}/\r\n\r\n", unlisted.local_addr().unwrap()).into(),
    );
    let oversized = start_mock_server([b"HTTP/1.1 200 OK\r\n\r\n".as_slice(), &vec![0; 3 << 20]].concat());
    let fetcher = HttpClient::new(&[redirect.clone(), oversized.clone()]).unwrap();
    let fetch = |origin: &str| {
        fetcher.get(&Url::parse(origin).unwrap(), RequestLimits::for_waiting_user(1)).err().map(|error| error.cause)
    };
    assert_eq!(fetch(&redirect), Some(ErrorCause::ForbiddenAddress));
    assert_eq!(fetch(&oversized), Some(ErrorCause::TooLarge));
    unlisted.set_nonblocking(true).unwrap();
    assert!(unlisted.accept().is_err(), "it was never connected to");
}

#[test]
fn store_addresses_normalize_to_one_domain() {
    for typed in [
        "acme",
        " ACME.myshopify.com ",
        "https://acme.myshopify.com/products/a?b",
        "https://admin.shopify.com/store/acme/x",
    ] {
        assert_eq!(StoreConnection::new(typed, None).unwrap().get_domain(), "acme.myshopify.com");
    }
    assert!(StoreConnection::new("", None).is_err() && StoreConnection::new("acme", Some("a\r\nb")).is_err());
}
