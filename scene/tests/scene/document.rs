use alcove_scene::{Diff, FileError, Home, Item, Kind, Point};

fn mutate_home(home: &mut Home, random: &mut fastrand::Rng) {
    for _ in 0..random.usize(..6) {
        let some = random.choice(home.items.iter_ids().cloned().collect::<Vec<_>>());
        match (random.u8(..4), some) {
            (0, Some(id)) => drop(home.items.remove(&id)),
            (1, Some(id)) => home.items.get_mut(&id).unwrap().angle = random.f64() * 360.0,
            (2, _) => home.settings.north = random.f64(),
            _ => {
                let kind = *random.choice(Kind::ALL).unwrap();
                home.add_item(Item {
                    at: Point(random.i32(..), random.i32(..)),
                    ..Item::new(kind, home.get_ground_level())
                });
            }
        }
    }
}

#[test]
fn diff_and_inverse_round_trip() {
    let (mut random, mut before) = (fastrand::Rng::with_seed(3), Home::new("Flat"));
    for _ in 0..300 {
        let mut after = before.clone();
        mutate_home(&mut after, &mut random);
        let diff: Diff =
            serde_json::from_str(&serde_json::to_string(&Diff::from_homes(&before, &after)).unwrap()).unwrap();
        let mut home = before.clone();
        diff.apply(&mut home).unwrap();
        assert_eq!(home, after);
        diff.to_inverse().apply(&mut home).unwrap();
        assert_eq!(home, before);
        before = after;
    }
    assert_eq!(Home::from_file_bytes(&serde_json::to_vec(&before).unwrap()).unwrap(), Some(before));
}

#[test]
fn newer_truncated_and_foreign_files_are_distinguished() {
    let text = serde_json::to_string_pretty(&Home::new("Flat")).unwrap();
    assert!(matches!(
        Home::from_file_bytes(text.replace("\"alcove\": 2", "\"alcove\": 3").as_bytes()),
        Err(FileError::Newer(3))
    ));
    assert!(matches!(Home::from_file_bytes(&text.as_bytes()[..60]), Err(FileError::Damaged(_))));
    assert_eq!(
        Home::from_file_bytes(format!("\u{feff}{}", text.replace('\n', "\r\n")).as_bytes()).unwrap(),
        Some(Home::new("Flat"))
    );
    assert_eq!(Home::from_file_bytes(br#"{"unit":"cm","rooms":[]}"#).unwrap(), None);
}

#[test]
fn every_kind_serializes_as_its_name() {
    for kind in Kind::ALL {
        assert_eq!(serde_json::json!(kind), kind.as_str());
        assert_eq!(Kind::from_name(&kind.get_label().to_uppercase()), Some(*kind));
    }
}

#[test]
fn id_slug_folds_accented_letters() {
    let mut home = Home::new("Flat");
    assert_eq!(
        ["Küche", "Séjour", "Se\u{301}jour"].map(|name| home.allocate_named_id(name)),
        ["kuche", "sejour", "sejour-2"]
    );
}
