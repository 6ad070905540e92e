//! Several people in one hosted home: their names, undo targets, previews, pasted products and recovery links.

use serde_json::{Value, json};

use crate::support::{TestBrowser, TestServer, TestTab};

const PRODUCT_TEXT: &str = "Juniper sideboard\n€450\nWidth 160 cm, depth 45 cm, height 80 cm";

/// A visitor's home with one room, `den`.
struct SharedHome {
    server: TestServer,
    owner: TestBrowser,
    path: String,
}

impl SharedHome {
    fn new() -> Self {
        let (mut server, mut owner) = (TestServer::new(), TestBrowser::with_cookie("alcove", &"o".repeat(32)));
        server.start_hosted(&["--open-to-visitors"]);
        let path = create_home(&server, &mut owner, "Flat");
        let home = Self { server, owner, path };
        let room = home
            .open_tab(&home.owner)
            .call_tool("create_room", json!({"name": "Den", "width_cm": 600, "depth_cm": 500}));
        assert_eq!(room["ok"], true, "{room}");
        home
    }

    fn open_tab(&self, browser: &TestBrowser) -> TestTab {
        browser.open_tab(&self.server, &self.path)
    }

    /// Posts `body` to a route of the home as its owner, and returns the path of the link in the response.
    fn create_link(&mut self, route: &str, body: Value) -> String {
        let created: Value =
            self.owner.post_json(&self.server, &format!("{}/{route}", self.path), body).json().unwrap();
        format!("/s/{}", created["token"].as_str().unwrap())
    }

    fn invite_guest(&mut self, role: &str, name: &str) -> TestBrowser {
        let (mut guest, link) =
            (TestBrowser::default(), self.create_link("grants", json!({"role": role, "name": name})));
        assert_eq!(guest.get_status(&self.server, &link), 303);
        guest
    }

    fn list_item_ids(&mut self) -> Vec<String> {
        let document = self.owner.get_json(&self.server, &format!("{}/export/alcove", self.path));
        document["items"].as_object().unwrap().keys().cloned().collect()
    }
}

fn create_home(server: &TestServer, browser: &mut TestBrowser, name: &str) -> String {
    let created: Value = browser.post_json(server, "/api/homes", json!({"name": name})).json().unwrap();
    format!("/h/{}", created["id"].as_str().unwrap())
}

fn list_field(rows: &Value, key: &str) -> Vec<Value> {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

fn place_item(tab: &mut TestTab, kind: &str) {
    let result = tab.call_tool("place_furniture", json!({"kind": kind, "room": "den"}));
    assert_eq!(result["ok"], true, "{result}");
}

#[test]
fn history_names_each_person_and_a_viewer_sees_no_name() {
    let mut home = SharedHome::new();
    let (mut partner, mut viewer) = (home.invite_guest("edit", "Sam"), home.invite_guest("view", "Kim"));
    let (mut owner_tab, mut partner_tab) = (home.open_tab(&home.owner), home.open_tab(&partner));
    let (mut viewer_tab, name_route) = (home.open_tab(&viewer), format!("{}/name", home.path));
    place_item(&mut partner_tab, "chair");
    assert_eq!(viewer_tab.wait_for_message("committed")["receipt"]["person"], Value::Null);
    assert_eq!(home.owner.post_json(&home.server, &name_route, json!({"name": "  Zoë   Ng "})).status(), 200);
    place_item(&mut owner_tab, "sofa");
    let history = owner_tab.call_tool("get_history", json!({}));
    assert_eq!(list_field(&history["receipts"], "name"), ["Zoë Ng", "Sam", "The owner"]);

    for name in [" ", &"n".repeat(41), "a\u{7}b"] {
        assert_eq!(partner.post_json(&home.server, &name_route, json!({"name": name})).status(), 400, "{name:?}");
    }
    assert_eq!(viewer.post_json(&home.server, &name_route, json!({"name": "Kim"})).status(), 403);
}

#[test]
fn undo_and_redo_skip_the_changes_of_other_people() {
    let mut home = SharedHome::new();
    let partner = home.invite_guest("edit", "Sam");
    let (mut owner_tab, mut partner_tab) = (home.open_tab(&home.owner), home.open_tab(&partner));
    let refusal = partner_tab.call_tool("undo", json!({}));
    assert_eq!(refusal["detail"], "You have nothing of your own to undo.");

    place_item(&mut owner_tab, "sofa");
    place_item(&mut partner_tab, "chair");
    let steps = owner_tab.wait_for_message("committed")["steps"].take();
    assert!(steps["undo"]["summary"].as_str().unwrap().contains("sofa"), "{steps}");
    owner_tab.call_tool("undo", json!({}));
    assert_eq!(home.list_item_ids(), ["chair-1"]);
    assert_eq!(partner_tab.call_tool("redo", json!({}))["ok"], false);
    place_item(&mut partner_tab, "plant");
    owner_tab.call_tool("redo", json!({}));
    partner_tab.call_tool("undo", json!({}));
    assert_eq!(home.list_item_ids(), ["chair-1", "sofa-1"]);
}

#[test]
fn each_person_has_their_own_preview() {
    let mut home = SharedHome::new();
    let partner = home.invite_guest("edit", "Sam");
    let mut tabs = [home.open_tab(&home.owner), home.open_tab(&partner)];
    for (tab, category) in tabs.iter_mut().zip(["sofa", "bed"]) {
        let product = tab.call_tool("search_catalog", json!({"category": category}))["results"][0]["id"].take();
        assert_eq!(tab.call_tool("preview_in_room", json!({"product": product, "room": "den"}))["ok"], true);
    }
    tabs[0].call_tool("confirm_preview", json!({}));
    assert_eq!(home.list_item_ids(), ["sofa-1"]);
    tabs[1].call_tool("confirm_preview", json!({}));
    assert_eq!(home.list_item_ids(), ["bed-1", "sofa-1"]);
}

#[test]
fn shared_home_is_listed_and_a_view_link_does_not_demote_an_editor() {
    let mut home = SharedHome::new();
    let mut partner = home.invite_guest("edit", "Sam");
    let view_link = home.create_link("grants", json!({"role": "view", "name": ""}));
    assert_eq!(partner.get_status(&home.server, &view_link), 303);
    place_item(&mut home.open_tab(&partner), "chair");
    let listed = partner.get_json(&home.server, "/api/homes");
    let shared = listed.as_array().unwrap().iter().find(|listing| listing["name"] == "Flat");
    assert_eq!(shared.unwrap()["link"], "edit");

    let grants = home.owner.get_json(&home.server, &format!("{}/grants", home.path));
    assert_eq!(list_field(&grants["grants"], "name"), ["Sam", ""]);
}

#[test]
fn pasted_product_is_listed_only_in_the_homes_of_its_visitor() {
    let mut home = SharedHome::new();
    let product = home.open_tab(&home.owner).call_tool("add_product", json!({"text": PRODUCT_TEXT}))["id"].take();
    let mut stranger = TestBrowser::with_cookie("alcove", &"x".repeat(32));
    let (second_path, stranger_path) =
        (create_home(&home.server, &mut home.owner, "Cabin"), create_home(&home.server, &mut stranger, "Loft"));
    let partner = home.invite_guest("edit", "Sam");
    home.server.start_hosted(&["--open-to-visitors"]);

    let is_listed = |browser: &TestBrowser, path: &str| {
        let found = browser.open_tab(&home.server, path).call_tool("search_catalog", json!({"query": "Juniper"}));
        list_field(&found["results"], "id").contains(&product)
    };
    let cases =
        [(&home.owner, &home.path), (&home.owner, &second_path), (&partner, &home.path), (&stranger, &stranger_path)];
    assert_eq!(cases.map(|(browser, path)| is_listed(browser, path)), [true, true, true, false]);

    let correction = json!({"product": product, "price": 400, "currency": "EUR"});
    let refusal = stranger.open_tab(&home.server, &stranger_path).call_tool("correct_product", correction.clone());
    assert_eq!(refusal["ok"], false, "{refusal}");
    let mut tab = home.open_tab(&home.owner);
    assert_eq!(tab.call_tool("correct_product", correction)["ok"], true);
    tab.call_tool("preview_in_room", json!({"product": product, "room": "den"}));
    assert_eq!(tab.call_tool("confirm_preview", json!({}))["item"]["width_cm"], 160);
}

#[test]
fn recovery_link_restores_the_homes_of_a_visitor_who_cleared_their_cookies() {
    let mut home = SharedHome::new();
    let replaced_link = home.create_link("recovery-link", json!({}));
    let link = home.create_link("recovery-link", json!({}));
    home.server.start_hosted(&["--open-to-visitors"]);
    assert_eq!(home.owner.get_status(&home.server, &home.path), 200);

    let mut cleared = TestBrowser::default();
    cleared.get_home_path(&home.server);
    create_home(&home.server, &mut cleared, "Made since");
    assert_eq!(cleared.post_json(&home.server, &replaced_link, json!({})).status(), 404);
    // A GET, as from a messenger's preview, signs nobody in.
    assert_eq!([&link, &home.path].map(|path| cleared.get_status(&home.server, path)), [200, 404]);
    assert_eq!(cleared.post_json(&home.server, &link, json!({})).status(), 303);
    assert_eq!(list_field(&cleared.get_json(&home.server, "/api/homes"), "name"), ["Made since", "Flat"]);
    place_item(&mut home.open_tab(&cleared), "chair");

    let mut partner = home.invite_guest("edit", "Sam");
    assert_eq!(partner.post_json(&home.server, &format!("{}/recovery-link", home.path), json!({})).status(), 403);
    home.create_link("recovery-link", json!({}));
    assert_eq!(cleared.get_status(&home.server, &home.path), 404);
}
