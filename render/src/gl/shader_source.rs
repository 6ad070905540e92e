//! Embeds a shader without its comments and indentation, which would add 5 KB to the first load.

/// The text of the file `$name` in `shaders/`, as a constant.
macro_rules! include_shader {
    ($name:literal) => {{
        use $crate::gl::shader_source::strip_source;
        const SOURCE: &[u8] = include_bytes!(concat!("../shaders/", $name));
        const LENGTH: usize = strip_source::<0>(SOURCE).1;
        const TEXT: &str = match str::from_utf8(&const { strip_source::<LENGTH>(SOURCE).0 }) {
            Ok(text) => text,
            Err(_) => panic!(concat!($name, " is not UTF-8")),
        };
        TEXT
    }};
}
pub(super) use include_shader;

/// The first `LENGTH` bytes of the stripped `source`, and its whole length. Line numbers are kept, for error messages.
pub(super) const fn strip_source<const LENGTH: usize>(mut source: &[u8]) -> ([u8; LENGTH], usize) {
    let (mut output, mut length, mut is_comment, mut is_line_start) = ([0; LENGTH], 0, false, true);
    while let [byte, rest @ ..] = source {
        is_comment = *byte != b'\n' && (is_comment || matches!(source, [b'/', b'/', ..]));
        if !(is_comment || is_line_start && *byte == b' ') {
            if length < LENGTH {
                output[length] = *byte;
            }
            length += 1;
            is_line_start = *byte == b'\n';
        }
        source = rest;
    }
    (output, length)
}
