//! Gzip for dynamic HTML and JSON. Static assets are compressed at build time.

use std::ops::Range;

use axum::{
    body::HttpBody,
    http::{HeaderValue, Response, header},
};
use tower_http::compression::{CompressionLayer, Predicate};

/// A smaller body gains nothing, and a larger one takes too long to compress.
const COMPRESSIBLE_BYTES: Range<u64> = 4 << 10..4 << 20;
const COMPRESSIBLE_MEDIA_TYPES: [&[u8]; 2] = [b"text/html", b"application/json"];

/// Excludes streams, whose size is unknown, since compression would delay their events.
#[derive(Clone)]
pub struct CompressionPredicate;

impl Predicate for CompressionPredicate {
    fn should_compress<B: HttpBody>(&self, response: &Response<B>) -> bool {
        let media_type = response.headers().get(header::CONTENT_TYPE).map_or(&[][..], HeaderValue::as_bytes);
        COMPRESSIBLE_MEDIA_TYPES.iter().any(|prefix| media_type.starts_with(prefix))
            && response.body().size_hint().exact().is_some_and(|size| COMPRESSIBLE_BYTES.contains(&size))
    }
}

pub fn build_compression_layer() -> CompressionLayer<CompressionPredicate> {
    CompressionLayer::new().compress_when(CompressionPredicate)
}
