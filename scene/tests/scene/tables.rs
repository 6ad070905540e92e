use std::collections::BTreeMap;

use alcove_scene::{Diff, Home, Id, Item, Kind, RecordTable};

fn generate_id(random: &mut fastrand::Rng) -> Id {
    let length = random.usize(1..4);
    Id::from((0..length).map(|_| ['a', 'b', '-', 'é'][random.usize(..4)]).collect::<String>())
}

#[test]
fn table_matches_a_btree_map_under_random_operations() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut table, mut expected) = (RecordTable::default(), BTreeMap::new());
    for value in 0..2000 {
        let id = generate_id(&mut random);
        match random.u8(..20) {
            0 => {
                table.retain(|_, record| record % 3 != 0);
                expected.retain(|_, record| *record % 3 != 0);
            }
            1..6 => assert_eq!(table.remove(&id), expected.remove(&id)),
            6..10 => assert_eq!(table.get(&id), expected.get(&id)),
            _ => {
                table.insert(id.clone(), value);
                expected.insert(id, value);
            }
        }
        assert!(table.iter().eq(&expected));
    }
    let json = serde_json::to_string(&table).unwrap();
    assert_eq!(json, serde_json::to_string(&expected).unwrap());
    assert_eq!(serde_json::from_str::<RecordTable<i32>>(&json).unwrap(), table);
}

#[test]
fn diff_of_random_tables_has_only_changes_and_reproduces_the_second() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..200 {
        let [mut before, after] = [(); 2].map(|()| {
            let mut home = Home::new("Home");
            for _ in 0..random.usize(..30) {
                let kind = [Kind::Sofa, Kind::Bed][random.usize(..2)];
                home.items.insert(generate_id(&mut random), Item::new(kind, "ground".into()));
            }
            home
        });
        let diff = Diff::from_homes(&before, &after);
        assert!(diff.0.iter().all(|change| change.before != change.after));
        diff.apply(&mut before).unwrap();
        assert_eq!(before.items, after.items);
    }
}

#[test]
fn oversized_table_is_refused_with_its_limit() {
    let records: BTreeMap<String, u8> = (0..=20_000).map(|index| (format!("item-{index}"), 0)).collect();
    let error = serde_json::from_value::<RecordTable<u8>>(serde_json::to_value(records).unwrap()).unwrap_err();
    assert!(error.to_string().contains("at most 20,000 records"), "{error}");
}
