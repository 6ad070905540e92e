//! Operations on homes. A `home` field is a name or an id, and defaults to the home last used.

use std::{path::PathBuf, sync::Arc};

use alcove_protocol::{
    Result, ToolError,
    messages::{Actor, GrantRole},
    tools::{
        arrange::{FurnishHome, FurnishHomeOutput},
        rows::CreatedHome,
    },
};
use alcove_scene::{Home, PriceList};
use alcove_tools::{
    AccessScope, Caller, CancellationToken, Engine, LoadedHome, ToolInvocation, describe::describe_created_home,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{AdminContext, AdminOperation};
use crate::chat_view::{ChatView, ChatViewRequest};

/// Runs any tool as the operator, and outputs its result.
#[derive(Serialize, Deserialize)]
pub struct CallTool {
    pub tool: String,
    pub input: Value,
    pub actor: Actor,
    pub home: Option<String>,
    /// Whether `--yes` has confirmed a destructive change.
    pub is_confirmed: bool,
    /// It gets no reports from a call that is forwarded to a running server.
    #[serde(skip)]
    pub progress: alcove_tools::ProgressReporter,
}

impl AdminOperation for CallTool {
    type Output = Value;

    fn execute(self, context: &AdminContext, cancellation: &CancellationToken) -> Result<Value> {
        let call = ToolInvocation::new(
            Caller { home_id: self.home, ..Caller::from_operator(self.actor) },
            self.tool,
            self.input,
        );
        context.engine.try_call(&ToolInvocation {
            is_confirmed: self.is_confirmed,
            cancellation: cancellation.clone(),
            progress: self.progress,
            ..call
        })
    }
}

/// Stores a home that the command line has read from a file.
#[derive(Serialize, Deserialize)]
pub struct ImportHome {
    pub document: Box<Home>,
    pub furnish: bool,
    /// Whether a name that is taken is an error. Otherwise a number is appended.
    pub require_exact_name: bool,
}

/// What `alcove import` prints.
#[derive(Serialize, Deserialize)]
pub struct ImportHomeOutput {
    #[serde(flatten)]
    home: CreatedHome,
    #[serde(skip_serializing_if = "Option::is_none")]
    furnished: Option<FurnishHomeOutput>,
    ok: bool,
}

impl AdminOperation for ImportHome {
    type Output = ImportHomeOutput;

    fn execute(self, AdminContext { engine, .. }: &AdminContext, _: &CancellationToken) -> Result<ImportHomeOutput> {
        if self.require_exact_name {
            check_name_is_unique(engine, &self.document.settings.name)?;
        }
        let (document, furnished) = match self.furnish {
            true => engine
                .resources()
                .run_tool_on_unstored_home(*self.document, &FurnishHome::default())
                .map(|(home, output)| (home, Some(output)))?,
            false => (*self.document, None),
        };
        let home = engine.homes().create(&AccessScope::AllHomes, document)?;
        Ok(ImportHomeOutput { home: describe_created_home(engine.resources(), &home), furnished, ok: true })
    }
}

fn check_name_is_unique(engine: &Engine, name: &str) -> Result<()> {
    let lowercase_name = name.trim().to_lowercase();
    if engine
        .homes()
        .list(&AccessScope::AllHomes)?
        .iter()
        .any(|home| !home.deleted && home.name.to_lowercase() == lowercase_name)
    {
        let detail = format!("There is a home called \"{name}\" already, and an import never replaces one.");
        return Err(ToolError::invalid(detail, "Choose another name with --home."));
    }
    Ok(())
}

/// Reads what the MCP App shows, for `alcove mcp`.
#[derive(Serialize, Deserialize)]
pub struct GetChatView(pub ChatViewRequest);

impl AdminOperation for GetChatView {
    type Output = ChatView;

    fn execute(self, context: &AdminContext, _: &CancellationToken) -> Result<ChatView> {
        self.0.build_view(&context.engine, &AccessScope::AllHomes)
    }
}

/// Reads what the command line needs to export a home.
#[derive(Serialize, Deserialize)]
pub struct GetDocument {
    pub home: Option<String>,
    /// Whether to include the stored pictures and models that the document references.
    pub embed_files: bool,
}

#[derive(Serialize, Deserialize)]
pub struct GetDocumentOutput {
    pub document: Home,
    pub prices: PriceList,
}

impl AdminOperation for GetDocument {
    type Output = GetDocumentOutput;

    fn execute(self, AdminContext { engine, .. }: &AdminContext, _: &CancellationToken) -> Result<GetDocumentOutput> {
        let home = resolve_home(engine, self.home.as_deref())?;
        let (document, _) = home.get_confirmed_home();
        let prices = home.get_price_list(&engine.shop().catalog(), &document);
        let document = if self.embed_files { engine.homes().embed_stored_files(document)? } else { document };
        Ok(GetDocumentOutput { document, prices })
    }
}

/// Outputs the token of a new link or agent.
#[derive(Serialize, Deserialize)]
pub struct CreateGrant {
    pub home: Option<String>,
    pub role: GrantRole,
    pub name: String,
}

impl AdminOperation for CreateGrant {
    type Output = String;

    fn execute(self, AdminContext { engine, .. }: &AdminContext, _: &CancellationToken) -> Result<String> {
        Ok(engine.store().create_grant(&resolve_home(engine, self.home.as_deref())?.id, self.role, &self.name)?)
    }
}

/// Outputs the path at which the replaced database is kept.
#[derive(Serialize, Deserialize)]
pub struct RestoreBackup {
    pub path: PathBuf,
}

impl AdminOperation for RestoreBackup {
    type Output = PathBuf;

    fn execute(self, context: &AdminContext, _: &CancellationToken) -> Result<PathBuf> {
        context.engine.restore_backup(&self.path)
    }
}

fn resolve_home(engine: &Engine, name_or_id: Option<&str>) -> Result<Arc<LoadedHome>> {
    match name_or_id {
        Some(name_or_id) => engine.homes().find(&AccessScope::AllHomes, name_or_id),
        None => engine.open_latest_home(&AccessScope::AllHomes),
    }
}
