use std::{fs, path::Path};

/// CSS that Safari 16.4, the oldest supported version, drops along with its declaration or rule.
const UNSUPPORTED_FEATURES: [&str; 6] = ["light-dark(", "(from ", "@starting-style", "@scope", "anchor(", "&"];

#[test]
fn stylesheets_use_no_feature_newer_than_the_supported_browsers() {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("../public/styles");
    let entries =
        [directory.join("lazy"), directory].into_iter().flat_map(|directory| fs::read_dir(directory).unwrap());
    let paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()).collect();
    assert!(!paths.is_empty());
    for path in paths {
        let css = fs::read_to_string(&path).unwrap();
        for feature in UNSUPPORTED_FEATURES {
            assert!(!css.contains(feature), "{} uses {feature}", path.display());
        }
    }
}
