//! One store's products, which may be read from storage only when they are first used.

use std::{
    collections::HashMap,
    fmt,
    ops::Range,
    sync::{Mutex, OnceLock},
};

use alcove_scene::Kind;

use super::{StoreInfo, index::InvertedIndex};
use crate::{
    error::ShopError,
    product::{ListedSize, Product},
    storage::lock_ignoring_poison,
};

type ProductLoader = Box<dyn Fn() -> Result<Vec<Product>, ShopError> + Send>;

/// The fields of a variant that every search reads.
#[derive(Clone, Copy)]
pub(super) struct VariantColumns {
    pub size: ListedSize,
    pub is_available: bool,
}

#[derive(Default)]
struct ProductTable {
    products: Vec<Product>,
    /// By product: its kind, and its range of `variant_columns`. A scan of these two lists stays in the CPU's cache,
    /// which one of the products does not.
    product_columns: Vec<(Kind, Range<u32>)>,
    variant_columns: Vec<VariantColumns>,
    /// By lowercase id.
    index_by_id: HashMap<String, usize>,
}

impl ProductTable {
    fn new(mut products: Vec<Product>) -> Self {
        products.retain(|product| !product.variants.is_empty());
        let by_id = products.iter().enumerate().map(|(index, product)| (product.id.to_lowercase(), index)).collect();
        let (mut product_columns, mut variant_columns) = (Vec::with_capacity(products.len()), Vec::new());
        for Product { kind, variants, .. } in &products {
            let start = variant_columns.len() as u32;
            variant_columns
                .extend(variants.iter().map(|it| VariantColumns { size: it.size, is_available: it.available }));
            product_columns.push((*kind, start..variant_columns.len() as u32));
        }
        Self { products, product_columns, variant_columns, index_by_id: by_id }
    }
}

/// One store's products, with lookup by id and a lazily built search index.
pub struct StoreCatalog {
    pub info: StoreInfo,
    table: OnceLock<ProductTable>,
    /// Locked while it runs, so that two threads do not both read the products.
    loader: Option<Mutex<ProductLoader>>,
    search_index: OnceLock<InvertedIndex>,
}

impl StoreCatalog {
    pub fn new(info: StoreInfo, products: Vec<Product>) -> Self {
        Self { info, table: ProductTable::new(products).into(), loader: None, search_index: OnceLock::new() }
    }

    /// A store that calls `loader` when its products are first used. Their ids must start with `{info.id}/`.
    pub(crate) fn from_loader(info: StoreInfo, loader: ProductLoader) -> Self {
        Self { info, table: OnceLock::new(), loader: Some(loader.into()), search_index: OnceLock::new() }
    }

    /// Reads the products, unless they are in memory already.
    pub(crate) fn load_products(&self) -> Result<(), ShopError> {
        let loader = self.loader.as_ref().map(lock_ignoring_poison);
        if let Some(loader) = loader.filter(|_| self.table.get().is_none()) {
            self.table.set(ProductTable::new(loader()?)).ok();
        }
        Ok(())
    }

    fn get_table(&self) -> &ProductTable {
        if self.table.get().is_none()
            && let Err(error) = self.load_products()
        {
            // Only a command gets here. A server reads every catalog as it starts, and fails then.
            eprintln!("The catalogue {} cannot be read, and is left out. {error}", self.info.id);
        }
        self.table.get_or_init(ProductTable::default)
    }

    pub fn products(&self) -> &[Product] {
        &self.get_table().products
    }

    /// The kind and the variants of each of `products`.
    pub(super) fn iter_columns(&self) -> impl Iterator<Item = (Kind, &[VariantColumns])> {
        let ProductTable { product_columns, variant_columns, .. } = self.get_table();
        product_columns.iter().map(|(kind, range)| (*kind, &variant_columns[range.start as usize..range.end as usize]))
    }

    /// The product whose id in lowercase is `id`. The id of another store's product causes no read.
    pub(super) fn get_product(&self, id: &str) -> Option<&Product> {
        let has_own_prefix = || id.split_once('/').is_some_and(|(store_id, _)| store_id == self.info.id.to_lowercase());
        let table = self.table.get().or_else(|| has_own_prefix().then(|| self.get_table()))?;
        table.products.get(*table.index_by_id.get(id)?)
    }

    pub(crate) fn get_search_index(&self) -> &InvertedIndex {
        self.search_index.get_or_init(|| InvertedIndex::from_products(self.products()))
    }
}

impl fmt::Debug for StoreCatalog {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("StoreCatalog").field("info", &self.info).finish_non_exhaustive()
    }
}
