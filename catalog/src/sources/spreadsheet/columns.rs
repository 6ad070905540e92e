//! Maps a header row to columns, for Shopify's older and newer headings and for a user's own.

use alcove_scene::{Size, price::find_currency};
use csv::StringRecord;

use crate::{
    listing::{
        COLOR_FIELD_NAMES, ListingField, contains_any_word,
        size::{is_size_heading, parse_package},
        truncate_with_ellipsis,
    },
    sources::parse_currency_code,
    text::{fold_text, to_halfwidth},
};

/// Bounds the work per row, which scans every column and copies each field's name.
pub const MAX_COLUMNS: usize = 500;
pub const MAX_NAME_LENGTH: usize = 100;
const MAX_LISTED_HEADINGS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ColumnKind {
    Handle,
    Title,
    Body,
    Type,
    Category,
    Status,
    Sku,
    Price,
    Currency,
    Vendor,
    /// One of the three `Packed product` dimensions.
    PackageSide(u8),
    PackageUnit,
    /// The unit of the numbers in the merchant's own size columns.
    SizeUnit,
    Stock,
    Tracker,
    Policy,
    Image,
    VariantImage,
    Link,
    Model,
    OptionName(u8),
    OptionValue(u8),
}

/// Folded headings that people write, in order of precedence. Each applies only if the file has no other column of its kind.
const OWN_HEADINGS: &[(ColumnKind, &str)] = &[
    (
        ColumnKind::Title,
        "product name,item name,product title,name,product,item,piece,furniture,produktname,bezeichnung,produkt,artikel,titel,\
        mobel,nom,nom du produit,designation,produit,titre,naam,productnaam,nombre,producto,articulo,titulo,article",
    ),
    (ColumnKind::Body, "details,product description,notes,note,comments,beschreibung,notizen,omschrijving,descripcion"),
    (ColumnKind::Type, "category,categories,kind,kategorie,typ,art,categorie,soort,categoria,tipo"),
    (
        ColumnKind::Price,
        "unit price,price each,our price,retail price,regular price,preis,einzelpreis,verkaufspreis,prix,prix unitaire,prijs,\
        precio,preco,prezzo,cost,kosten,cout",
    ),
    (ColumnKind::Currency, "wahrung,devise,valuta,moneda"),
    (ColumnKind::Sku, "item number,article number,product code,code,artikelnummer,art nr,reference,ref,referencia"),
    (ColumnKind::Vendor, "brand,supplier,marke,marque,merk,marca"),
    (ColumnKind::SizeUnit, "unit,units,einheit,unite,eenheid,unidad"),
    (ColumnKind::Link, "link,url,product link,product url,website,web page,lien,enlace"),
    (ColumnKind::Image, "image,image url,image link,photo,photo url,picture,bild,foto,afbeelding,imagen"),
    (ColumnKind::Model, "3d model,model url,glb"),
];

/// The entry of `OWN_HEADINGS` that has `folded`, and its position in that entry.
fn parse_own_heading(folded: &str) -> Option<(ColumnKind, usize)> {
    OWN_HEADINGS
        .iter()
        .find_map(|(kind, headings)| Some((*kind, headings.split(',').position(|known| known == folded)?)))
}

fn parse_column(folded: &str) -> Option<ColumnKind> {
    Some(match folded.replace(' ', "").as_str() {
        "handle" | "urlhandle" => ColumnKind::Handle,
        "title" => ColumnKind::Title,
        "bodyhtml" | "body" | "description" => ColumnKind::Body,
        "type" | "producttype" => ColumnKind::Type,
        "productcategory" => ColumnKind::Category,
        "status" => ColumnKind::Status,
        "variantsku" | "sku" => ColumnKind::Sku,
        "variantprice" | "price" => ColumnKind::Price,
        "currency" | "currencycode" | "pricecurrency" => ColumnKind::Currency,
        "vendor" => ColumnKind::Vendor,
        "packedproductlength" | "variantpackedlength" => ColumnKind::PackageSide(0),
        "packedproductwidth" | "variantpackedwidth" => ColumnKind::PackageSide(1),
        "packedproductheight" | "variantpackedheight" => ColumnKind::PackageSide(2),
        "packedproductdimensionunit" | "variantpackeddimensionunit" => ColumnKind::PackageUnit,
        "dimensionunit" | "dimensionsunit" | "sizeunit" | "lengthunit" => ColumnKind::SizeUnit,
        "variantinventoryqty" | "inventoryquantity" => ColumnKind::Stock,
        "variantinventorytracker" | "inventorytracker" => ColumnKind::Tracker,
        "variantinventorypolicy" | "continuesellingwhenoutofstock" => ColumnKind::Policy,
        "imagesrc" | "productimageurl" => ColumnKind::Image,
        "variantimage" | "variantimageurl" => ColumnKind::VariantImage,
        other => match other.strip_prefix("option")?.as_bytes() {
            [number @ b'1'..=b'3', b'n', b'a', b'm', b'e'] => ColumnKind::OptionName(number - b'1'),
            [number @ b'1'..=b'3', b'v', b'a', b'l', b'u', b'e'] => ColumnKind::OptionValue(number - b'1'),
            _ => return None,
        },
    })
}

pub struct ColumnLayout {
    pub count: usize,
    known: Vec<(ColumnKind, usize)>,
    /// The name and index of each metafield column, and of each custom column about size or color.
    fields: Vec<(String, usize)>,
    /// The currency that a heading such as "Price (EUR)" states.
    heading_currency: Option<&'static str>,
    pub title_heading: String,
    /// The headings that were not understood, in a file that is not Shopify's.
    unread_headings: Vec<String>,
}

impl ColumnLayout {
    /// Parses `header`. Returns `None` unless it has a title column and another known column.
    pub fn from_header(header: &StringRecord) -> Option<Self> {
        let (mut known, mut fields, mut heading_currency) = (Vec::new(), Vec::new(), None);
        let (mut own_columns, mut unread) = (Vec::new(), Vec::new());
        for (index, heading) in header.iter().enumerate().take(MAX_COLUMNS) {
            let heading = &truncate_with_ellipsis(heading, 2 * MAX_NAME_LENGTH);
            let folded = fold_text(heading);
            if let Some(currency) = parse_price_heading(heading) {
                heading_currency = heading_currency.or(Some(currency));
                known.push((ColumnKind::Price, index));
            } else if let Some(column) = parse_column(&folded) {
                known.push((column, index));
            } else if let Some((column, rank)) = parse_own_heading(&folded) {
                own_columns.push((rank, column, index));
            } else if let Some(start) = heading.to_ascii_lowercase().find("metafields.") {
                // In "Label (product.metafields.namespace.key)", the key is used if only it names a size.
                let label = heading[..start].rsplit_once('(').map_or("", |(label, _)| label.trim());
                let key = heading.rsplit('.').next().unwrap_or_default().trim_end_matches([')', ' ']);
                let by_key = label.is_empty() || !is_size_heading(label) && is_size_heading(key);
                fields.push((if by_key { key } else { label }.to_owned(), index));
            } else if !contains_any_word(&folded, "seo google option price")
                && (is_size_heading(heading) || contains_any_word(&folded, COLOR_FIELD_NAMES))
            {
                fields.push((heading.trim().to_owned(), index));
            } else if !folded.is_empty() {
                unread.push(index);
            }
        }
        own_columns.sort_by_key(|(rank, ..)| *rank);
        let has = |known: &[(ColumnKind, usize)], requested| known.iter().any(|(column, _)| *column == requested);
        for (_, column, index) in own_columns {
            if has(&known, column) { unread.push(index) } else { known.push((column, index)) }
        }
        // A row of data has digits, whereas a heading such as "Width (cm)" has none.
        let size_count = fields.iter().filter(|(name, _)| !name.contains(|digit: char| digit.is_ascii_digit())).count();
        if !has(&known, ColumnKind::Title) && has(&known, ColumnKind::Price) && known.len() + size_count > 1 {
            let description = known.iter().position(|(column, _)| *column == ColumnKind::Body);
            let index = if unread.is_empty() { known.remove(description?).1 } else { unread.remove(0) };
            known.push((ColumnKind::Title, index));
        }
        let (_, title_index) = known.iter().find(|(column, _)| *column == ColumnKind::Title)?;
        let get_heading = |index: usize| truncate_with_ellipsis(header[index].trim(), MAX_NAME_LENGTH);
        let is_shopify = has(&known, ColumnKind::Handle);
        (known.len() + size_count > 1).then(|| Self {
            count: header.len(),
            title_heading: get_heading(*title_index),
            unread_headings: unread.into_iter().filter(|_| !is_shopify).map(get_heading).collect(),
            known: known.clone(),
            fields,
            heading_currency,
        })
    }

    /// A sentence that tells the user which of their own columns were not read.
    pub fn describe_assumptions(&self) -> Option<String> {
        let headings: Vec<&str> = self.unread_headings.iter().take(MAX_LISTED_HEADINGS).map(String::as_str).collect();
        (!headings.is_empty()).then(|| {
            format!("Names are from the column \"{}\". Not read: {}.", self.title_heading, headings.join(", "))
        })
    }

    pub fn get_cell<'a>(&self, row: &'a StringRecord, requested: ColumnKind) -> &'a str {
        let cells =
            self.known.iter().filter(|(column, _)| *column == requested).filter_map(|(_, index)| row.get(*index));
        cells.map(strip_text_prefix).find(|cell| !cell.is_empty()).unwrap_or_default()
    }

    /// The cell of a numeric `column`, in plain notation.
    pub fn get_number_cell(&self, row: &StringRecord, column: ColumnKind) -> String {
        normalize_number(self.get_cell(row, column))
    }

    pub fn get_fields(&self, row: &StringRecord) -> Vec<ListingField> {
        let unit = self.get_cell(row, ColumnKind::SizeUnit);
        let get_field = |(name, index): &(String, usize)| {
            let value =
                Some(normalize_number(strip_text_prefix(row.get(*index)?))).filter(|value| !value.is_empty())?;
            let needs_unit =
                !unit.is_empty() && value.ends_with(|last: char| last.is_ascii_digit()) && is_size_heading(name);
            Some(ListingField { name: name.clone(), value: if needs_unit { format!("{value} {unit}") } else { value } })
        };
        self.fields.iter().filter_map(get_field).collect()
    }

    /// The size in the `Packed product` columns of `row`, if all three sides and their unit are given.
    pub fn get_package(&self, row: &StringRecord) -> Option<Size> {
        let sides = [0, 1, 2].map(|index| self.get_number_cell(row, ColumnKind::PackageSide(index)));
        let sides = sides.each_ref().map(String::as_str);
        if sides.contains(&"") { None } else { parse_package(sides, self.get_cell(row, ColumnKind::PackageUnit)) }
    }

    /// The currency that `row` or the price column's heading states.
    pub fn get_currency(&self, row: &StringRecord) -> Option<String> {
        parse_currency_code(self.get_cell(row, ColumnKind::Currency)).ok().or(self.heading_currency.map(str::to_owned))
    }
}

/// The currency of a heading such as "Price (EUR)" or "Price in €". Shopify's per-market "Price / Canada" has none.
fn parse_price_heading(heading: &str) -> Option<&'static str> {
    let currency = find_currency(heading).filter(|_| !heading.contains(['/', '$']))?;
    let name = fold_text(heading).replace(&currency.to_lowercase(), "");
    let name = name.trim_end().trim_end_matches(" in").trim_end_matches(" en");
    (parse_column(name).or(parse_own_heading(name).map(|(column, _)| column)) == Some(ColumnKind::Price))
        .then_some(currency)
}

/// Rewrites fullwidth digits and a spreadsheet's scientific notation, such as `1.2995E+03`, as a plain decimal.
fn normalize_number(cell: &str) -> String {
    let cell = to_halfwidth(cell);
    let is_scientific = ["E+", "E-", "e+", "e-"].iter().any(|exponent| cell.contains(exponent));
    let value = is_scientific.then(|| cell.replace(',', ".").parse::<f64>().ok()).flatten();
    // Two decimals show the separator, so that the result cannot be read as grouped thousands.
    value.map_or(cell, |value| format!("{value:.2}"))
}

/// Trims `cell`, and strips the apostrophe that makes a spreadsheet treat it as text.
fn strip_text_prefix(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_prefix('\'').filter(|rest| !rest.contains('\'')).unwrap_or(cell)
}
