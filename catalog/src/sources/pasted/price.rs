//! Selects the current price among the amounts in a product page's text.

use std::{ops::Range, sync::LazyLock};

use alcove_scene::{
    Money,
    price::{find_currency_markers, parse_price},
};
use regex::Regex;

use crate::{listing::contains_any_word, text::fold_text};

/// Amounts at most this many lines apart belong to one price block.
const MAX_LINE_GAP: usize = 2;
/// Of two unlabeled prices side by side, the lower is a sale price only if the higher is at most this many times it.
const MAX_MARKDOWN_RATIO: i64 = 4;
/// How many words before an amount can label it.
const LABEL_WORD_COUNT: usize = 4;

// Folded words that label the amount after them.
const CURRENT_LABELS: &str = "now sale today special offer jetzt nur angebot angebotspreis verkaufspreis aktionspreis \
    maintenant solde nu aanbiedingsprijs ahora oferta por";
const REGULAR_LABELS: &str = "regular reg normal normaler normale habituel habitual courant regularna ordinarie ord norm \
    normalpris listino";
const FORMER_LABELS: &str = "was were rrp msrp uvp statt vorher bisher compare list original originally previously \
    avant adviesprijs antes anterior comparaison mrp tidigare";
const UNRELATED_LABELS: &str = "save saving savings spend earn delivery shipping assembly deposit monthly payments \
    installments instalments finance financing warranty protection sparen spare ersparnis versand versandkosten \
    lieferung livraison economisez verzending bezorging bespaar envio ahorra ahorras member members \
    frete parcelas cuotas economize trade dont ecopart participation spar spara risparmi niedrigster lowest laagste najnizsza \
    lagsta laveste";
/// Words after an amount that put no condition on it.
const NEUTRAL_SUFFIXES: &str = "inc incl including inkl ttc vat iva tax taxes sale save you each ea per pro in add buy";
/// Labels that count only directly before the amount.
const THRESHOLD_LABELS: &str = "over above under from get off extra ab uber des partir vanaf desde fran fra od alk";

/// A number with Western or Indian digit grouping.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let integer = r"[0-9]{1,2}(?:,[0-9]{2})+,[0-9]{3}|[0-9]{1,3}(?:[.,'’ ][0-9]{3})+(?-u:\b)|[0-9]+";
    Regex::new(&format!(r"(?:{integer})(?:[.,][0-9]{{1,2}}(?-u:\b))?")).expect("the pattern is valid")
});

/// Text after an amount that makes it a rate, a discount or a fee.
static UNRELATED_SUFFIX: LazyLock<Regex> = LazyLock::new(|| {
    let period = r"mo|mth|months?|wk|week|monat|mois|maand|mnd|mes|mån|md|kk|m2|m²|sq|sqm|sqft";
    let rate =
        format!(r"(?i:(?:/|per |a |pro |im |par |al )\s?(?:{period})|p/?m|monthly|mtl|monatlich|cashback|rabatt)");
    let reduction = r"off|OFF|Off$|back|discount|savings?|deposit|delivery|shipping|voucher|korting|de remise";
    let condition = r"(?i:members?|trade|no pix) ?(?:$|[/|])";
    Regex::new(&format!(r"^\*? ?(?:(?:{rate}|{reduction})(?:[^\p{{L}}-]|$)|{condition})"))
        .expect("the pattern is valid")
});

static BEFORE_TAX_SUFFIX: LazyLock<Regex> = LazyLock::new(|| {
    let without = r"(?:ex|exc|excl|exkl|ekskl|excluding|zzgl|sin|bez|\+)\.? ?(?:vat|btw|gst|mwst|moms|mva|iva|dph|tax)";
    Regex::new(&format!(r"^ ?\(?(?:(?i:{without}|iva esclusa|hors taxes?|netto)|HT)(?-u:\b)"))
        .expect("the pattern is valid")
});

/// Text after a number that makes it a dimension.
static DIMENSION_SUFFIX: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^ ?(?:[x×] ?[0-9]|[cm]m(?-u:\b))").expect("the pattern is valid"));

/// A number with its currency marker.
pub(in crate::sources) struct AmountMatch {
    /// Its position in the line in bytes, including the marker.
    pub span: Range<usize>,
    pub money: Money,
    has_bare_dollar_sign: bool,
}

/// What the surrounding words say about an amount, in order of preference.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::sources) enum PriceRole {
    Current,
    Unlabeled,
    /// Shopify themes print "Regular price" whether or not there is a sale. Also a price before tax.
    Regular,
    /// Never the price to pay, but part of the price block.
    Former,
    /// An installment, a fee, a discount or a threshold.
    Unrelated,
}

pub(in crate::sources) struct PriceCandidate {
    pub money: Money,
    pub role: PriceRole,
    pub line_index: usize,
    pub is_before_tax: bool,
    /// Whether an unknown word follows it on its line, which may name who can pay it.
    may_be_conditional: bool,
    /// The text between the previous amount and this one.
    gap: String,
}

impl PriceCandidate {
    /// Whether any word stands between the previous amount and this one.
    pub fn has_label(&self) -> bool {
        self.gap.contains(char::is_alphabetic)
    }
}

/// Pairs each currency marker in `line` with the number beside it.
pub(in crate::sources) fn find_amounts(line: &str) -> Vec<AmountMatch> {
    let numbers: Vec<Range<usize>> = NUMBER.find_iter(line).map(|number| number.range()).collect();
    let markers = find_currency_markers(line);
    let mut amounts: Vec<AmountMatch> = Vec::new();
    for (index, marker) in markers.iter().enumerate() {
        let symbol = &line[marker.span.clone()];
        let consumed = amounts.last().map_or(0, |amount| amount.span.end);
        let next_index = numbers.partition_point(|number| number.start < marker.span.end);
        let left = numbers[..next_index].last().filter(|number| {
            let gap = line[number.end..marker.span.start].trim_end();
            number.start >= consumed && matches!(gap, "" | ",-" | ".-" | ",–" | ".–" | ":-")
        });
        let right =
            numbers.get(next_index).filter(|number| matches!(line[marker.span.end..number.start].trim(), "" | "."));
        let is_prefix = match (left, right) {
            (Some(left), Some(right)) => {
                let is_usually_prefix = symbol.ends_with(['$', '£', '₹', '¥']);
                left.end < marker.span.start && (right.start == marker.span.end || is_usually_prefix)
            }
            (None, Some(_)) => true,
            (Some(_), None) => false,
            (None, None) => {
                // In "$499 CAD" the code restates the symbol.
                if let Some(amount) = amounts.last_mut().filter(|_| line[consumed..marker.span.start].trim().is_empty())
                {
                    amount.span.end = marker.span.end;
                    if symbol == marker.code {
                        (amount.money.currency, amount.has_bare_dollar_sign) = (marker.code.into(), false);
                    }
                }
                continue;
            }
        };
        let (number, span) = match (left, right) {
            (_, Some(right)) if is_prefix => {
                // In "€499 200 x 90 cm" the space does not group thousands.
                let last_space =
                    line[right.clone()].rfind(' ').filter(|_| DIMENSION_SUFFIX.is_match(&line[right.end..]));
                let end = last_space.map_or(right.end, |offset| right.start + offset);
                (line[right.start..end].to_owned(), marker.span.start..end)
            }
            // French shops write 499.99 as "499€99".
            (Some(left), Some(cents)) if cents.start == marker.span.end && cents.len() == 2 => {
                let units = line[left.clone()].replace(['.', ','], "");
                (format!("{units},{}", &line[cents.clone()]), left.start..cents.end)
            }
            (Some(left), _) => {
                // In "set of 2 199 €" the first number is a count.
                let first_space = line[left.clone()].find(' ').filter(|_| line[..left.start].ends_with(" of "));
                let start = first_space.map_or(left.start, |offset| left.start + offset + 1);
                (line[start..left.end].to_owned(), start..marker.span.end)
            }
            _ => continue,
        };
        // In "CAD $499" the code precedes the symbol.
        let code_before = markers[..index].last().filter(|previous| {
            previous.span.start >= consumed
                && line[previous.span.clone()] == *previous.code
                && line[previous.span.end..marker.span.start].trim().is_empty()
        });
        amounts.extend(parse_price(&number, None, code_before.unwrap_or(marker).code).map(|money| AmountMatch {
            span: code_before.map_or(span.start, |code| code.span.start)..span.end,
            money,
            has_bare_dollar_sign: symbol == "$" && code_before.is_none(),
        }));
    }
    amounts
}

/// The price to pay today, or `None` if `text` states none or is ambiguous. Amounts above `title_line_index` are used
/// only if none follows. A bare `$` means `dollar_currency`.
pub(in crate::sources) fn find_current_price(
    text: &str,
    title_line_index: usize,
    dollar_currency: &str,
) -> Option<Money> {
    let mut candidates = collect_candidates(text, dollar_currency);
    candidates.retain(|candidate| candidate.role != PriceRole::Unrelated && candidate.money.thousandths > 0);
    let start = candidates.iter().position(|candidate| candidate.line_index >= title_line_index).unwrap_or(0);
    let block = candidates[start..].chunk_by(|a, b| b.line_index - a.line_index <= MAX_LINE_GAP).next()?;
    let (index, best) = block.iter().enumerate().min_by_key(|(_, candidate)| candidate.role)?;
    if best.role == PriceRole::Former {
        return None;
    }
    let is_range = |next: &PriceCandidate| matches!(next.gap.trim(), "-" | "–" | "—" | "to" | "bis" | "à" | "tot");
    if block.get(index + 1).is_some_and(|next| is_range(next) && next.money != best.money) {
        return None;
    }
    // A struck-through price loses its formatting when copied, and stands unlabeled beside the sale price.
    let adjacent = block[index + 1..].iter().take_while(|next| {
        next.role == PriceRole::Unlabeled
            && next.money.currency == best.money.currency
            && !next.gap.contains(char::is_alphanumeric)
    });
    let is_lower_on_condition =
        |next: &PriceCandidate| next.may_be_conditional && next.money.thousandths < best.money.thousandths;
    if best.role != PriceRole::Current && adjacent.clone().any(is_lower_on_condition) {
        return None;
    }
    let mut prices: Vec<&Money> = adjacent.chain([best]).map(|candidate| &candidate.money).collect();
    prices.sort_by_key(|price| price.thousandths);
    prices.dedup();
    match prices[..] {
        [only] => Some(only.clone()),
        _ if best.role == PriceRole::Current => Some(best.money.clone()),
        [low, high] if high.thousandths / MAX_MARKDOWN_RATIO <= low.thousandths => Some(low.clone()),
        _ => None,
    }
}

/// Every amount in `text`, with the role that the words around it give it.
pub(in crate::sources) fn collect_candidates(text: &str, dollar_currency: &str) -> Vec<PriceCandidate> {
    let (mut candidates, mut gap, mut heading) = (Vec::new(), String::new(), "");
    for (line_index, line) in text.lines().enumerate() {
        let mut offset = 0;
        let amounts = find_amounts(line);
        let trailing_labels = find_trailing_labels(line, &amounts);
        for (index, AmountMatch { span, mut money, has_bare_dollar_sign }) in amounts.into_iter().enumerate() {
            let before = &line[offset.min(span.start)..span.start];
            let leading_label = if span.start == 0 { heading } else { before };
            let label = trailing_labels.as_ref().map_or(leading_label, |labels| labels[index]);
            if has_bare_dollar_sign {
                money.currency = dollar_currency.into();
            }
            let after = &line[span.end..];
            let next_word = after.trim_start().split(|character: char| !character.is_alphabetic()).next();
            let next_word = fold_text(next_word.unwrap_or_default());
            candidates.push(PriceCandidate {
                money,
                role: classify_amount(label, after),
                line_index,
                is_before_tax: BEFORE_TAX_SUFFIX.is_match(after),
                may_be_conditional: !next_word.is_empty() && !contains_any_word(&next_word, NEUTRAL_SUFFIXES),
                gap: std::mem::take(&mut gap) + before,
            });
            offset = span.end;
        }
        gap += &line[offset..];
        heading = if offset == 0 && is_label_line(line) { line } else { "" };
    }
    candidates
}

/// The label of each of several `amounts` that follows it, as in "$1,871 Member $2,495 Regular". In "$180 reg $225 Sale"
/// they do not, since the highest amount would be the sale price.
fn find_trailing_labels<'a>(line: &'a str, amounts: &[AmountMatch]) -> Option<Vec<&'a str>> {
    let ends = amounts.iter().skip(1).map(|next| next.span.start).chain([line.len()]);
    let read_label = |(amount, end): (&AmountMatch, usize)| {
        let label = line.get(amount.span.end..end)?.trim_end_matches([' ', '/', '|', ',']);
        (label.contains(char::is_alphabetic) && is_label_line(label)).then_some(label)
    };
    (amounts.len() > 1 && amounts[0].span.start == 0).then_some(())?;
    let labels: Vec<_> = amounts.iter().zip(ends).map(read_label).collect::<Option<_>>()?;
    let (_, highest_label) = amounts.iter().zip(&labels).max_by_key(|(amount, _)| amount.money.thousandths)?;
    matches!(classify_amount(highest_label, ""), PriceRole::Regular | PriceRole::Former).then_some(labels)
}

/// Whether `line` is only a label, such as "Was" or "Sale price", for the amount on the next line.
fn is_label_line(line: &str) -> bool {
    let labels = [
        CURRENT_LABELS,
        REGULAR_LABELS,
        FORMER_LABELS,
        UNRELATED_LABELS,
        "price preis prix prijs precio you at from starting starts",
    ];
    fold_text(line).split(' ').all(|word| labels.iter().any(|known| contains_any_word(word, known)))
}

/// Classifies an amount by the text `before` and `after` it. The nearest label wins.
fn classify_amount(before: &str, after: &str) -> PriceRole {
    let clause =
        fold_text(before.trim_end_matches([' ', '.']).rsplit(['.', ',', '|', ';', '!']).next().unwrap_or_default());
    let last_word = clause.rsplit(' ').next().unwrap_or_default();
    // "4 x £125" and "10x de R$ 129" are installments.
    let mut words = clause.strip_suffix(" de").unwrap_or(&clause).rsplit(' ');
    let multiplicand = words.next().and_then(|word| word.strip_suffix('x'));
    let count = multiplicand.and_then(|count| if count.is_empty() { words.next() } else { Some(count) });
    if UNRELATED_SUFFIX.is_match(after)
        || count.is_some_and(|count| count.parse::<u8>().is_ok())
        || contains_any_word(last_word, THRESHOLD_LABELS)
        // The lowest price of the last 30 days, which European shops must state beside a reduction.
        || ["30 tage", "30 days", "30 dagen", "30 dni", "30 jours"].iter().any(|period| clause.contains(period))
        || ["low as", "little as", "up to", "partir de", "starting at", "starts at"]
            .iter()
            .any(|phrase| clause.ends_with(phrase))
    {
        return PriceRole::Unrelated;
    }
    let roles = [
        (UNRELATED_LABELS, PriceRole::Unrelated),
        (FORMER_LABELS, PriceRole::Former),
        (REGULAR_LABELS, PriceRole::Regular),
        (CURRENT_LABELS, PriceRole::Current),
    ];
    let find_role = |word| roles.iter().find(|(labels, _)| contains_any_word(word, labels)).map(|(_, role)| *role);
    let default = if BEFORE_TAX_SUFFIX.is_match(after) { PriceRole::Regular } else { PriceRole::Unlabeled };
    clause.rsplit(' ').take(LABEL_WORD_COUNT).find_map(find_role).unwrap_or(default)
}
