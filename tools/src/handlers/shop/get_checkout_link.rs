use alcove_catalog::builtin;
use alcove_protocol::tools::shop::{
    CartNotice, CartNoticeKind, CheckoutLink, ExternalLineRow, GetCheckoutLink, GetCheckoutLinkOutput,
};

use crate::{prelude::*, services::shop::quotes::StoreQuotes};

inventory::submit! { ToolDefinition::from_view::<GetCheckoutLink>(ToolGroup::Shop).with_gate(ToolGate::Cart).with_untrusted_output() }

/// A longer product URL is omitted, so that its row fits in a result.
const MAX_URL_BYTES: usize = 600;

impl ViewTool for GetCheckoutLink {
    fn run(self, cx: &mut ToolContext) -> Result<GetCheckoutLinkOutput> {
        let quotes = StoreQuotes::fetch(cx)?;
        let catalog = cx.resources.shop().catalog();
        let links = quotes.0.iter().filter_map(|(store, quote)| {
            let quote = quote.as_ref().ok()?;
            Some(CheckoutLink {
                store: store.clone(),
                name: catalog.get_seller(store).map(|seller| describe::truncate_name(&seller.name)),
                url: quote.checkout_url.clone()?,
                subtotal: quote.subtotal.as_ref().map(Into::into),
            })
        });
        let (links, notices): (Vec<_>, _) = (links.collect(), quotes.list_notices(cx, &cx.compute_bill(&cx.home)));
        let external_lines = cx.home.cart.iter().filter(|(_, line)| !quotes.0.contains_key(&line.product.store));
        if links.is_empty() && external_lines.clone().all(|(_, line)| line.product.url.is_none()) {
            quotes.check_errors()?;
            return Err(create_no_checkout_error(cx, notices));
        }
        let external_rows = external_lines.map(|(id, line)| {
            let url = line.product.url.clone().filter(|url| url.len() <= MAX_URL_BYTES);
            let (title, for_sale) = (describe::truncate_name(&line.title), url.is_none().then_some(false));
            ExternalLineRow { line: id.clone(), title, url, for_sale }
        });
        let output =
            GetCheckoutLinkOutput { hint: "The person opens a link and pays there.".into(), ..Default::default() };
        let mut pager = Pager::new(&output, self.cursor);
        Ok(GetCheckoutLinkOutput {
            links: pager.take_rows(links),
            notices: pager.take_rows(notices),
            elsewhere: pager.take_rows(external_rows),
            next_page: pager.into_next_page(),
            ..output
        })
    }
}

/// The error for a cart in which no line has a checkout or a product page.
fn create_no_checkout_error(cx: &ToolContext, notices: Vec<CartNotice>) -> ToolError {
    let refusal =
        notices.iter().find(|notice| matches!(notice.kind, CartNoticeKind::SoldOut | CartNoticeKind::Refused));
    let detail = match refusal {
        Some(notice) => format!("The store can sell nothing in the cart. {}", notice.detail),
        None if cx.home.cart.values().all(|line| line.product.is_built_in()) => {
            format!("{} The cart is a shopping list.", builtin::NOT_FOR_SALE_NOTE)
        }
        None => "Nothing in the cart comes from a store that has a checkout.".into(),
    };
    let suggestion = "The lines are kept. To check out, choose products that a connected store has in stock.";
    ToolError::unavailable(detail, suggestion).with_field("notices", notices)
}
