//! A sync against a mock store with Shopify's pagination limit.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
    sync::Arc,
};

use alcove_catalog::{
    CatalogImportReport, CatalogService, JobContext, MemoryStorage, ShopSettings, shopify::StoreConnection,
};
use serde_json::{Value, json};

const PRODUCT_COUNT: usize = 25_120;
const MAX_PAGINATION_DEPTH: usize = 25_000;

/// The response to a `ProductsResponse` query. `group_size` consecutive products share each creation time.
fn create_response(variables: &Value, group_size: usize) -> String {
    let parse_number = |value: &Value| value.as_str()?.trim_matches(|digit: char| !digit.is_ascii_digit()).parse().ok();
    let [first_group, depth]: [usize; 2] = ["filter", "after"].map(|key| parse_number(&variables[key]).unwrap_or(0));
    let (start, page_size) = (first_group * group_size + depth, variables["first"].as_u64().unwrap() as usize);
    if depth + page_size > MAX_PAGINATION_DEPTH {
        return json!({"errors": [{"message": "Platform limit for pagination (25000 items) exceeded"}]}).to_string();
    }
    let rest = r#""title":"","descriptionHtml":"","productType":"","onlineStoreUrl":"","media":{"nodes":[]},"variants":{"pageInfo":{"hasNextPage":false},
        "nodes":[{"id":"1","availableForSale":true,"price":{"amount":"1","currencyCode":"EUR"},"selectedOptions":[]}]}"#;
    let format_product = |index| format!(r#"{{"handle":"p{index}","createdAt":"{}",{rest}}}"#, index / group_size);
    let nodes = (start..PRODUCT_COUNT).take(page_size).map(format_product).collect::<Vec<_>>().join(",");
    let page_info =
        json!({"hasNextPage": start + page_size < PRODUCT_COUNT, "endCursor": (depth + page_size).to_string()});
    format!(r#"{{"data":{{"shop":{{"name":"Large"}},"products":{{"pageInfo":{page_info},"nodes":[{nodes}]}}}}}}"#)
}

/// Syncs a mock store, and returns the report and the number of products stored.
fn sync_mock_store(group_size: usize) -> (CatalogImportReport, usize) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for stream in listener.incoming() {
            let mut stream = BufReader::new(stream.unwrap());
            let headers: Vec<_> =
                stream.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
            let length = headers.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok()).unwrap();
            let request: Value = serde_json::from_reader(stream.by_ref().take(length)).unwrap();
            let body = create_response(&request["variables"], group_size);
            stream
                .get_mut()
                .write_all(format!("HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n{body}").as_bytes())
                .unwrap();
        }
    });
    let settings = ShopSettings { allow: vec![origin.clone()], ..ShopSettings::default() };
    let shop = CatalogService::open(Arc::new(MemoryStorage::default()), settings).unwrap();
    let report = shop.connect_store(StoreConnection::new(&origin, None).unwrap(), JobContext::from_time(0)).unwrap();
    let product_count = shop.catalog().find_store("Large").unwrap().products().len();
    (report, product_count)
}

#[test]
fn a_sync_reads_past_the_pagination_limit() {
    let (report, product_count) = sync_mock_store(7);
    assert_eq!((product_count, report.notes), (PRODUCT_COUNT, Vec::new()));
}

#[test]
fn a_sync_truncated_by_the_pagination_limit_reports_the_limit() {
    let (report, product_count) = sync_mock_store(PRODUCT_COUNT);
    assert_eq!(product_count, MAX_PAGINATION_DEPTH);
    assert!(report.notes.concat().contains("only its oldest 25000"));
}
