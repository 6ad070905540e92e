//! Caches delivery verdicts, each of which takes a path search of a millisecond or more.

use std::collections::HashMap;

use alcove_geometry::{
    Plan,
    delivery::{DeliveryItem, DeliveryVerdict, check_deliveries_with_uncertainty, extract_delivery_inputs},
};
use alcove_scene::Home;
use parking_lot::Mutex;
use sha2::{Digest, Sha256};

/// The cache is emptied at this size, which is about 3 MB.
const MAX_ENTRIES: usize = 28_000;

/// The SHA-256 digest of a building and a room in it.
type DestinationDigest = [u8; 32];

/// Verdicts by the content of the building, so an entry is never stale, and outlasts edits to the furniture. An undo, a
/// copy of a home and a home from the same template find the same entries.
#[derive(Default)]
pub(crate) struct DeliveryVerdictCache {
    verdicts: Mutex<HashMap<(DestinationDigest, DeliveryItem), Option<DeliveryVerdict>>>,
}

impl DeliveryVerdictCache {
    /// The verdict for carrying each of `items` to `room`. It is `None` where the check fails, as without an entrance.
    pub fn get_verdicts(
        &self,
        home: &Home,
        plan: &Plan,
        room: &str,
        items: &[DeliveryItem],
    ) -> Vec<Option<DeliveryVerdict>> {
        // The check reads the same copy that is hashed, so it cannot depend on anything outside the key.
        let inputs = extract_delivery_inputs(home);
        let digest = Sha256::digest(serde_json::to_vec(&(&inputs, room)).unwrap_or_default()).into();
        let (mut known, mut uncached) = (HashMap::new(), Vec::new());
        for item in items {
            match self.verdicts.lock().get(&(digest, item.clone())) {
                Some(verdict) => _ = known.insert(item, *verdict),
                None if !uncached.contains(item) => uncached.push(item.clone()),
                None => {}
            }
        }
        if !uncached.is_empty() {
            let results = check_deliveries_with_uncertainty(&inputs, plan, room, &uncached);
            let mut verdicts = self.verdicts.lock();
            if verdicts.len() + uncached.len() > MAX_ENTRIES {
                verdicts.clear();
            }
            for (item, result) in uncached.iter().zip(results) {
                let verdict = result.ok().map(|result| result.verdict);
                verdicts.insert((digest, item.clone()), verdict);
                known.insert(item, verdict);
            }
        }
        items.iter().map(|item| known[item]).collect()
    }
}
