//! The parts of a kitchen, a bathroom or fitted storage, with guide prices.

mod bathroom;
mod storage;

use crate::{Money, PriceTotal};

/// Guide prices are in the currency of the built-in range.
pub(crate) const GUIDE_CURRENCY: &str = "EUR";

#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub name: String,
    pub quantity: u32,
    pub unit_price: Money,
}

impl Part {
    pub fn get_cost(&self) -> Money {
        self.unit_price.multiply(self.quantity.into())
    }
}

/// Guide prices cover materials only. They are not products, so a home's bill does not include them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PartsList {
    pub parts: Vec<Part>,
    /// Measured totals for a person, such as "2.4 m of hanging rail".
    pub figures: Vec<String>,
}

impl PartsList {
    /// Adds `quantity` to the part with this `name` and price, or appends one. A `quantity` of 0 adds nothing.
    pub fn add_part(&mut self, name: impl Into<String>, quantity: u32, guide_price_eur: u32) {
        self.add_priced_part(name.into(), quantity, Money::from_units(guide_price_eur.into(), GUIDE_CURRENCY));
    }

    /// As `add_part`, for a `unit_price` in any currency.
    pub fn add_priced_part(&mut self, name: String, quantity: u32, unit_price: Money) {
        match self.parts.iter_mut().find(|part| part.name == name && part.unit_price == unit_price) {
            Some(part) => part.quantity += quantity,
            None if quantity > 0 => self.parts.push(Part { name, quantity, unit_price }),
            None => {}
        }
    }

    /// It has two currencies if the person prices the worktop in their own.
    pub fn get_total(&self) -> PriceTotal {
        PriceTotal::from_costs(self.parts.iter().map(Part::get_cost))
    }

    /// The total, unless there are no parts or they are priced in several currencies.
    pub fn get_single_currency_total(&self) -> Option<Money> {
        let [total] = self.get_total().amounts.try_into().ok()?;
        Some(total)
    }

    /// `figures`, and the total if `get_single_currency_total` cannot give it.
    pub fn list_figures_with_total(&self) -> Vec<String> {
        let total = Some(self.get_total()).filter(|total| total.amounts.len() > 1);
        self.figures.iter().cloned().chain(total.map(|total| format!("about {total} in all"))).collect()
    }
}
