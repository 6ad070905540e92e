//! The operator's requests from the command line. They run in this process if it can lock the data directory, and
//! otherwise on the running server.

pub mod accounts;
pub mod catalog;
mod client;
pub mod homes;
pub mod products;

use std::sync::Arc;

use alcove_protocol::Result;
use alcove_tools::{CancellationToken, Engine};
pub use client::AdminClient;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::state::{CancelOnDrop, run_blocking};

/// The route that takes an `AdminRequest`.
pub const ADMIN_ROUTE: &str = "/api/admin";

/// One kind of `AdminRequest`, with the type of its output.
pub trait AdminOperation: Into<AdminRequest> + Send + 'static {
    type Output: Serialize + DeserializeOwned + Send + 'static;
    /// Whether open tabs must be authorized again afterwards.
    const REVOKES_ACCESS: bool = false;

    /// May block. A long operation stops, and changes nothing, when `cancellation` is set.
    fn execute(self, context: &AdminContext, cancellation: &CancellationToken) -> Result<Self::Output>;
}

#[derive(Clone)]
pub struct AdminContext {
    engine: Arc<Engine>,
    catalog_jobs: Arc<catalog::CatalogJobRegistry>,
}

impl AdminContext {
    pub fn new(engine: Arc<Engine>) -> Self {
        Self { engine, catalog_jobs: Arc::default() }
    }

    /// Executes `operation` on the blocking pool. Dropping the future cancels it.
    pub async fn run_operation<T: AdminOperation>(&self, operation: T) -> Result<T::Output> {
        let (context, cancellation) = (self.clone(), CancellationToken::default());
        let _cancel_guard = CancelOnDrop(cancellation.clone());
        run_blocking(move || operation.execute(&context, &cancellation)).await
    }
}

macro_rules! define_admin_request {
    ($($module:ident::$operation:ident),* $(,)?) => {
        /// The serialized form of any `AdminOperation`.
        #[derive(Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum AdminRequest {
            $($operation($module::$operation),)*
        }

        $(impl From<$module::$operation> for AdminRequest {
            fn from(operation: $module::$operation) -> Self {
                Self::$operation(operation)
            }
        })*

        impl AdminRequest {
            pub fn revokes_access(&self) -> bool {
                match self {
                    $(Self::$operation(_) => $module::$operation::REVOKES_ACCESS,)*
                }
            }

            /// Runs the operation and serializes its output.
            pub async fn dispatch(self, context: &AdminContext) -> Result<Value> {
                match self {
                    $(Self::$operation(operation) => context.run_operation(operation).await.map(|output| json!(output)),)*
                }
            }
        }
    };
}

define_admin_request! {
    accounts::CreateOperatorLink,
    accounts::InvitePerson,
    accounts::ListPeople,
    accounts::SetModelPermission,
    accounts::RemovePerson,
    accounts::ListSessions,
    accounts::EndSession,
    accounts::EndAllSessions,
    catalog::CatalogJob,
    catalog::GetCatalogProgress,
    homes::CallTool,
    homes::ImportHome,
    homes::GetDocument,
    homes::GetChatView,
    homes::CreateGrant,
    homes::RestoreBackup,
    products::ListProducts,
}
