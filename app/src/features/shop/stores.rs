//! The dialog that connects stores and feeds, and imports product files.

use alcove_protocol::{catalog_jobs::CatalogRequest, messages::shop::CatalogStoreSummary};
use leptos::{prelude::*, task::spawn_local};
use web_sys::File;

use super::{
    bound_input, file_button,
    global_search::global_search_form,
    store_job::{CatalogJobRunner, job_status_view},
    track_catalog_changes,
};
use crate::{
    client::fetch,
    state::use_ui,
    widgets::{
        Icon, button, div_container, empty_view, format_count, format_relative_time, icon, icon_button, reactive_view,
        section, text_paragraph,
    },
};

pub fn open_stores_dialog() {
    use_ui().open_dialog("Stores and files", "", || {
        let runner = CatalogJobRunner::new();
        let lists = vec![
            store_list(runner, "/api/shop/stores", store_row),
            store_list(runner, "/api/shop/removed", removed_store_row),
            job_status_view(runner),
        ];
        div_container(
            "details",
            vec![
                div_container("section", lists),
                connect_form(runner),
                import_form(runner),
                global_search_form(runner),
            ],
        )
    });
}

fn store_list(
    runner: CatalogJobRunner,
    url: &'static str,
    create_row: fn(CatalogJobRunner, CatalogStoreSummary) -> AnyView,
) -> AnyView {
    let stores = RwSignal::new(Vec::<CatalogStoreSummary>::new());
    Effect::new(move |_| {
        track_catalog_changes();
        spawn_local(async move { _ = fetch::get_json(url).await.map(|rows| stores.try_set(rows)) });
    });
    reactive_view(move || match stores.get() {
        stores if stores.is_empty() => empty_view(),
        stores => div_container("store-list", stores.into_iter().map(|store| create_row(runner, store)).collect()),
    })
}

fn store_row(runner: CatalogJobRunner, store: CatalogStoreSummary) -> AnyView {
    let CatalogStoreSummary { id, name, built_in, domain, products, sized, synced } = store;
    let detail = match built_in {
        true => format!("{}, not for sale", format_count(products, "piece")),
        false => {
            format!("{}, {sized} with a size, read {}", format_count(products, "product"), format_relative_time(synced))
        }
    };
    let (sync, remove) = (CatalogRequest::Sync { store: id.clone() }, CatalogRequest::Remove { store: id });
    let mut children = vec![div_container(
        "grow",
        vec![text_paragraph("strong", name.clone()), text_paragraph("muted small", detail)],
    )];
    children.extend(
        domain.map(|_| icon_button(Icon::RotateRight, &format!("Sync {name}"), move || runner.send_request(&sync))),
    );
    children.push(match built_in {
        true => view! { <a class="btn small quiet" href="/api/shop/range.csv" download="" title="For stocking a Shopify store">{icon(Icon::Download)}<span>"CSV"</span></a> }.into_any(),
        false => icon_button(Icon::Bin, &format!("Remove {name}"), move || runner.send_request(&remove)),
    });
    div_container("row", children)
}

/// A removed catalog, with buttons to restore it and, after a confirmation, to erase it.
fn removed_store_row(
    runner: CatalogJobRunner,
    CatalogStoreSummary { id, name, products, .. }: CatalogStoreSummary,
) -> AnyView {
    let is_confirming = RwSignal::new(false);
    reactive_view(move || {
        let (detail, buttons) = if is_confirming.get() {
            let erase = CatalogRequest::Erase { store: id.clone() };
            let buttons = [
                button("small danger", None, "Erase for good", move || runner.send_request(&erase)),
                button("small", None, "Keep", move || is_confirming.set(false)),
            ];
            ("Its products and corrections cannot be brought back.".into(), buttons)
        } else {
            let restore = CatalogRequest::Restore { store: id.clone() };
            let buttons = [
                button("small", Some(Icon::Undo), "Restore", move || runner.send_request(&restore)),
                button("small quiet", None, "Erase", move || is_confirming.set(true)),
            ];
            (format!("Removed, {}", format_count(products, "product")), buttons)
        };
        let label =
            div_container("grow", vec![text_paragraph("muted", name.clone()), text_paragraph("muted small", detail)]);
        div_container("row", [label].into_iter().chain(buttons).collect())
    })
}

fn connect_form(runner: CatalogJobRunner) -> AnyView {
    let (domain, token) = (RwSignal::new(String::new()), RwSignal::new(String::new()));
    let connect_store = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let (domain, token) = (domain.get_untracked(), Some(token.get_untracked()));
        runner.send_request(&CatalogRequest::Connect { domain, token });
    };
    let fields = vec![
        bound_input("Domain", "text", "acme.myshopify.com", domain),
        bound_input("Storefront token, if you have one", "password", "", token),
        text_paragraph(
            "muted small",
            "A Shopify or WooCommerce shop, or the link to a Google Merchant feed. Most need no token. It stays on the server.",
        ),
    ];
    let form = view! { <form class="section" on:submit=connect_store>{fields}<button class="btn primary block">"Connect"</button></form> };
    section("Connect a store", vec![form.into_any()])
}

fn import_form(runner: CatalogJobRunner) -> AnyView {
    let (name, currency) = (RwSignal::new(String::new()), RwSignal::new(String::new()));
    let upload_file = move |file: File| runner.import_file(file, &name.get_untracked(), &currency.get_untracked());
    let currency_prompt = reactive_view(move || {
        let Some(file_name) = runner.pending_file.with(|file| file.as_ref().map(File::name)) else {
            return empty_view();
        };
        let retry_upload = move || runner.pending_file.get_untracked().into_iter().for_each(upload_file);
        let prompt =
            text_paragraph("note accent", format!("Which currency are the prices in {file_name} in? Type it above."));
        div_container("stack", vec![prompt, button("primary block", None, "Import with this currency", retry_upload)])
    });
    let fields = vec![
        bound_input("Name it, if you like", "text", "The file's name", name),
        bound_input("Currency of its prices", "text", "EUR, USD, GBP…", currency),
    ];
    let note = text_paragraph(
        "muted small",
        "A spreadsheet (CSV or xlsx) with columns of your own, a Shopify export or a Google Merchant feed.",
    );
    let picker = file_button("Choose a file", "", upload_file);
    section("Import a product file", vec![note, div_container("fields", fields), currency_prompt, picker])
}
