//! The command line. Doc comments on clap's types are the `--help` text.

mod access;
mod backup;
mod call;
mod catalog;
mod export;
mod import;
mod io;
mod mcp;
mod store_check;

use std::{path::PathBuf, process::ExitCode};

use alcove_protocol::Result;
use alcove_tools::{RegisteredTool, list_tools};
use clap::{CommandFactory, Parser, Subcommand};
use io::{print_bytes, print_line};
use serde_json::json;

use crate::{
    admin::{AdminClient, AdminOperation},
    config::{AppConfig, ConfigArgs},
    serve::run_server,
};

/// A 3D interior-design studio that you and your AI agent share. With no command it serves the studio.
#[derive(Parser)]
#[command(name = "alcove", version)]
pub struct Cli {
    /// The home's name or id. For `import`, the new home's name
    #[arg(long, global = true, value_name = "NAME")]
    home: Option<String>,
    #[command(flatten)]
    config_args: ConfigArgs,
    #[command(subcommand)]
    command: Option<CliCommand>,
}

#[derive(Subcommand)]
enum CliCommand {
    /// Serve the studio, and print its address
    Serve,
    /// Run one tool and print its result. It exits with 1 if the result is not ok
    Call(call::CallArgs),
    /// List the tools, with their input schemas
    Tools,
    /// Serve MCP on standard input and output
    Mcp(mcp::McpArgs),
    /// Make a home from a plan: a picture, PDF, SVG, DXF, .sh3d, RoomPlan, Outline or Alcove file
    Import(import::ImportArgs),
    /// Print the Outline that a reader sees in a file, and store nothing
    ReadPlan(import::ReadPlanArgs),
    /// Write a home out as a plan, a model, a shopping list or the whole document
    Export(export::ExportArgs),
    /// Connect a Shopify store, import a product file, or list the products
    #[command(subcommand)]
    Catalog(catalog::CatalogCommand),
    /// Make a link to a home, or a token for an agent
    Link(access::LinkArgs),
    /// Invite people to a hosted studio, and choose who may use the model
    #[command(subcommand)]
    People(access::PeopleCommand),
    /// List or end the sessions of signed-in browsers
    #[command(subcommand)]
    Sessions(access::SessionsCommand),
    /// Copy everything in the data folder's database to a new file, even while the studio runs
    Backup { file: PathBuf },
    /// Put a backup in place of the database, which is kept beside it
    Restore { file: PathBuf },
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

/// The global options, which every command receives.
struct CliContext {
    config: AppConfig,
    /// The value of `--home`.
    home: Option<String>,
}

impl CliContext {
    /// Connects for one request, and releases the data directory's lock afterwards.
    async fn send_request<T: AdminOperation>(&self, operation: T) -> Result<T::Output> {
        AdminClient::connect(&self.config).await?.send_request(operation).await
    }
}

impl Cli {
    pub async fn run(self) -> Result<ExitCode> {
        let context = CliContext { config: AppConfig::load(self.config_args)?, home: self.home };
        match self.command.unwrap_or(CliCommand::Serve) {
            CliCommand::Serve => {
                run_server(&context.config, |origin| print_startup_message(&context.config, origin)).await
            }
            CliCommand::Call(args) => return args.run(&context).await,
            CliCommand::Tools => print_line(
                json!({"tools": list_tools().iter().map(RegisteredTool::to_mcp_listing).collect::<Vec<_>>()}),
            ),
            CliCommand::Mcp(args) => args.run(context).await,
            CliCommand::Import(args) => args.run(&context).await,
            CliCommand::ReadPlan(args) => args.run(&context).await,
            CliCommand::Export(args) => args.run(&context).await,
            CliCommand::Catalog(command) => command.run(&context).await,
            CliCommand::Link(args) => args.run(&context).await,
            CliCommand::People(command) => command.run(&context).await,
            CliCommand::Sessions(command) => command.run(&context).await,
            CliCommand::Backup { file } => backup::create_backup(&context, &file),
            CliCommand::Restore { file } => backup::restore_backup(&context, file).await,
            CliCommand::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "alcove", &mut script);
                print_bytes(&script)
            }
        }
        .map(|()| ExitCode::SUCCESS)
    }
}

fn print_startup_message(config: &AppConfig, origin: &str) -> Result<()> {
    print_line(format!("Alcove is at {origin}"))?;
    if config.is_hosted() {
        let audience = if config.is_open_to_visitors() { "open to visitors" } else { "for invited people only" };
        print_line(format!(
            "It is {audience}. `alcove link --operator` signs you in, and `alcove people invite NAME` invites someone."
        ))?;
    }
    Ok(())
}
