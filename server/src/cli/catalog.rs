//! `alcove catalog`.

use std::{
    io::IsTerminal,
    path::{Path, PathBuf},
    time::Duration,
};

use alcove_catalog::{SyncProgress, global, spreadsheet};
use alcove_protocol::{Result, ToolError};
use alcove_tools::generate_random_hex;
use clap::{Args, Subcommand};
use serde_json::json;

use super::{
    CliContext,
    io::{CLEAR_LINE, print_line, read_file, replace_control_chars, write_output},
    store_check::{check_global_catalog, check_store},
};
use crate::admin::{
    AdminClient,
    catalog::{CatalogJob, CatalogRequest, CsvImportOptions, GetCatalogProgress},
    products::{ListProducts, ListedProduct},
};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(500);
const JOB_ID_BYTES: usize = 8;

#[derive(Subcommand)]
pub enum CatalogCommand {
    /// Read the products of a Shopify store, a WooCommerce shop or a feed's address, and keep them for use offline
    Connect(StoreArgs),
    /// Read a connected store again
    Sync { store: String },
    /// Import a saved product page, a spreadsheet (CSV or xlsx) or a Google Merchant feed. It replaces an earlier import of the same shop's file
    Import {
        file: PathBuf,
        /// The catalogue to create or replace [default: named after the file]
        #[arg(long)]
        name: Option<String>,
        /// The currency of its prices, such as EUR. It is asked for if the file names none
        #[arg(long, value_name = "CODE")]
        currency: Option<String>,
    },
    /// List every product, with its size as far as it is known
    List {
        #[arg(long)]
        json: bool,
        /// Only this store's
        #[arg(long)]
        store: Option<String>,
    },
    /// Write the built-in range as a product CSV that Shopify imports
    Export {
        /// Write to this file, and not to standard output
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Remove a store or an imported file, and forget its token. Pieces in homes stay
    Remove { store: String },
    /// Bring back a removed catalogue, with its corrections
    Restore { store: String },
    /// Delete a removed catalogue for good
    Erase { store: String },
    /// Turn the live search of all Shopify shops on or off. While it is on, the words of a search go to Shopify
    Global {
        #[arg(value_parser = ["on", "off"])]
        state: String,
        #[command(flatten)]
        options: GlobalArgs,
    },
    /// Try a live store from its products to a checkout link, or all Shopify shops as `global`. It keeps nothing and buys nothing
    Check {
        #[command(flatten)]
        store: StoreArgs,
        #[command(flatten)]
        options: GlobalArgs,
    },
}

#[derive(Args)]
pub struct GlobalArgs {
    /// For all Shopify shops: the buyer's country, such as DE [default: `country` in alcove.toml]
    #[arg(long, value_name = "CODE")]
    country: Option<String>,
    /// For all Shopify shops, if Shopify asks for one: CLIENT_ID:CLIENT_SECRET, or a bearer token
    #[arg(long, env = "ALCOVE_GLOBAL_CATALOG_KEY", hide_env_values = true)]
    key: Option<String>,
}

#[derive(Args)]
pub struct StoreArgs {
    /// The store's address, such as acme.myshopify.com
    domain: String,
    /// A Storefront token, for a store behind a password or with sizes in metafields
    #[arg(long, env = "ALCOVE_SHOP_TOKEN", hide_env_values = true)]
    token: Option<String>,
}

impl CatalogCommand {
    pub async fn run(self, context: &CliContext) -> Result<()> {
        match self {
            Self::Connect(StoreArgs { domain, token }) => {
                run_job(context, CatalogRequest::Connect { domain, token }).await
            }
            Self::Sync { store } => run_job(context, CatalogRequest::Sync { store }).await,
            Self::Remove { store } => run_job(context, CatalogRequest::Remove { store }).await,
            Self::Restore { store } => run_job(context, CatalogRequest::Restore { store }).await,
            Self::Erase { store } => run_job(context, CatalogRequest::Erase { store }).await,
            Self::Import { file, name, currency } => import_csv(context, &file, name, currency).await,
            Self::List { json, store } => {
                let products = context.send_request(ListProducts { store }).await?;
                if json {
                    print_line(json!(products))
                } else {
                    products.iter().map(format_product).try_for_each(print_line)
                }
            }
            Self::Export { output } => write_output(output.as_deref(), &spreadsheet::export_builtin_csv()),
            Self::Global { state, options: GlobalArgs { country, key } } => {
                let is_on = state == "on";
                run_job(
                    context,
                    if is_on { CatalogRequest::EnableGlobal { country, key } } else { CatalogRequest::DisableGlobal },
                )
                .await
            }
            Self::Check { store, options: GlobalArgs { country, key } } if store.domain == global::STORE_ID => {
                tokio::task::block_in_place(|| {
                    check_global_catalog(country.as_deref(), key.as_deref(), context.config.shop.clone())
                })
            }
            Self::Check { store: StoreArgs { domain, token }, .. } => {
                tokio::task::block_in_place(|| check_store(&domain, token.as_deref(), context.config.shop.clone()))
            }
        }
    }
}

/// If the file lacks a currency, prompts for one on a terminal, and otherwise fails naming `--currency`.
async fn import_csv(context: &CliContext, path: &Path, name: Option<String>, currency: Option<String>) -> Result<()> {
    let csv = read_file(path, spreadsheet::MAX_FILE_BYTES)?;
    let file = path.file_stem().unwrap_or_default().to_string_lossy().into();
    let options = CsvImportOptions { name: name.unwrap_or_default(), file, currency };
    let detail = match run_job(context, CatalogRequest::Import { options: options.clone(), csv: csv.clone() }).await {
        Err(error) if error.parameter.as_deref() == Some("currency") => replace_control_chars(&error.detail),
        result => return result,
    };
    let mut currency = String::new();
    if std::io::stdin().is_terminal() && std::io::stderr().is_terminal() {
        eprint!("{detail}\nCurrency, such as EUR or USD: ");
        tokio::task::block_in_place(|| std::io::stdin().read_line(&mut currency)).ok();
    }
    if currency.trim().is_empty() {
        return Err(ToolError::invalid(detail, "Import it again with --currency and a code such as EUR or USD."));
    }
    run_job(context, CatalogRequest::Import { options: CsvImportOptions { currency: Some(currency), ..options }, csv })
        .await
}

/// Runs `request` and prints its summary. On a terminal it shows the progress meanwhile.
async fn run_job(context: &CliContext, request: CatalogRequest) -> Result<()> {
    let (client, job_id) = (AdminClient::connect(&context.config).await?, generate_random_hex(JOB_ID_BYTES)?);
    let is_terminal = std::io::stderr().is_terminal();
    let result = tokio::select! {
        result = client.send_request(CatalogJob { job_id: job_id.clone(), request }) => result,
        never = poll_progress(&client, &job_id), if is_terminal => match never {},
    };
    if is_terminal {
        eprint!("{CLEAR_LINE}");
    }
    print_line(replace_control_chars(&result?.summary))
}

async fn poll_progress(client: &AdminClient, job_id: &str) -> std::convert::Infallible {
    loop {
        tokio::time::sleep(PROGRESS_INTERVAL).await;
        match client.send_request(GetCatalogProgress { job_id: job_id.into() }).await.unwrap_or_default() {
            SyncProgress { product_count: 0, wait_seconds: 0 } => {}
            SyncProgress { product_count, wait_seconds: 0 } => eprint!("{CLEAR_LINE}{product_count} products…"),
            SyncProgress { product_count, wait_seconds } => {
                eprint!("{CLEAR_LINE}{product_count} products. Waiting {wait_seconds} s, as the store asks…");
            }
        }
    }
}

fn format_product(ListedProduct { id, title, kind, default_variant: variant, .. }: &ListedProduct) -> String {
    let lengths = [variant.width_cm, variant.depth_cm, variant.height_cm];
    let size = lengths.map(|length| length.map_or("?".into(), |length| json!(length).to_string())).join(" x ") + " cm";
    let price = [&variant.price, &variant.currency].map(|text| text.as_deref().unwrap_or_default()).join(" ");
    replace_control_chars(&format!("{:<14} {size:<24} {:>14}  {title}  ({id})", kind.as_str(), price.trim()))
}
