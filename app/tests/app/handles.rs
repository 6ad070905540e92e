use alcove_app::viewport::OverlayHandle;
use alcove_geometry::primitives::strip::ItemSide;

#[test]
fn every_handle_round_trips_through_its_attribute() {
    let others = [
        OverlayHandle::Rotate,
        OverlayHandle::Gap(3),
        OverlayHandle::Corner("corner-12".into()),
        OverlayHandle::WallLength { room: "living-room".into(), run: "north-2".into() },
    ];
    let sides = [ItemSide::Left, ItemSide::Right, ItemSide::Front, ItemSide::Behind].map(OverlayHandle::Resize);
    for handle in others.into_iter().chain(sides) {
        assert_eq!(OverlayHandle::from_attribute(&handle.to_attribute()), Some(handle));
    }
}
