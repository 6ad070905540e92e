use alcove_floorplan::{
    outline::parse_purpose,
    readers::{TextLine, find_room_labels, is_cupboard_label, is_entrance_label, normalize_label, parse_level_number},
};
use alcove_scene::{RoomType, VariantArray};

#[test]
fn names_are_classified_in_every_script() {
    use RoomType::*;
    let cases = [
        (Bedroom, "Primary|MBR|BR 2|Bed 1|Schlafzimmer|Chambre 2|Спальня|غرفة النوم|主卧|洋室1|침실2|Camera da letto"),
        (
            Bathroom,
            "Guest bath|Family bathroom|ENS|W/C|Gästebad|Salle d'eau|С/У|الحمام|卫生间|客卫|トイレ|욕실|Quarto de banho",
        ),
        (Living, "Reception Room|Wohnzimmer|Séjour|Гостиная|الصالة|客 厅|リビング|거실|Pokój dzienny"),
        (LivingDining, "Kitchen / Reception|Lounge diner|Living & dining|Wohnküche|Кухня-гостиная|LDK|客餐厅"),
        (Kitchen, "Kitchen / utility|Kitchen/Diner|KÜCHE|Cozinha|المطبخ|厨房|주방|Κουζίνα"),
        (Dining, "Meals|Salle à manger|Sala de jantar|Столовая"),
        (Dressing, "Master clos.|W.I.C.|WIR|Walk-in wardrobe|Ankleide|衣帽间|Гардеробная"),
        (Laundry, "L'DRY|Utility|Waschküche|Buanderie|HWR|다용도실"),
        (Garage, "Double garage|2 car garage|Гараж|车库|Carport"),
        (Hall, "Reception hall|Entrée|Прихожая|玄関|Hall / storage"),
        (Storage, "Pantry|Cpd|Kitchen store|納戸"),
        (Child, "Chambre d'enfant|Kinderzimmer|Детская"),
    ];
    for (expected, names) in cases {
        for name in names.split('|') {
            assert_eq!(parse_purpose(name), Some(expected), "{name}");
        }
    }
    for text in ["room", "unknown", "W2", "North", "Alice", "Bedford Road"] {
        assert_eq!(parse_purpose(text), None, "{text}");
    }
}

#[test]
fn every_purpose_is_parsed_from_its_stored_name() {
    for purpose in RoomType::VARIANTS.iter().filter(|purpose| **purpose != RoomType::Unknown) {
        assert_eq!(parse_purpose(serde_json::json!(purpose).as_str().unwrap()), Some(*purpose));
    }
}

#[test]
fn names_keep_their_print_and_misread_letters_are_corrected() {
    let cases = [
        ("Kitdhen", "Kitchen"),
        ("MASTER BEDR0OM 4.1 x 3.2", "Master bedroom"),
        ("Bedroom 2 4.1m x 3m", "Bedroom 2"),
        ("Bedroom 2 (12'4 x 10')", "Bedroom 2"),
        ("Bathroorn", "Bathroom"),
        ("Reception Roam", "Reception Room"),
        ("DO UCHE", "Douche"),
        ("Bed room", "Bed room"),
        ("\"Bedroom2", "Bedroom 2"),
        ("Bedroom t", "Bedroom 1"),
        ("Bedroom I", "Bedroom I"),
        ("Kitchen.", "Kitchen"),
        ("HaII", "HALL"),
        ("Living I dining", "Living / dining"),
        ("MasterBedroom", "Master bedroom"),
        ("Reception Room", "Reception Room"),
        ("GUEST WC", "Guest WC"),
        ("ANNA'S ROOM", "Anna's room"),
        ("1.02 Küche A=9,7 m²", "Küche"),
        ("ГОСТИННАЯ 18,5 м²", "Гостиная"),
        ("洋室(6.0帖)", "洋室"),
        ("卫生间", "卫生间"),
        ("Stone", "Stone"),
    ];
    for (text, expected) in cases {
        assert!(normalize_label(text).eq_ignore_ascii_case(expected), "{text}: {}", normalize_label(text));
    }
    assert_eq!(["GUEST WC", "Reception Room"].map(normalize_label), ["Guest WC", "Reception Room"]);
}

#[test]
fn stacked_lines_are_joined_and_notes_are_not_names() {
    let lines = [
        ("MASTER", 0.0, 0.0),
        ("BEDROOM", 0.0, 25.0),
        ("BEDROOM", 0.0, 25.0),
        ("4.1 x 3.2", 0.0, 50.0),
        ("Kitchen/", 500.0, 0.0),
        ("Reception", 500.0, 25.0),
        ("Room", 500.0, 50.0),
        ("ADJACENT TO LIVING SPACE", 900.0, 0.0),
    ];
    let lines = lines.map(|(text, x, y)| TextLine { text: text.into(), center: [x, y].into() });
    let labels: Vec<_> = find_room_labels(&lines, 1.0).into_iter().map(|label| (label.name, label.purpose)).collect();
    let expected = [("Master bedroom", RoomType::Bedroom), ("Kitchen / Reception Room", RoomType::LivingDining)];
    assert_eq!(labels, expected.map(|(name, purpose)| (name.to_owned(), Some(purpose))));
}

#[test]
fn cupboards_entrances_and_storeys_are_recognized() {
    assert_eq!(["Robe", "BIR", "C", "Placard", "Walk in robe"].map(is_cupboard_label), [true, true, true, true, false]);
    assert_eq!(["IN", "Entry", "Eingang", "Walk in"].map(is_entrance_label), [true, true, true, false]);
    let captions = ["Lower Ground Floor", "Ground floor", "1. Obergeschoss", "2. Obergeschoss", "2階", "Floor area"];
    assert_eq!(captions.map(parse_level_number), [Some(-1), Some(0), Some(1), Some(2), Some(1), None]);
}
