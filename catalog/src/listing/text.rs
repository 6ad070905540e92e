//! Converts a merchant's HTML to lines of text, repeating each table heading next to its values.

use std::sync::LazyLock;

use regex::Regex;
use scraper::{ElementRef, Html, Node};

use super::{size::is_axis_heading, truncate_with_ellipsis};
use crate::text::to_halfwidth;

/// Longer input is truncated.
const MAX_HTML_BYTES: usize = 100_000;
const MAX_TAGS: usize = 4000;
const MAX_NESTING_DEPTH: usize = 64;
/// Bounds the output, because a heading is repeated for each of its cells.
const MAX_TABLE_HEADING_LENGTH: usize = 80;
const BLOCK_TAGS: &[&str] = &[
    "p", "div", "br", "li", "ul", "ol", "dl", "dt", "dd", "h1", "h2", "h3", "h4", "h5", "h6", "section", "summary",
    "hr", "tr",
];

/// Formatting tags. The HTML parser copies an unclosed one into every later paragraph, so they are replaced by `span`.
static FORMATTING_TAG: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i-u)<(/?)(?:a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)([\s/>])")
        .expect("the pattern is valid")
});

pub fn html_to_text(html: &str) -> String {
    let html = &html[..html.floor_char_boundary(MAX_HTML_BYTES)];
    let html = &html[..html.match_indices('<').nth(MAX_TAGS).map_or(html.len(), |(index, _)| index)];
    let mut text = String::with_capacity(html.len());
    if html.contains(['<', '&']) {
        write_element(
            Html::parse_fragment(&FORMATTING_TAG.replace_all(html, "<${1}span$2")).root_element(),
            &mut text,
            0,
        );
    } else {
        text.push_str(html);
    }
    let text = to_halfwidth(&text);
    let lines = text.split(['\n', '\r']).map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

fn write_element(element: ElementRef, text: &mut String, depth: usize) {
    match element.value().name() {
        "script" | "style" | "template" => {}
        _ if depth > MAX_NESTING_DEPTH => text.extend(element.text()),
        "table" => write_table(element, text, depth),
        name => {
            let separator = if BLOCK_TAGS.contains(&name) { "\n" } else { "" };
            text.push_str(separator);
            for child in element.children() {
                match (child.value(), ElementRef::wrap(child)) {
                    (Node::Text(content), _) => text.push_str(content),
                    (_, Some(child)) => write_element(child, text, depth + 1),
                    _ => {}
                }
            }
            text.push_str(separator);
        }
    }
}

fn write_table(table: ElementRef, text: &mut String, depth: usize) {
    let cell = |cell| {
        let mut content = String::new();
        write_element(cell, &mut content, depth + 1);
        content.trim().to_owned()
    };
    text.push('\n');
    table
        .child_elements()
        .filter(|part| part.value().name() == "caption")
        .for_each(|caption| text.push_str(&cell(caption)));
    let rows = table.child_elements().flat_map(|part| part.child_elements()).filter(|row| row.value().name() == "tr");
    let rows: Vec<Vec<String>> = rows.map(|row| row.child_elements().take(20).map(cell).collect()).collect();
    text.push_str(&format_table(&rows));
}

/// The cells of `rows` as lines, each starting with a line break, in which every value follows its heading.
pub(crate) fn format_table(rows: &[Vec<String>]) -> String {
    let mut text = String::new();
    let Some((header, body)) = rows.split_first() else { return text };
    let has_digits = |cell: &String| cell.bytes().any(|byte| byte.is_ascii_digit());
    let has_axis_columns = header.iter().skip(1).any(|cell| is_axis_heading(cell)) && !header.iter().any(has_digits);
    let has_axis_rows = header.len() > 2
        && !is_axis_heading(&header[0])
        && body.iter().any(|row| row.first().is_some_and(|cell| is_axis_heading(cell)));
    if has_axis_columns {
        for row in body {
            let name = row.first().filter(|_| !is_axis_heading(&header[0]));
            let pairs =
                header.iter().zip(row).skip(usize::from(name.is_some())).map(|(label, value)| {
                    format!("{}: {value}", truncate_with_ellipsis(label, MAX_TABLE_HEADING_LENGTH))
                });
            let name = name.map(|name| format!("{name}: ")).unwrap_or_default();
            text.push_str(&format!("\n{name}{}", pairs.collect::<Vec<_>>().join(", ")));
        }
    } else if has_axis_rows {
        for (column, name) in header.iter().enumerate().skip(1) {
            let pairs = body.iter().filter_map(|row| {
                Some(format!(
                    "{}: {}",
                    truncate_with_ellipsis(row.first()?, MAX_TABLE_HEADING_LENGTH),
                    row.get(column)?
                ))
            });
            text.push_str(&format!("\n{name} size: {}", pairs.collect::<Vec<_>>().join(", ")));
        }
    } else {
        for row in rows {
            let cells: Vec<&str> =
                row.iter().map(|cell| cell.trim_end_matches(':')).filter(|cell| !cell.is_empty()).collect();
            text.push('\n');
            text.push_str(&cells.chunks(2).map(|pair| pair.join(": ")).collect::<Vec<_>>().join("; "));
        }
    }
    text + "\n"
}
