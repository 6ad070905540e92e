//! Tests of the `alcove` binary, run as a process. The page is tested from `e2e/`.

mod architecture;
mod assistant;
mod command_line;
mod connecting;
mod hosting;
mod http;
mod mcp;
mod mcp_http;
mod migration;
mod model_access;
#[cfg(unix)]
mod other_accounts;
mod people;
mod support;
