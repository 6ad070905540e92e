use alcove_scene::to_cm;

use crate::Catalog;

const HEADINGS: [&str; 15] = [
    "Handle",
    "Title",
    "Body (HTML)",
    "Vendor",
    "Type",
    "Published",
    "Status",
    "Option1 Name",
    "Option1 Value",
    "Variant SKU",
    "Variant Price",
    "Variant Inventory Policy",
    "Variant Fulfillment Service",
    "Variant Requires Shipping",
    "Variant Taxable",
];

/// The built-in catalog as a CSV file that Shopify imports. Sizes are in the description, which is readable without a
/// token.
pub fn export_builtin_csv() -> Vec<u8> {
    write_builtin_csv().expect("rows of one length can be written to memory")
}

fn write_builtin_csv() -> csv::Result<Vec<u8>> {
    let mut rows = csv::Writer::from_writer(Vec::new());
    rows.write_record(HEADINGS)?;
    for product in Catalog::from_builtin().iter_products() {
        let [width, depth, height] =
            [product.get_default_size().width, product.get_default_size().depth, product.get_default_size().height]
                .map(to_cm);
        let body = format!("<p>{}</p><p>Dimensions: W {width} x D {depth} x H {height} cm</p>", product.description);
        let product_cells =
            [product.title.as_str(), &body, "Alcove", product.kind.get_label(), "true", "active", "Color"];
        for (index, variant) in product.variants.iter().enumerate() {
            let (sku, price) =
                (format!("{}-{}", product.id, variant.id), variant.price.as_ref().map(|price| price.format_amount()));
            let variant_cells = [
                variant.title.as_str(),
                &sku,
                price.as_deref().unwrap_or_default(),
                "continue",
                "manual",
                "true",
                "true",
            ];
            rows.write_record(
                [product.id.as_str()]
                    .into_iter()
                    .chain(if index == 0 { product_cells } else { [""; 7] })
                    .chain(variant_cells),
            )?;
        }
    }
    rows.into_inner().map_err(|error| error.into_error().into())
}
