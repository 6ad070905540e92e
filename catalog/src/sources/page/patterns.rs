//! The class names and phrases that show what a part of a product page is.

use std::sync::LazyLock;

use regex::Regex;

const BEFORE_SALE_WORDS: &str =
    "old|was|compare|strike|crossed|original|before|list|msrp|rrp|previous|former|regular|standard";

fn compile_pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// The class or id of a part of the page that is not about its product.
pub static ASIDE_CLASS: LazyLock<Regex> = LazyLock::new(|| {
    compile_pattern(
        "(?i-u)related|recommend|up-?sell|cross[-_]?sell|similar|recently|also-?(?:like|bought|view)|\
        product[-_]?(?:card|tile)|mini[-_]?cart|cart[-_]?drawer|(?:^| )review|cookie|newsletter|mega[-_]?menu",
    )
});

/// The folded heading of a list of other products.
pub static ASIDE_HEADING: LazyLock<Regex> = LazyLock::new(|| {
    compile_pattern(
        "related|similar|similaire|also (?:like|love|bought|viewed|need)|may like|recently viewed|recommended|\
        recomendad|relacionad|complete the (?:look|room)|bought together|(?:goes|pairs) (?:well )?with|more from|\
        ahnliche|auch gefallen|kauften auch|aimerez|gerelateerde|vergelijkbare|tambem (?:viu|comprou|gostar)|\
        ^matching|shop the (?:look|room|collection|range)|(?:in|from) the (?:same )?(?:collection|range|series)|\
        you (?:might|will) (?:like|love)|dazu pass|passende|zuletzt angesehen|meme collection|completez|bijpassende|\
        te (?:puede|podria)|correlati|potrebbe|liknande|lignende|relaterade|podobne",
    )
});

pub static BEFORE_SALE_CLASS: LazyLock<Regex> = LazyLock::new(|| {
    compile_pattern(&format!(r"(?i-u)(?:{BEFORE_SALE_WORDS})[-_]*(?:at[-_]*)?price|price[-_]*(?:{BEFORE_SALE_WORDS})"))
});

pub static PRICE_CLASS: LazyLock<Regex> =
    LazyLock::new(|| compile_pattern(r"(?i-u)price|preis|prix|prijs|preci?o|prezzo"));

/// The folded heading of a section about the product's packages.
pub static PACKAGE_HEADING: LazyLock<Regex> = LazyLock::new(|| {
    compile_pattern(
        "^(?:packag|packing|verpack|verpakking|emballage|colis|embala|imballa|forpac?kning|opakowani)[a-z]*(?: [a-z]+)?$",
    )
});

/// The folded label of the button that buys the product.
pub static BUY_BUTTON: LazyLock<Regex> = LazyLock::new(|| {
    compile_pattern(
        "^(?:add to (?:cart|basket|bag)|in den warenkorb|ajouter au panier|in winkel(?:wagen|mand)|anadir al carrito|\
        aggiungi al carrello|adicionar ao carrinho)",
    )
});

/// The last digit of a whole amount that ends in a dash, as in `699,-`.
pub static DASHED_AMOUNT: LazyLock<Regex> = LazyLock::new(|| compile_pattern("[0-9][,.:][-–]"));
