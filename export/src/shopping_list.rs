//! Writes the shopping list: the cart, and the placed furniture that is neither in it nor owned.

use alcove_catalog::builtin::find_included_mattress;
use alcove_scene::{BillEntry, Item, Kind, Money, Units, to_cm};
use alcove_shapes::resolve_colorway;

use super::{ExportError, ExportScope};

/// One row of the shopping list.
pub struct ShoppingListRow<'a> {
    pub title: &'a str,
    /// `None` for furniture that is not a product.
    pub entry: Option<&'a BillEntry>,
    /// The number of packs.
    pub quantity: u32,
    pub in_cart: bool,
    /// The placed items that this row covers.
    pub items: Vec<&'a Item>,
}

impl ShoppingListRow<'_> {
    /// The price of one pack.
    pub fn get_price(&self) -> Option<&Money> {
        self.entry?.price.as_ref()
    }

    /// `€790`, `4 at €49 each` or `2 packs at €100 each`.
    pub fn format_price(&self) -> Option<String> {
        let price = self.get_price()?;
        Some(match (self.quantity, self.entry?.pack_size) {
            (0 | 1, pack_size) => price.format_per_pack(pack_size),
            (quantity, 1) => format!("{quantity} at {price} each"),
            (quantity, _) => format!("{quantity} packs at {price} each"),
        })
    }

    fn get_note(&self, units: Units) -> Option<String> {
        let entry = self.entry?;
        let is_bed = self.items.iter().any(|item| matches!(item.kind, Kind::Bed | Kind::Cot));
        let notes = [
            (is_bed && !entry.product.is_built_in()).then(|| "Check whether a mattress is included.".into()),
            entry.describe_size_difference(self.items.iter().copied(), units),
            entry.describe_orphaned_quantity().filter(|_| self.in_cart),
            (self.quantity < entry.count_packs(self.items.len())).then(|| "It shares a pack with another room.".into()),
        ];
        notes.into_iter().flatten().reduce(|first, second| format!("{first} {second}"))
    }
}

/// The rows of the bill: the cart, the products that are not in it, and then the other furniture, with identical
/// items on one row.
pub fn build_rows(scope: &ExportScope) -> Vec<ShoppingListRow<'_>> {
    let (home, mut rows, mut other_rows) = (&scope.home, Vec::new(), Vec::new());
    for entry in &scope.bill.entries {
        let not_in_cart =
            entry.items.iter().filter(|item| !item.is_in_cart).filter_map(|item| home.items.get(&item.id));
        let mut items: Vec<&Item> = entry.iter_cart_items(home).chain(not_in_cart).collect();
        let capacity = entry.cart_quantity.saturating_mul(entry.pack_size) as usize;
        let other_items = items.split_off(capacity.min(items.len()));
        if let Some(row) = entry.get_line(home).filter(|_| entry.cart_quantity > 0) {
            let quantity = entry.cart_quantity;
            rows.push(ShoppingListRow { title: &row.title, entry: Some(entry), quantity, in_cart: true, items });
        }
        if let Some(first) = other_items.first().copied() {
            let (title, quantity) = (&first.name, entry.quantity - entry.cart_quantity);
            other_rows.push(ShoppingListRow {
                title,
                entry: Some(entry),
                quantity,
                in_cart: false,
                items: other_items,
            });
        }
    }
    rows.append(&mut other_rows);
    for item in scope.bill.custom_items.iter().filter_map(|id| home.items.get(id)) {
        let is_identical =
            |other: &Item| (&other.name, other.size, &other.colorway) == (&item.name, item.size, &item.colorway);
        match other_rows.iter_mut().find(|row| is_identical(row.items[0])) {
            Some(row) => {
                row.quantity += 1;
                row.items.push(item);
            }
            None => other_rows.push(ShoppingListRow {
                title: &item.name,
                entry: None,
                quantity: 1,
                in_cart: false,
                items: vec![item],
            }),
        }
    }
    rows.append(&mut other_rows);
    rows
}

/// Prefixes an apostrophe if a spreadsheet would evaluate `text` as a formula.
pub fn escape_formula(text: &str) -> String {
    let is_formula = text.starts_with(['\t', '\r', '\n'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    format!("{}{text}", if is_formula { "'" } else { "" })
}

pub fn write_csv(scope: &ExportScope) -> Result<Vec<u8>, ExportError> {
    let metric = scope.home.settings.units == Units::Metric;
    let [width, depth, height] =
        ["Width", "Depth", "Height"].map(|side| format!("{side} ({})", if metric { "cm" } else { "in" }));
    let length = |side: i32| if metric { to_cm(side) } else { (f64::from(side) / 2.54).round() / 10.0 }.to_string();

    // Without the byte-order mark, Excel misreads accents.
    let mut table = csv::Writer::from_writer("\u{feff}".as_bytes().to_vec());
    let heading = [
        "Item",
        "Kind",
        "Room",
        "Colour",
        &width,
        &depth,
        &height,
        "Quantity",
        "Price",
        "Total",
        "Currency",
        "In cart",
        "Shop",
        "Link",
        "Pieces in pack",
        "Note",
    ];
    table.write_record(heading).map_err(ExportError::from_write_error)?;
    for row in build_rows(scope) {
        let room = |item: &&Item| Some(scope.home.rooms.get(&scope.plan.find_item_room(item)?.id)?.name.as_str());
        let rooms: std::collections::BTreeSet<&str> = row.items.iter().filter_map(room).collect();
        let (item, rooms) = (row.items.first(), Vec::from_iter(rooms).join("; "));
        // A built-in bed's mattresses get a row of their own, which takes their part of its price.
        let mattress = row.entry.and_then(|entry| find_included_mattress(&entry.product));
        let price = row.get_price().map(|price| {
            let included = mattress.iter().map(|it| it.price.thousandths * i64::from(it.count)).sum::<i64>();
            Money { thousandths: price.thousandths - included, ..price.clone() }
        });
        let (price, in_cart) = (price.as_ref(), if row.in_cart { "yes" } else { "no" });
        let cells = [
            Some(row.title.into()),
            item.map(|item| item.kind.get_label().into()),
            Some(rooms.clone()),
            item.map(|item| resolve_colorway(item).name),
            item.map(|item| length(item.size.width)),
            item.map(|item| length(item.size.depth)),
            item.map(|item| length(item.size.height)),
            Some(row.quantity.to_string()),
            price.map(Money::format_amount),
            price.map(|price| price.multiply(row.quantity.into()).format_amount()),
            price.map(|price| price.currency.to_string()),
            Some(in_cart.into()),
            row.entry.map(|entry| entry.product.store.clone()),
            row.entry.and_then(|entry| entry.product.url.clone()),
            row.entry.filter(|entry| entry.pack_size > 1).map(|entry| entry.pack_size.to_string()),
            row.get_note(scope.home.settings.units),
        ];
        let mattress_cells = mattress.map(|mattress| {
            let quantity = row.quantity.saturating_mul(mattress.count);
            [
                Some(mattress.title.into()),
                Some(Kind::Mattress.get_label().into()),
                Some(rooms),
                None,
                Some(length(mattress.size.width)),
                Some(length(mattress.size.depth)),
                Some(length(mattress.size.height)),
                Some(quantity.to_string()),
                Some(mattress.price.format_amount()),
                Some(mattress.price.multiply(quantity.into()).format_amount()),
                Some(mattress.price.currency.to_string()),
                Some(in_cart.into()),
                row.entry.map(|entry| entry.product.store.clone()),
                None,
                None,
                Some(format!("For {}.", row.title)),
            ]
        });
        for cells in [Some(cells), mattress_cells].into_iter().flatten() {
            table
                .write_record(cells.map(|cell| escape_formula(&cell.unwrap_or_default())))
                .map_err(ExportError::from_write_error)?;
        }
    }
    table.into_inner().map_err(ExportError::from_write_error)
}
