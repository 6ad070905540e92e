use alcove_catalog::{builtin, parse_currency_code};
use alcove_protocol::tools::renovation::{SetRate, SetRateOutput};
use alcove_scene::{
    Currency, Money, Rate,
    quantities::{RateField, ResolvedRate},
};

use crate::{prelude::*, services::shop::products::to_thousandths};

inventory::submit! { ToolDefinition::from_edit::<SetRate>(ToolGroup::Shop) }

fn choose_currency(cx: &ToolContext, code: Option<&str>, rate: &Rate) -> Result<Currency> {
    let Some(code) = code else {
        let in_use = rate.price.as_ref().or(cx.home.settings.budget.as_ref());
        return Ok(in_use.map_or_else(|| builtin::CURRENCY.into(), |amount| amount.currency.clone()));
    };
    parse_currency_code(code).map(Currency::from).map_err(|_| {
        ToolError::invalid_parameter("currency", "be a currency's code", code, "Give one like EUR or USD.")
    })
}

impl EditTool for SetRate {
    fn run(self, cx: &mut ToolContext) -> Result<EditResult<SetRateOutput>> {
        let (item, label) = (self.item, self.item.get_label().to_lowercase());
        let stored = cx.home.settings.rates.iter().find(|rate| rate.item == item && self.reset != Some(true));
        let mut rate = stored.cloned().unwrap_or(Rate::new(item));
        for (parameter, field, value, unit_size) in [
            ("coverage", RateField::Coverage, self.coverage, 1.0),
            ("roll_width_cm", RateField::RollWidth, self.roll_width_cm, 0.01),
            ("coats", RateField::Coats, self.coats.map(f64::from), 1.0),
            ("waste_percent", RateField::Waste, self.waste_percent, 1.0),
            ("pack_size", RateField::PackSize, self.pack_size, 1.0),
        ] {
            let Some(value) = value else { continue };
            if !item.list_fields().contains(&field) {
                return Err(ToolError::invalid_parameter(
                    parameter,
                    &format!("be absent for {label}"),
                    value,
                    "Leave it out.",
                ));
            }
            let range = field.get_range();
            if !range.contains(&(value * unit_size)) {
                let requirement = format!("be from {} to {}", range.start() / unit_size, range.end() / unit_size);
                return Err(ToolError::invalid_parameter(parameter, &requirement, value, "Nothing was changed."));
            }
            match field {
                RateField::Coverage | RateField::RollWidth => rate.coverage = Some(value * unit_size),
                RateField::Coats => rate.coats = self.coats,
                RateField::Waste => rate.waste_percent = Some(value),
                RateField::PackSize => rate.pack_size = Some(value),
            }
        }
        match self.price {
            Some(price) => {
                let currency = choose_currency(cx, self.currency.as_deref(), &rate)?;
                rate.price = Some(Money { thousandths: to_thousandths(price), currency });
            }
            None if self.currency.is_some() => return Err(ToolError::missing_parameter("price")),
            None => {}
        }
        let rates = &mut cx.home.settings.rates;
        rates.retain(|other| other.item != item);
        if rate != Rate::new(item) {
            rates.insert(rates.partition_point(|other| other.item < item), rate);
        }
        let rate = ResolvedRate::new(item, &cx.home.settings).describe(item, cx.get_display_units());
        Ok(EditResult::new(format!("Changed the rate for {label}"), SetRateOutput { item, rate }))
    }
}
