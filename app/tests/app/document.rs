use alcove_geometry::walls::add_room;
use alcove_protocol::messages::HomeSnapshot;
use alcove_scene::{Home, Item, Kind, Point, RoomType};
use glam::DVec2;

fn create_home_snapshot(name: &str) -> HomeSnapshot {
    let mut home = Home::new(name);
    let corners = [(0.0, 0.0), (5000.0, 0.0), (5000.0, 4000.0), (0.0, 4000.0)].map(DVec2::from);
    add_room(&mut home, "ground", name, RoomType::Living, &corners).unwrap();
    home.add_item(Item { name: name.into(), at: Point(2500, 470), ..Item::new(Kind::Sofa, "ground".into()) });
    let (history, steps, stage) = Default::default();
    HomeSnapshot {
        id: "flat".into(),
        home,
        revision: 1,
        history,
        steps,
        stage,
        read_only: false,
        profile: Default::default(),
    }
}

/// The page's embedded JSON, and its body.
fn split_json_and_body(html: &str) -> (&str, &str) {
    html.split_once("id=\"snapshot\">").unwrap().1.split_once("</script>").unwrap()
}

#[test]
fn server_renders_the_plan_and_the_panels() {
    let html = alcove_app::render_document(&create_home_snapshot("Parlour"));
    let (_, body) = split_json_and_body(&html);
    let plan = body.split_once("class=\"plan-view\"").unwrap().1.split_once("</svg>").unwrap().0;
    assert!(plan.contains(">Parlour</text>") && plan.contains("<path"));
    assert!(body.contains("20.0 m² · 1 piece"));
}

#[test]
fn names_are_escaped_and_the_snapshot_round_trips() {
    let snapshot = create_home_snapshot("</script><u>\"A & B\"<!--");
    let html = alcove_app::render_document(&snapshot);
    assert!(!html.contains("<u>"));
    assert_eq!(alcove_app::client::decode_json::<HomeSnapshot>(split_json_and_body(&html).0), Ok(snapshot));
}

#[test]
fn empty_home_renders_instructions() {
    let html = alcove_app::render_document(&HomeSnapshot { home: Home::new("Empty"), ..create_home_snapshot("Empty") });
    assert!(html.contains("Draw its walls, or import a floor plan") && !html.contains("NaN"));
}
