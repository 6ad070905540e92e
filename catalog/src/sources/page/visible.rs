//! The lines that a page shows about its own product, without its menus, reviews and other products.

use std::{borrow::Cow, ptr};

use rustc_hash::FxHashSet;
use scraper::{ElementRef, Html, Node, node::Element};

use super::{
    document::{collect_text, get_tag_name, iter_elements},
    patterns::{
        ASIDE_CLASS, ASIDE_HEADING, BEFORE_SALE_CLASS, BUY_BUTTON, DASHED_AMOUNT, PACKAGE_HEADING, PRICE_CLASS,
    },
};
use crate::{
    listing::{format_table, size::is_size_heading},
    sources::pasted::price::find_amounts,
    text::{fold_text, to_halfwidth},
};

/// In percent of the words of two titles.
pub const MIN_TITLE_SIMILARITY: u32 = 50;
const MAX_DEPTH: usize = 150;
const MAX_HEADINGS: usize = 300;
const MAX_HEADING_BYTES: usize = 300;
const MAX_CELL_BYTES: usize = 200;
const MAX_SIZE_TEXT_BYTES: usize = 60_000;
/// A longer line is prose, and not the price.
const MAX_PRICE_LINE_BYTES: usize = 160;
/// How many lines below and above the name are searched for an element that is marked as a price.
const MARKED_PRICE_RANGE: (usize, usize) = (80, 6);
/// How many lines are searched for amounts, from the name or from the first marked price.
const PRICE_BLOCK_LINES: usize = 10;
/// A page with more different prices, and no size, lists products.
const MAX_PRICES_OF_ONE_PRODUCT: usize = 5;
/// A page may repeat its buy button in a bar that stays in view. A list of products has more.
const MAX_BUY_BUTTONS: usize = 2;
const SKIPPED_TAGS: &[&str] =
    &["head", "script", "style", "template", "noscript", "svg", "iframe", "textarea", "nav", "footer"];
const INLINE_TAGS: &[&str] = &[
    "span", "a", "b", "strong", "i", "em", "u", "small", "sup", "sub", "font", "bdi", "abbr", "ins", "mark", "data",
    "meta", "img", "wbr",
];

#[derive(Clone, Copy, Default)]
struct LineStyle {
    is_price: bool,
    is_hidden: bool,
    is_about_package: bool,
}

#[derive(Default)]
struct PageLine {
    text: String,
    style: LineStyle,
}

#[derive(Default)]
pub struct VisibleText {
    /// The product's name, as the page shows it.
    pub heading: Option<String>,
    /// The last category above the product.
    pub breadcrumb: Option<String>,
    lines: Vec<PageLine>,
    heading_index: usize,
    /// The heading's element, and then its ancestors. Pointers serve as identities, and are never read.
    heading_path: Vec<*const Element>,
    asides: FxHashSet<*const Element>,
}

fn get_identity(element: ElementRef) -> *const Element {
    ptr::from_ref(element.value())
}

/// Gives each amount such as `699,-` in a price without a currency the sign that leaves its currency unstated.
fn mark_dashed_amounts(price: &str) -> Cow<'_, str> {
    match DASHED_AMOUNT.is_match(price) && find_amounts(price).is_empty() {
        true => DASHED_AMOUNT.replace_all(price, "$0 kr"),
        false => price.into(),
    }
}

/// The percentage of the words of `a` and `b` that both have.
pub fn measure_title_similarity(a: &str, b: &str) -> u32 {
    let [a, b] = [a, b].map(|text| fold_text(&text[..text.floor_char_boundary(MAX_HEADING_BYTES)]));
    let [a, b] = [&a, &b].map(|text| text.split_whitespace().collect::<FxHashSet<_>>());
    (200 * a.intersection(&b).count() / (a.len() + b.len()).max(1)) as u32
}

/// The heading that is most like one of `titles`, or else the first `h1`.
fn find_heading<'a>(headings: &[(ElementRef<'a>, String)], titles: &[&str]) -> Option<(ElementRef<'a>, String)> {
    let get_score = |(element, text): &&(ElementRef, String)| {
        let similarity = titles.iter().take(4).map(|title| measure_title_similarity(text, title)).max().unwrap_or(0);
        match element.value().name() {
            "h1" if similarity >= MIN_TITLE_SIMILARITY => 200 + similarity,
            "h1" => 1 + similarity,
            _ if similarity >= MIN_TITLE_SIMILARITY => 100 + similarity,
            _ => 0,
        }
    };
    headings.iter().rev().max_by_key(get_score).filter(|heading| get_score(heading) > 0).cloned()
}

impl VisibleText {
    pub fn from_html(html: &Html, titles: &[&str]) -> Self {
        let headings = iter_elements(html).filter(|it| matches!(it.value().name(), "h1" | "h2" | "h3" | "h4"));
        let headings = headings.take(MAX_HEADINGS).map(|element| (element, collect_text(element, MAX_HEADING_BYTES)));
        let headings: Vec<_> = headings.filter(|(_, text)| !text.is_empty()).collect();
        let mut visible = Self { lines: vec![PageLine::default()], ..Self::default() };
        if let Some((element, text)) = find_heading(&headings, titles) {
            let path = [element].into_iter().chain(element.ancestors().filter_map(ElementRef::wrap));
            (visible.heading, visible.heading_path) = (Some(text), path.map(get_identity).collect());
        }
        for (element, text) in headings.iter().filter(|(_, text)| ASIDE_HEADING.is_match(&fold_text(text))) {
            visible.exclude_section(*element, text.len());
        }
        visible.breadcrumb = visible.find_breadcrumb(html);
        visible.write_element(html.root_element(), LineStyle::default(), 0);
        visible.break_line();
        visible
    }

    /// Excludes the element that holds `heading` and its list, or else what follows `heading`.
    fn exclude_section(&mut self, heading: ElementRef, heading_length: usize) {
        let max_wrapper_length = heading_length + 30;
        let mut wrapper = heading;
        for parent in heading.ancestors().filter_map(ElementRef::wrap).take(4) {
            if self.heading_path.contains(&get_identity(parent)) {
                break;
            }
            wrapper = parent;
            if collect_text(parent, max_wrapper_length).len() > max_wrapper_length {
                self.asides.insert(get_identity(parent));
                return;
            }
        }
        self.asides.extend(wrapper.next_siblings().find_map(ElementRef::wrap).map(get_identity));
    }

    fn find_breadcrumb(&self, html: &Html) -> Option<String> {
        let is_breadcrumb = |element: &ElementRef| {
            let names = ["class", "itemtype", "aria-label"].into_iter().filter_map(|name| element.attr(name));
            names.into_iter().any(|name| name.contains("readcrumb"))
                && !self.heading_path.contains(&get_identity(*element))
        };
        let links =
            iter_elements(html).find(is_breadcrumb)?.descendent_elements().filter(|it| get_tag_name(*it) == "a");
        links
            .take(12)
            .map(|link| collect_text(link, MAX_CELL_BYTES))
            .filter(|text| Some(text) != self.heading.as_ref())
            .last()
    }

    pub fn is_about_other_products(&self, element: ElementRef) -> bool {
        let identity = get_identity(element);
        let mut names = [element.attr("class"), element.attr("id")].into_iter().flatten();
        (self.asides.contains(&identity) || names.any(|name| ASIDE_CLASS.is_match(name)))
            && !self.heading_path.contains(&identity)
            && !matches!(element.value().name(), "html" | "body" | "main")
    }

    fn write_element(&mut self, element: ElementRef, style: LineStyle, depth: usize) {
        let (tag, class) = (get_tag_name(element), element.attr("class").unwrap_or_default());
        let is_on_heading_path = || self.heading_path.contains(&get_identity(element));
        let leaves_page = |href: &str| !href.is_empty() && !href.starts_with('#') && !href.starts_with("javascript:");
        let is_skipped = SKIPPED_TAGS.contains(&tag)
            || tag == "a" && element.attr("href").is_some_and(leaves_page)
            || tag == "option" && element.attr("selected").is_none();
        if depth > MAX_DEPTH || is_skipped && !is_on_heading_path() || self.is_about_other_products(element) {
            return;
        }
        let inline_style = element.attr("style").unwrap_or_default().replace(' ', "");
        let is_hidden = element.attr("hidden").is_some() || inline_style.contains("display:none");
        let is_price = PRICE_CLASS.is_match(class) || element.attr("itemprop") == Some("price");
        let style = match is_on_heading_path() {
            true => LineStyle::default(),
            false => {
                LineStyle { is_price: style.is_price || is_price, is_hidden: style.is_hidden || is_hidden, ..style }
            }
        };
        let is_struck = matches!(tag, "del" | "s" | "strike")
            || [class, &inline_style]
                .iter()
                .any(|names| names.contains("line-through") || names.contains("strikethrough"));
        // Copied text has no styles, so the price parser reads these labels in their place.
        let label =
            if is_struck { Some("Was") } else { (is_price && BEFORE_SALE_CLASS.is_match(class)).then_some("Regular") };
        if let Some(label) = label.filter(|_| !is_on_heading_path()) {
            let text = collect_text(element, MAX_PRICE_LINE_BYTES);
            let text = mark_dashed_amounts(&text);
            if let [amount] = &find_amounts(&text)[..] {
                return self.write_lines(&format!("{label} {}", &text[amount.span.clone()]), style);
            }
        }
        if tag == "table"
            && !is_on_heading_path()
            && let Some(text) = read_data_table(element)
        {
            return self.write_lines(&text, style);
        }
        let is_block = !INLINE_TAGS.contains(&tag);
        if is_block {
            self.break_line();
        }
        if self.heading_path.first() == Some(&get_identity(element)) {
            self.heading_index = self.lines.len() - 1;
        }
        self.write_children(element, style, depth);
        if is_block {
            self.break_line();
        }
    }

    fn write_children(&mut self, element: ElementRef, style: LineStyle, depth: usize) {
        // The tag of the heading of a section about packages. The next heading of that rank or higher ends it.
        let mut package_tag: Option<&str> = None;
        for child in element.children() {
            let heading = ElementRef::wrap(child).filter(|it| matches!(it.value().name(), "h1" | "h2" | "h3" | "h4"));
            if let Some(heading) = heading.filter(|it| package_tag.is_none_or(|tag| it.value().name() <= tag)) {
                let text = fold_text(&collect_text(heading, MAX_HEADING_BYTES));
                package_tag = PACKAGE_HEADING.is_match(&text).then(|| heading.value().name());
            }
            let style = LineStyle { is_about_package: style.is_about_package || package_tag.is_some(), ..style };
            match (child.value(), ElementRef::wrap(child)) {
                (Node::Text(text), _) => self.write_text(text, style),
                (_, Some(child)) => self.write_element(child, style, depth + 1),
                _ => {}
            }
        }
    }

    /// Appends one text node. A style sheet may set adjacent nodes apart, so words and numbers are not run together.
    fn write_text(&mut self, text: &str, style: LineStyle) {
        let Some(line) = self.lines.last_mut() else { return };
        let digit_count = text.bytes().take_while(u8::is_ascii_digit).count();
        let follows_digit = line.text.ends_with(|last: char| last.is_ascii_digit());
        line.text.push_str(match digit_count {
            // Cents in an element of their own.
            2 if follows_digit && style.is_price && text.trim_end().len() == 2 => {
                if line.text.contains('.') {
                    ","
                } else {
                    "."
                }
            }
            3 if follows_digit => " | ",
            // A sign that has its own number does not belong to the number before it, unless that is only cents.
            0 if follows_digit
                && style.is_price
                && text.bytes().filter(u8::is_ascii_digit).count() > 2
                && find_amounts(text).first().is_some_and(|amount| text[..amount.span.start].trim().is_empty())
                && find_amounts(&line.text).is_empty() =>
            {
                " | "
            }
            _ if line.text.ends_with(char::is_alphanumeric) && text.starts_with(char::is_alphanumeric) => " ",
            _ => "",
        });
        if !text.trim().is_empty() {
            let is_first = line.text.trim_end().is_empty();
            line.style = LineStyle {
                is_price: line.style.is_price || style.is_price,
                is_hidden: style.is_hidden && (is_first || line.style.is_hidden),
                ..style
            };
        }
        line.text.push_str(text);
    }

    fn write_lines(&mut self, text: &str, style: LineStyle) {
        for line in text.lines() {
            self.break_line();
            self.write_text(line, style);
        }
        self.break_line();
    }

    fn break_line(&mut self) {
        let Some(line) = self.lines.last_mut() else { return };
        if line.text.trim().is_empty() {
            line.text.clear();
        } else {
            line.text = to_halfwidth(&line.text.split_whitespace().collect::<Vec<_>>().join(" "));
            if line.style.is_price && line.text.len() <= MAX_PRICE_LINE_BYTES {
                line.text = mark_dashed_amounts(&line.text).into_owned();
            }
            self.lines.push(PageLine::default());
        }
    }

    /// The lines around the price that is nearest the name, and whether the markup calls it a price.
    pub fn collect_price_text(&self) -> (String, bool) {
        let is_candidate = |line: &&PageLine| !line.style.is_hidden && line.text.len() <= MAX_PRICE_LINE_BYTES;
        let is_marked_price = |index: &usize| {
            let line = &self.lines[*index];
            line.style.is_price
                && is_candidate(&line)
                && line.text.contains(|digit: char| matches!(digit, '1'..='9'))
                && !find_amounts(&line.text).is_empty()
        };
        if self.heading.is_none() {
            return (String::new(), false);
        }
        let (below, above) = MARKED_PRICE_RANGE;
        let after = self.heading_index..self.lines.len().min(self.heading_index + below);
        let before = self.heading_index.saturating_sub(above)..self.heading_index;
        let marked_index = after.chain(before).find(is_marked_price);
        // The line above the price may be its label.
        let start = marked_index
            .map_or(self.heading_index, |index| index - usize::from(index > 0 && self.lines[index - 1].style.is_price));
        let block = self.lines[start..].iter().take(PRICE_BLOCK_LINES).filter(is_candidate);
        (block.map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n"), marked_index.is_some())
    }

    /// Each line that has a digit, with the two above it, which may be its label and its heading.
    pub fn collect_size_text(&self) -> String {
        let has_digit = |line: &PageLine| line.text.bytes().any(|byte| byte.is_ascii_digit());
        let (before, after) = self.lines.split_at(self.heading_index);
        let mut text = String::new();
        for lines in [after, before] {
            for (index, line) in lines.iter().enumerate() {
                if text.len() < MAX_SIZE_TEXT_BYTES && lines[index..].iter().take(3).any(has_digit) {
                    text.extend([line.text.as_str(), "\n"]);
                    // A package's name or number would otherwise end the section for the size parser.
                    let is_value = line.text.starts_with(|first: char| first.is_ascii_digit());
                    if line.style.is_about_package && !is_value && !is_size_heading(&line.text) {
                        text.push_str("Package\n");
                    }
                }
            }
        }
        text
    }

    /// Whether the page offers to buy one thing.
    pub fn has_one_buy_button(&self) -> bool {
        let labels = self.lines[self.heading_index..].iter().filter(|line| line.text.len() <= MAX_PRICE_LINE_BYTES);
        (1..=MAX_BUY_BUTTONS).contains(&labels.filter(|line| BUY_BUTTON.is_match(&fold_text(&line.text))).count())
    }

    /// Whether the page shows the prices of many products and the size of none.
    pub fn is_product_list(&self) -> bool {
        let lines =
            self.lines[self.heading_index..].iter().take(300).filter(|line| line.text.len() <= MAX_PRICE_LINE_BYTES);
        let amounts = lines.clone().flat_map(|line| find_amounts(&line.text)).map(|amount| amount.money.thousandths);
        let has_size_label = |line: &PageLine| line.text.contains(':') && is_size_heading(&line.text);
        amounts.collect::<FxHashSet<_>>().len() > MAX_PRICES_OF_ONE_PRODUCT && !lines.clone().any(has_size_label)
    }
}

/// The text of a table whose cells are short, with each heading repeated beside its values. `None` for a layout table.
fn read_data_table(table: ElementRef) -> Option<String> {
    let rows = table.child_elements().flat_map(|part| part.child_elements()).filter(|row| row.value().name() == "tr");
    let read_cell = |cell: ElementRef| {
        let has_several_lines = cell
            .descendent_elements()
            .take(50)
            .filter(|it| matches!(it.value().name(), "br" | "li" | "p" | "table"))
            .count()
            > 1;
        Some(collect_text(cell, MAX_CELL_BYTES)).filter(|text| text.len() <= MAX_CELL_BYTES && !has_several_lines)
    };
    let rows: Option<Vec<Vec<String>>> =
        rows.map(|row| row.child_elements().take(20).map(read_cell).collect()).collect();
    let caption = table.child_elements().find(|part| part.value().name() == "caption");
    Some(caption.map(|caption| collect_text(caption, MAX_CELL_BYTES)).unwrap_or_default() + &format_table(&rows?))
}
