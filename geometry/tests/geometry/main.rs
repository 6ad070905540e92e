//! Tests of the geometry crate.

mod anchors;
mod arranging;
mod bathrooms;
mod building_conflicts;
mod clearances;
mod containment;
mod crowded_rooms;
mod delivery;
mod delivery_ceilings;
mod delivery_halls;
mod delivery_margin;
mod delivery_stairs;
mod fixes;
mod furnishing;
mod furnishing_limits;
mod hard_conflicts;
mod incremental;
mod kitchen_planning;
mod kitchen_runs;
mod primitives;
mod routes;
mod snapping;
mod sorting;
mod storage;
mod structure;
mod wall_edits;
