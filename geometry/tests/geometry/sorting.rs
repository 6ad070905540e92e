use alcove_geometry::primitives::sorting::CompactSort;

#[test]
fn compact_sort_matches_the_standard_stable_sort() {
    let mut random = fastrand::Rng::with_seed(1);
    for length in 0..200 {
        let mut actual: Vec<_> = (0..length).map(|index| (random.u8(..20), index)).collect();
        let mut standard = actual.clone();
        actual.sort_compact_by_key(|pair| pair.0);
        standard.sort_by_key(|pair| pair.0);
        assert_eq!(actual, standard);
    }
}
