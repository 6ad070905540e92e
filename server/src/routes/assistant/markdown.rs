//! Renders the model's Markdown as HTML that is safe to insert into the page.
//!
//! A shop's text can steer the model, so the output has no raw HTML, loads nothing, and links only to web addresses.

use pulldown_cmark::{Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd, TextMergeStream, html::push_html};

/// Punctuation that ends a sentence and not the address before it.
const TRAILING_PUNCTUATION: [char; 9] = ['.', ',', ';', ':', '!', '?', ')', '"', '\''];

fn is_web_address(address: &str) -> bool {
    let is_own_page = address.starts_with("/h/");
    is_own_page || ["http://", "https://"].iter().any(|scheme| address.to_ascii_lowercase().starts_with(scheme))
}

/// A link whose tooltip is its address, so that its text cannot hide where it leads.
fn start_link(address: &str) -> Event<'static> {
    let (dest_url, title) = (address.to_owned().into(), address.to_owned().into());
    Event::Start(Tag::Link { link_type: LinkType::Inline, dest_url, title, id: "".into() })
}

/// Appends `text`, with each bare web address in it as a link.
fn push_linked_text(events: &mut Vec<Event>, text: &str) {
    for word in text.split_inclusive(char::is_whitespace) {
        let start = word.find("https://").or(word.find("http://")).unwrap_or(word.len());
        let (before, rest) = word.split_at(start);
        let (address, after) = rest.split_at(rest.trim_end().trim_end_matches(TRAILING_PUNCTUATION).len());
        events.push(Event::Text(before.to_owned().into()));
        if !address.is_empty() {
            events.extend([start_link(address), Event::Text(address.to_owned().into()), Event::End(TagEnd::Link)]);
        }
        events.push(Event::Text(after.to_owned().into()));
    }
}

pub fn render_markdown(markdown: &str) -> String {
    // For each open link or image, whether it is rendered as a link.
    let (mut events, mut open_links) = (Vec::new(), Vec::new());
    for event in TextMergeStream::new(Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH))
    {
        match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                let is_link = is_web_address(&dest_url) && !open_links.contains(&true);
                open_links.push(is_link);
                events.extend(is_link.then(|| start_link(&dest_url)));
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                events.extend((open_links.pop() == Some(true)).then_some(Event::End(TagEnd::Link)));
            }
            Event::Text(text) if !open_links.contains(&true) => push_linked_text(&mut events, &text),
            Event::Html(text) | Event::InlineHtml(text) => events.push(Event::Text(text)),
            Event::Start(Tag::HtmlBlock) => events.push(Event::Start(Tag::Paragraph)),
            Event::End(TagEnd::HtmlBlock) => events.push(Event::End(TagEnd::Paragraph)),
            // The panel's own heading is of level 2.
            Event::Start(Tag::Heading { .. }) => {
                let (id, classes, attrs) = Default::default();
                events.push(Event::Start(Tag::Heading { level: HeadingLevel::H3, id, classes, attrs }));
            }
            Event::End(TagEnd::Heading(_)) => events.push(Event::End(TagEnd::Heading(HeadingLevel::H3))),
            Event::SoftBreak => events.push(Event::HardBreak),
            other => events.push(other),
        }
    }
    let mut html = String::new();
    push_html(&mut html, events.into_iter());
    // Text has its `<` escaped, so this matches only links. A new tab keeps the conversation.
    html.replace("<a href=", r#"<a target="_blank" rel="noopener noreferrer" href="#)
}
