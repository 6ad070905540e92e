//! Changes to the catalogs, which the operator makes from the page or the command line.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
};

use alcove_catalog::{CatalogImportReport, CatalogName, JobContext, StoreOrigin, SyncProgress};
use alcove_pathtracer::run_at_low_priority;
use alcove_protocol::Result;
pub use alcove_protocol::catalog_jobs::{CatalogJobOutput, CatalogRequest, CsvImportOptions};
use alcove_tools::{CancellationToken, Engine, get_unix_time_ms, shop::browse};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::{AdminContext, AdminOperation};

/// Runs `request`. Meanwhile `GetCatalogProgress` reports its progress under `job_id`, which the caller chooses.
#[derive(Serialize, Deserialize)]
pub struct CatalogJob {
    pub job_id: String,
    pub request: CatalogRequest,
}

impl AdminOperation for CatalogJob {
    type Output = CatalogJobOutput;

    fn execute(self, context: &AdminContext, cancellation: &CancellationToken) -> Result<CatalogJobOutput> {
        let progress = context.catalog_jobs.register_job(self.job_id);
        let (report_progress, is_cancelled) = (|report| *progress.lock() = report, || cancellation.is_cancelled());
        let is_file_import = matches!(self.request, CatalogRequest::Import { .. });
        let run_job = || {
            let now_ms = get_unix_time_ms();
            let job = JobContext { now_ms, report_progress: &report_progress, is_cancelled: &is_cancelled };
            run_request(&context.engine, self.request, job)
        };
        // A large file is parsed on every core for seconds.
        let output = if is_file_import { run_at_low_priority(run_job) } else { run_job() }?;
        context.engine.broadcast_prices();
        Ok(output)
    }
}

fn run_request(engine: &Engine, request: CatalogRequest, job: JobContext) -> Result<CatalogJobOutput> {
    let shop = engine.shop();
    let build_output = |summary| Ok(CatalogJobOutput { ok: true, store: None, summary });
    let report = match request {
        CatalogRequest::Connect { domain, token } => shop.connect_address(&domain, token.as_deref(), job)?,
        CatalogRequest::Sync { store } => shop.sync_store(&store, job)?,
        CatalogRequest::Import { options: CsvImportOptions { name, file, currency }, csv } => {
            let name = if name.trim().is_empty() { CatalogName::FromFile(&file) } else { CatalogName::Explicit(&name) };
            shop.import_file(name, &csv, currency.as_deref(), job)?
        }
        CatalogRequest::Restore { store } => {
            let store = shop.restore_store(&store)?;
            let is_shopify = matches!(store.origin, StoreOrigin::Shopify { .. });
            let note = is_shopify.then(|| "If it had a token, connect it again with that.".into());
            CatalogImportReport { store, notes: note.into_iter().collect() }
        }
        CatalogRequest::EnableGlobal { country, key } => {
            let country = shop.enable_global_search(country.as_deref(), key.as_deref())?;
            return build_output(format!("Searches now go to Shopify too, for shops that deliver to {country}."));
        }
        CatalogRequest::DisableGlobal => {
            shop.disable_global_search()?;
            return build_output("Searches no longer go to Shopify.".into());
        }
        CatalogRequest::Remove { store } => {
            return build_output(format!("Removed {}. It can be restored.", shop.remove_store(&store)?.name));
        }
        CatalogRequest::Erase { store } => {
            return build_output(format!("Erased {}.", shop.erase_store(&store)?.name));
        }
    };
    let row =
        browse::list_stores(&shop.catalog()).into_iter().find(|row| row.id == report.store.id).unwrap_or_default();
    let plural = if row.products == 1 { "" } else { "s" };
    let mut summary = format!("{} has {} product{plural}, {} with a known size.", row.name, row.products, row.sized);
    summary.extend(report.notes.iter().map(|note| format!(" {note}")));
    Ok(CatalogJobOutput { ok: true, store: Some(row), summary })
}

/// Outputs zeros for a job that is not running.
#[derive(Serialize, Deserialize)]
pub struct GetCatalogProgress {
    pub job_id: String,
}

impl AdminOperation for GetCatalogProgress {
    type Output = SyncProgress;

    fn execute(self, context: &AdminContext, _: &CancellationToken) -> Result<SyncProgress> {
        let progress = context.catalog_jobs.progress_by_id.lock().get(&self.job_id).and_then(Weak::upgrade);
        Ok(progress.map(|progress| *progress.lock()).unwrap_or_default())
    }
}

/// The progress of each running `CatalogJob`.
#[derive(Default)]
pub(super) struct CatalogJobRegistry {
    progress_by_id: Mutex<HashMap<String, Weak<Mutex<SyncProgress>>>>,
}

impl CatalogJobRegistry {
    /// The job is listed until the returned value is dropped.
    fn register_job(&self, job_id: String) -> Arc<Mutex<SyncProgress>> {
        let (progress, mut progress_by_id) = (Arc::default(), self.progress_by_id.lock());
        progress_by_id.retain(|_, progress| progress.strong_count() > 0);
        progress_by_id.insert(job_id, Arc::downgrade(&progress));
        progress
    }
}
