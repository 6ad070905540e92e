//! `alcove call`.

use std::{io::Read, process::ExitCode};

use alcove_protocol::{Result, ToolError, messages::Actor};
use clap::Args;
use serde_json::Value;

use super::{CliContext, io::print_line};
use crate::{
    admin::homes::CallTool,
    limits::{
        memory::MemoryReservation,
        message::{MAX_CALL_BYTES, build_too_large_error, check_json_limits},
    },
    state::remove_image,
};

/// Windows editors and PowerShell write it at the start of UTF-8 text.
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Args)]
pub struct CallArgs {
    /// The tool's name, from `alcove tools`
    tool: String,
    /// Its input, as a JSON object, or - to read that from standard input
    json: Option<String>,
    /// Confirm a change that would ask the person first
    #[arg(long)]
    yes: bool,
}

impl CallArgs {
    /// An error is printed as a result on standard output, like any other.
    pub async fn run(self, context: &CliContext) -> Result<ExitCode> {
        let result = async {
            let (input, home) = (read_input(self.json)?, context.home.clone());
            let call = CallTool {
                tool: self.tool,
                input,
                actor: Actor::CommandLine,
                home,
                is_confirmed: self.yes,
                progress: Default::default(),
            };
            context.send_request(call).await
        };
        match result.await {
            Ok(result) => print_line(remove_image(result)).map(|()| ExitCode::SUCCESS),
            Err(error) => print_line(error.into_result()).map(|()| ExitCode::FAILURE),
        }
    }
}

/// Parses `argument`, or standard input if it is `-`, within the limits of any other call.
fn read_input(argument: Option<String>) -> Result<Value> {
    let mut json = argument.unwrap_or_else(|| "{}".into()).into_bytes();
    if json == b"-" {
        json.clear();
        std::io::stdin().lock().take(MAX_CALL_BYTES as u64 + 1).read_to_end(&mut json).map_err(|error| {
            ToolError::invalid(format!("Standard input cannot be read: {error}."), "Give the input as an argument.")
        })?;
    }
    if json.len() > MAX_CALL_BYTES {
        return Err(build_too_large_error(MAX_CALL_BYTES));
    }
    check_json_limits(&json, &mut MemoryReservation::default())?;
    serde_json::from_slice(json.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&json)).map_err(|error| {
        let suggestion = r#"Write it as one quoted object, such as '{"room":"living"}'."#;
        ToolError::invalid(format!("The input is not JSON: {error}."), suggestion)
    })
}
