//! The `alcove` binary: the HTTP server and the command line.
//!
//! Each module depends only on those before it: `config`, `data_directory`, `limits`, `state`, `http`, `chat_view`,
//! `admin`, `routes`, `serve`, `cli`.

mod admin;
mod chat_view;
mod cli;
mod config;
mod data_directory;
mod http;
mod limits;
mod routes;
mod serve;
mod state;

use std::{io::Write, process::ExitCode, time::Duration};

use clap::Parser;

/// Dropping the runtime would wait for blocking tasks whose callers have gone. A commit is atomic either way.
const RUNTIME_SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(1);

fn main() -> std::io::Result<ExitCode> {
    alcove_catalog::http::install_tls_provider();
    let runtime = tokio::runtime::Runtime::new()?;
    let result = runtime.block_on(cli::Cli::parse().run());
    runtime.shutdown_timeout(RUNTIME_SHUTDOWN_TIMEOUT);
    Ok(result.unwrap_or_else(|error| {
        // `eprintln!` would panic if standard error is a file on a full disk.
        writeln!(std::io::stderr(), "alcove: {error}").ok();
        ExitCode::FAILURE
    }))
}
