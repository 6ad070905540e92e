//! The built-in catalog. Its products are not for sale, and its prices are estimates.

use std::sync::LazyLock;

use alcove_scene::{Design, ItemShape, Kind, Mm, Money, ProductRef, ShapeForm, Size, to_slug};
use serde::Deserialize;

use crate::{
    product::{Product, ProductVariant, SizeSource},
    search::{Catalog, StoreCatalog, StoreInfo, StoreOrigin},
};

/// The store id of the built-in catalog.
pub const STORE_ID: &str = ProductRef::BUILT_IN;
pub const CURRENCY: &str = "EUR";
pub const NOT_FOR_SALE_NOTE: &str = "The built-in range is not for sale. Its prices are a guide.";

const FOLDED_CANOPY_SIZE: Size = Size::new(1600, 400, 200);

/// A row of `range.csv`. Dimensions are in cm.
#[derive(Deserialize)]
struct BuiltinProductRow {
    id: String,
    title: String,
    kind: Kind,
    width: f64,
    depth: f64,
    height: f64,
    form: Option<ShapeForm>,
    /// The label of one of the kind's designs.
    design: String,
    price: i64,
    /// The id of the mattress that `price` includes.
    mattress: Option<String>,
    description: String,
}

impl Catalog {
    /// A catalog that holds only the built-in products.
    pub fn from_builtin() -> Self {
        static BUILTIN_CATALOG: LazyLock<Catalog> =
            LazyLock::new(|| Catalog::default().with_store(load_builtin_store()));
        BUILTIN_CATALOG.clone()
    }
}

static ROWS: LazyLock<Vec<BuiltinProductRow>> = LazyLock::new(|| {
    let reader = csv::Reader::from_reader(include_bytes!("range.csv").as_slice());
    reader.into_deserialize().collect::<Result<_, _>>().expect("range.csv is valid")
});

/// The mattresses that the price of a built-in bed or cot includes.
#[derive(Clone, Debug, PartialEq)]
pub struct IncludedMattress {
    pub title: &'static str,
    pub size: Size,
    /// The price of one.
    pub price: Money,
    pub count: u32,
}

impl BuiltinProductRow {
    fn get_size(&self) -> Size {
        let [width, depth, height] = [self.width, self.depth, self.height].map(|cm| (cm * 10.0).round() as Mm);
        Size::new(width, depth, height)
    }

    fn get_style(&self) -> u8 {
        self.kind.find_style_by_name(&self.design).expect("range.csv names only designs that exist")
    }

    /// The box of a product that folds to a fraction of its size.
    fn get_package(&self) -> Option<Size> {
        matches!(self.kind.get_design(self.get_style()), Design::Parasol | Design::PlayTent)
            .then_some(FOLDED_CANOPY_SIZE)
    }

    fn find_mattress(&self) -> Option<IncludedMattress> {
        let id = self.mattress.as_ref()?;
        let mattress = ROWS.iter().find(|row| row.id == *id)?;
        Some(IncludedMattress {
            title: &mattress.title,
            size: mattress.get_size(),
            price: Money::from_units(mattress.price, CURRENCY),
            count: if self.kind.get_design(self.get_style()) == Design::Bunk { 2 } else { 1 },
        })
    }
}

/// The mattresses that come with `product`. `None` unless it is a built-in bed or cot.
pub fn find_included_mattress(product: &ProductRef) -> Option<IncludedMattress> {
    ROWS.iter().find(|row| product.is_built_in() && row.id == product.id)?.find_mattress()
}

fn load_builtin_store() -> StoreCatalog {
    let products = ROWS.iter().enumerate().map(|(index, row)| parse_product_row(index, row));
    let info = StoreInfo {
        id: STORE_ID.into(),
        name: "Built-in range".into(),
        origin: StoreOrigin::BuiltIn,
        synced: 0,
        vendor: None,
    };
    StoreCatalog::new(info, products.collect())
}

fn parse_product_row(index: usize, row: &BuiltinProductRow) -> Product {
    let mattress_note = match row.find_mattress() {
        None => "",
        Some(IncludedMattress { count: 1, .. }) => " The price includes its mattress.",
        Some(_) => " The price includes both mattresses.",
    };
    let mut colorways = alcove_shapes::list_colorways(row.kind);
    // Rotates the colorways, so that adjacent products have different default colors.
    let rotation = index % colorways.len().clamp(1, if colorways.len() > 8 { 5 } else { 3 });
    colorways.rotate_left(rotation);
    let variants = colorways.into_iter().map(|colorway| ProductVariant {
        id: to_slug(&colorway.name, "plain"),
        title: colorway.name.clone(),
        colorway,
        size: row.get_size().into(),
        package: row.get_package(),
        source: SizeSource::Range,
        price: Some(Money::from_units(row.price, CURRENCY)),
        available: true,
        ..ProductVariant::default()
    });
    Product {
        variants: variants.collect(),
        id: row.id.clone(),
        store: STORE_ID.into(),
        title: row.title.clone(),
        description: row.description.clone() + mattress_note,
        kind: row.kind,
        shape: ItemShape { form: row.form.unwrap_or_default(), style: row.get_style(), ..ItemShape::default() },
        pack: 1,
        url: None,
        model: None,
    }
}
