//! Furnishing meets the household's needs first, and says which it cannot meet.

use alcove_floorplan::templates;
use alcove_geometry::{
    Layout,
    checks::needs::{NeedKind, assess_needs},
};
use alcove_scene::{Accessibility, Home, Household, Item, Kind};
use serde_json::{Value, json};

use crate::support::TestFixture;

fn create_fixture(template: &str, household: Value) -> TestFixture {
    let fixture = TestFixture::with_home(templates::find_template(template).unwrap().to_home());
    fixture.call_ok("set_household", household);
    fixture
}

fn count_items(home: &Home, predicate: impl Fn(&Item) -> bool) -> usize {
    home.items.values().filter(|item| predicate(item)).count()
}

fn count_kind(home: &Home, kind: Kind) -> usize {
    count_items(home, |item| item.kind == kind && !item.is_outdoor())
}

fn sum_prices(home: &Home) -> i64 {
    home.items.values().filter_map(|item| Some(item.product.as_ref()?.price.as_ref()?.thousandths / 1000)).sum()
}

#[test]
fn the_household_is_stored_updated_in_part_and_undone() {
    let fixture = TestFixture::new();
    let result = fixture.call_ok("set_household", json!({"adults": 1, "child_ages": [1, 9], "wheelchair": true}));
    assert!(result["unmet"][0].as_str().unwrap().starts_with("No bed for one adult, the child of 9 and the baby."));
    fixture.call_ok("set_household", json!({"desks": 2}));
    let fixture = fixture.reopen();
    let settings = fixture.get_home().settings;
    assert_eq!(settings.household, Some(Household { adults: 1, child_ages: vec![1, 9], desks: 2, wheelchair: true }));
    assert_eq!(settings.accessibility, Accessibility::Wheelchair);
    fixture.call_ok("set_household", json!({"wheelchair": false}));
    assert_eq!(fixture.get_home().settings.accessibility, Accessibility::Off);
    fixture.call_ok("undo", json!({}));
    assert_eq!(fixture.get_home().settings, settings);
    for input in
        [json!({"adults": 0}), json!({"child_ages": [18]}), json!({"child_ages": vec![1; 13]}), json!({"desks": -1})]
    {
        fixture.assert_call_fails("invalid", "set_household", input);
    }
}

#[test]
fn a_family_gets_its_beds_and_seats_at_any_adequate_budget() {
    for budget in [6000, 8000, 10_000] {
        let fixture = TestFixture::with_home(templates::find_template("two-bedroom").unwrap().to_home());
        let result = fixture.call_ok("furnish_home", json!({"adults": 2, "children": 1, "budget": budget}));
        let home = fixture.get_home();
        assert_eq!(result["unmet"], json!([]), "{budget}");
        assert_eq!(count_items(&home, |item| item.kind == Kind::Bed && item.size.width >= 1400), 1, "{budget}");
        assert_eq!(count_kind(&home, Kind::Bed), 2, "{budget}");
        assert!(count_kind(&home, Kind::Chair) >= 3 && count_kind(&home, Kind::Plant) <= 7, "{budget}");
        assert!((budget * 3 / 4..=budget).contains(&sum_prices(&home)), "{} of {budget}", sum_prices(&home));
    }
}

#[test]
fn each_person_gets_a_bed_that_suits_their_age_and_the_room() {
    let list_beds = |template: &str, child_ages: &[u32]| {
        let fixture = create_fixture(template, json!({"adults": 2, "child_ages": child_ages}));
        assert_eq!(fixture.call_ok("furnish_home", json!({}))["unmet"], json!([]), "{template} {child_ages:?}");
        let home = fixture.get_home();
        [count_kind(&home, Kind::Cot), count_items(&home, Item::is_bunk_bed), count_items(&home, Item::is_sofa_bed)]
    };
    assert_eq!(list_beds("one-bedroom", &[0]), [1, 0, 0]);
    assert_eq!(list_beds("one-bedroom", &[12]), [0, 0, 1]);
    assert_eq!(list_beds("two-bedroom", &[10, 8, 5])[..2], [0, 1]);
}

#[test]
fn desks_are_placed_with_their_chairs() {
    let fixture = create_fixture("three-bedroom", json!({"adults": 2, "desks": 3}));
    assert_eq!(fixture.call_ok("furnish_home", json!({}))["unmet"], json!([]));
    assert!(count_kind(&fixture.get_home(), Kind::Desk) >= 3);
}

#[test]
fn a_household_that_does_not_fit_is_told_who_has_no_bed() {
    let fixture = create_fixture("studio", json!({"adults": 4, "child_ages": [15, 12, 10]}));
    let result = fixture.call_ok("furnish_home", json!({}));
    let first = result["unmet"][0].as_str().unwrap();
    assert!(first.starts_with("No bed for") && first.ends_with("add a bedroom."), "{result}");
    assert!(fixture.call_ok("get_design_report", json!({}))["scores"]["overall"].as_u64() < Some(50));
}

#[test]
fn more_money_never_meets_fewer_needs_and_buys_no_extra_before_them() {
    let empty = create_fixture("two-bedroom", json!({"adults": 2, "child_ages": [7, 1], "desks": 1})).get_home();
    let (mut random, mut budget, mut previous) = (fastrand::Rng::with_seed(3), 0, [u32::MAX; NeedKind::COUNT]);
    while budget < 6000 {
        let fixture = TestFixture::with_home(empty.clone());
        let result = fixture.call_ok("furnish_home", json!({"budget": budget}));
        let (home, mut missing) = (fixture.get_home(), [0; NeedKind::COUNT]);
        for status in assess_needs(&Layout::new(&home, &fixture.get_plan()), &|_| false) {
            missing[status.kind as usize] += status.missing_amount;
        }
        assert!(missing.iter().zip(previous).all(|(now, before)| *now <= before), "{budget}: {missing:?}");
        assert_eq!(result["unmet"].as_array().unwrap().len(), missing.iter().filter(|amount| **amount > 0).count());
        assert!(sum_prices(&home) <= budget);
        if missing != [0; NeedKind::COUNT] {
            assert_eq!(
                count_items(&home, |item| matches!(item.kind, Kind::Plant | Kind::Picture | Kind::Rug | Kind::Tv)),
                0
            );
        }
        (previous, budget) = (missing, budget + random.i64(300..1100));
    }
    assert_eq!(previous, [0; NeedKind::COUNT]);
}

#[test]
fn the_amount_named_for_an_unmet_need_buys_it() {
    let empty = create_fixture("one-bedroom", json!({"adults": 2})).get_home();
    let list_unmet = |budget: u32| {
        TestFixture::with_home(empty.clone()).call_ok("furnish_home", json!({"budget": budget}))["unmet"].clone()
    };
    let first = list_unmet(100)[0].as_str().unwrap().to_owned();
    assert!(first.starts_with("No double bed for the couple.") && first.ends_with("more would buy it."), "{first}");
    let amount: u32 = String::from_iter(first.chars().filter(char::is_ascii_digit)).parse().unwrap();
    assert!(list_unmet(99 + amount)[0].as_str().unwrap().contains("bed"));
    assert!(!list_unmet(100 + amount)[0].as_str().unwrap().contains("bed"));
}

#[test]
fn a_budget_below_the_existing_cost_reports_the_overspend() {
    let fixture = create_fixture("one-bedroom", json!({"adults": 2}));
    fixture.call_ok("furnish_home", json!({}));
    let cost = sum_prices(&fixture.get_home());
    let result = fixture.call_ok("furnish_home", json!({"home_budget": cost - 900}));
    let message = result["over_budget"].as_str().unwrap();
    assert!(["900", "over its budget", "`replace: true`"].iter().all(|text| message.contains(text)), "{message}");
    fixture.call_ok("furnish_home", json!({"replace": true}));
    assert!((cost / 2..=cost - 900).contains(&sum_prices(&fixture.get_home())));
}

#[test]
fn a_room_for_a_child_gets_the_bed_for_its_age() {
    let list_bed_lengths = |child_ages: &[u32], uses: &[&str]| {
        let fixture = create_fixture("one-bedroom", json!({"adults": 2, "child_ages": child_ages}));
        fixture.call_ok("arrange_room", json!({"room": "bedroom", "uses": uses}));
        let home = fixture.get_home();
        let beds = home.items.values().filter(|item| matches!(item.kind, Kind::Bed | Kind::Cot));
        Vec::from_iter(beds.map(|item| (item.kind, item.size.width.max(item.size.depth) > 1850)))
    };
    assert_eq!(list_bed_lengths(&[2], &["child"]), [(Kind::Bed, false)]);
    assert_eq!(list_bed_lengths(&[11], &["child"]), [(Kind::Bed, true)]);
    assert_eq!(list_bed_lengths(&[0], &["child"]), [(Kind::Cot, false)]);
    assert_eq!(list_bed_lengths(&[], &["nursery"]), [(Kind::Cot, false)]);
    assert_eq!(list_bed_lengths(&[], &["sleeping", "nursery"]), [(Kind::Bed, true), (Kind::Cot, false)]);
}
