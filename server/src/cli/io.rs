//! The command line's files and standard streams.

use std::{
    fs::File,
    io::{ErrorKind, Read, Write},
    path::Path,
};

use alcove_protocol::{Result, ToolError};

/// Erases the terminal's current line.
pub const CLEAR_LINE: &str = "\r\x1b[K";

/// Reads at most `max_bytes + 1` bytes, which is enough for the parser to report that the file is too large.
pub fn read_file(path: &Path, max_bytes: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(max_bytes as u64 + 1).read_to_end(&mut bytes)).map_err(|error| {
        ToolError::invalid(format!("{} cannot be read: {error}.", path.display()), "Check the path.")
    })?;
    Ok(bytes)
}

/// Writes `bytes` to `path`, or to standard output if there is none.
pub fn write_output(path: Option<&Path>, bytes: &[u8]) -> Result<()> {
    let Some(path) = path else { return print_bytes(bytes) };
    std::fs::write(path, bytes).map_err(|error| {
        ToolError::invalid(format!("{} cannot be written: {error}.", path.display()), "Check the path.")
    })
}

pub fn print_line(line: impl std::fmt::Display) -> Result<()> {
    print_bytes(format!("{line}\n").as_bytes())
}

/// A closed pipe, as when the output goes to `head`, is not an error.
pub fn print_bytes(bytes: &[u8]) -> Result<()> {
    match std::io::stdout().write_all(bytes).and_then(|()| std::io::stdout().flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(ToolError::unavailable(
            format!("Standard output cannot be written: {error}."),
            "Check where it is redirected.",
        )),
        _ => Ok(()),
    }
}

/// Keeps escape sequences in a store's or a file's text from reaching the terminal.
pub fn replace_control_chars(text: &str) -> String {
    text.replace(char::is_control, " ")
}
