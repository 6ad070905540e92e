//! Tables. A `_BASE` stands under a top that `tables::add_tabletop` builds, and its height is that top's underside.

use crate::furniture::part::{E, FinishRole::*, Part, Solid::*, X, Z, p};

pub const TRESTLE_BASE: &[Part] = &[
    Board.at(Accent, [p(72) - 22, 0, p(86) - 56], [p(72) + 22, E, p(86)]).lean(0, -p(46)).mirror_xz(),
    Board.at(Accent, [p(72) - 26, E - 45, -p(78)], [p(72) + 26, E, p(78)]).mirror(X),
    Board.at(Accent, [p(72) - 16, p(32), -p(62)], [p(72) + 16, p(32) + 45, p(62)]).mirror(X),
    Board.at(Accent, [-p(72), p(32), -15], [p(72), p(32) + 45, 15]),
];

pub const STEEL_BASE: &[Part] = &[
    Block.at(Iron, [E - 62, 0, E - 42], [E - 36, E, E - 16]).mirror_xz(),
    Block.at(Iron, [E - 62, 0, 42 - E], [E - 36, 26, E - 42]).mirror(X),
    Block.at(Iron, [E - 62, E - 26, 42 - E], [E - 36, E, E - 42]).mirror(X),
    Block.at(Iron, [62 - E, E - 26, E - 42], [E - 62, E, E - 16]).mirror(Z),
];

pub const SLAB_BASE: &[Part] = &[
    Pad.at(Main, [p(66) - 30, 0, -p(70)], [p(66) + 30, E + 10, p(70)]).radius(28).mirror(X),
    Board.at(Main, [-p(66), p(74), -14], [p(66), E, 14]),
];

pub const SIT_STAND_BASE: &[Part] = &[
    Board.at(Iron, [p(78) - 38, 0, -p(88)], [p(78) + 38, 30, p(88)]).radius(8).mirror(X),
    Board.at(Iron, [p(78) - 32, 20, -60], [p(78) + 32, p(60), 30]).mirror(X),
    Block.at(Steel, [p(78) - 26, p(58), -54], [p(78) + 26, E, 24]).mirror(X),
    Block.at(Iron, [-p(80), E - 50, -64], [p(80), E, 34]),
    Block.at(Iron, [p(58), E - 18, E - 60], [p(74), E, E - 16]),
];

pub const SLATTED_TABLE: &[Part] = &[
    Board.at(Main, [-E, E - 22, -E], [E, E, E]).repeat(Z, 85, 9),
    Block.at(Iron, [p(76) - 14, E - 44, -p(92)], [p(76) + 14, E - 22, p(92)]).mirror(X),
    Rod.at(Iron, [p(76) - 10, 0, p(88)], [p(76) - 10, E - 34, -p(80)]).radius(10).mirror(X),
    Rod.at(Iron, [p(76) + 10, 0, -p(88)], [p(76) + 10, E - 34, p(80)]).radius(10).mirror(X),
    Tube.at(Iron, [-p(76), p(10), p(70)], [p(76), p(10), p(70)]).radius(7).mirror(Z),
];
