//! Beds, cradles and mattresses. A `_FRAME` gets its bedding from `beds::add_bedding`.

use crate::furniture::part::{E, FinishRole::*, Part, Solid::*, X, Y, Z, p};

pub const PLATFORM_FRAME: &[Part] = &[
    Board.at(Accent, [-E, 130, -E], [E, 200, E]).radius(12),
    Block.at(Soot, [-p(74), 0, -p(86)], [p(74), 132, p(80)]),
    Board.at(Accent, [-E, 200, -E], [E, E, 30 - E]).repeat(Y, 115, 22),
    Block.at(Accent, [p(60), 190, 4 - E], [p(60) + 60, E - 10, 20 - E]).mirror(X),
];

pub const CANE_FRAME: &[Part] = &[
    Board.at(Accent, [E - 48, 0, -E], [E, E, 48 - E]).radius(12).mirror(X),
    Board.at(Accent, [E - 48, 0, E - 48], [E, 320, E]).radius(12).mirror(X),
    Board.at(Accent, [6 - E, 190, 6 - E], [E - 6, 310, E - 6]).radius(8),
    Board.at(Accent, [20 - E, E - 64, 4 - E], [E - 20, E - 4, 44 - E]).radius(10),
    Board.at(Accent, [-22, 300, 6 - E], [22, E - 30, 42 - E]),
    Block.at(Rattan, [20 - E, 300, 18 - E], [E - 20, E - 30, 28 - E]),
];

pub const STEEL_FRAME: &[Part] = &[
    Rod.at(Iron, [E - 15, 0, 15 - E], [E - 15, E, 15 - E]).radius(15).mirror(X),
    Rod.at(Iron, [E - 15, 0, E - 15], [E - 15, p(66), E - 15]).radius(15).mirror(X),
    Rod.at(Iron, [15 - E, E - 20, 15 - E], [E - 15, E - 20, 15 - E]).radius(13),
    Rod.at(Iron, [15 - E, p(66) - 20, E - 15], [E - 15, p(66) - 20, E - 15]).radius(13),
    Tube.at(Iron, [70 - E, 300, 15 - E], [E - 70, E - 20, 15 - E]).radius(7).repeat(X, 140, 0),
    Tube.at(Iron, [70 - E, 300, E - 15], [E - 70, p(66) - 20, E - 15]).radius(7).repeat(X, 140, 0),
    Board.at(Iron, [8 - E, 245, 8 - E], [E - 8, 295, E - 8]),
];

pub const STORAGE_FRAME: &[Part] = &[
    Board.at(Accent, [14 - E, 30, 20 - E], [E - 14, 305, E]),
    Block.at(Soot, [50 - E, 0, 50 - E], [E - 50, 32, E - 50]),
    Board.at(Accent, [E - 20, 42, 130 - E], [E - 4, 250, E - 40]).repeat(Z, 950, 8).mirror(X),
    Block.at(Soot, [E - 10, 195, -p(52)], [E - 2, 220, -p(38)]).mirror_xz(),
    Cushion.at(Main, [-E, 30, -E], [E, E, 100 - E]).radius(30),
];

pub const FOUR_POSTER_FRAME: &[Part] = &[
    Board.at(Accent, [E - 46, 0, E - 46], [E, E, E]).mirror_xz(),
    Board.at(Accent, [E - 42, E - 44, 30 - E], [E - 4, E - 2, E - 30]).mirror(X),
    Board.at(Accent, [30 - E, E - 44, E - 42], [E - 30, E - 2, E - 4]).mirror(Z),
    Board.at(Accent, [6 - E, 180, 6 - E], [E - 6, 310, E - 6]),
    Cushion.at(Main, [46 - E, 300, 6 - E], [E - 46, p(56), 90 - E]).radius(25),
];

pub const BUNK: &[Part] = &[
    Board.at(Accent, [E - 75, 0, E - 50], [E - 25, E, E]).mirror(Z),
    Board.at(Accent, [-E, 0, E - 50], [50 - E, E, E]).mirror(Z),
    Board.at(Accent, [8 - E, p(11), 8 - E], [E - 33, p(18), E - 8]),
    Board.at(Accent, [8 - E, p(68), 8 - E], [E - 33, p(76), E - 8]),
    Board.at(Accent, [20 - E, p(82), E - 36], [E - 45, E - 10, E - 14]).repeat(Y, 140, 70).mirror(Z),
    Board.at(Accent, [20 - E, p(26), E - 36], [E - 45, p(44), E - 14]).repeat(Y, 140, 70).mirror(Z),
    Board.at(Accent, [12 - E, p(82), 20 - E], [34 - E, E - 10, E - 20]).repeat(Y, 140, 70),
    Board.at(Accent, [E - 59, p(82), 20 - E], [E - 37, E - 10, p(48)]).repeat(Y, 140, 70),
    Board.at(Accent, [E - 40, 0, p(46)], [E, E - 10, p(46) + 30]),
    Board.at(Accent, [E - 40, 0, E - 80], [E, E - 10, E - 50]),
    Tube.at(Accent, [E - 18, p(14), p(47)], [E - 18, p(78), E - 60]).radius(15).repeat(Y, 260, 0),
    Pad.at(Sheets, [40 - E, p(16), 45 - E], [E - 65, p(26), E - 45]).radius(40),
    Pad.at(Sheets, [40 - E, p(74), 45 - E], [E - 65, p(83), E - 45]).radius(40),
    Cushion.at(Main, [25 - E, p(18), -p(46)], [E - 45, p(31), E - 38]).radius(45),
    Cushion.at(Strong, [36 - E, p(76), -p(46)], [E - 60, p(88), E - 38]).radius(45),
    Cushion.at(Sheets, [-p(62), p(25), 70 - E], [p(56), p(32), -p(54)]).radius(50),
    Cushion.at(Sheets, [-p(62), p(82), 70 - E], [p(56), p(89), -p(54)]).radius(50),
];

pub const HOUSE: &[Part] = &[
    Board.at(Accent, [E - 42, 0, E - 42], [E, p(68), E]).mirror_xz(),
    Board.at(Accent, [E - 58, p(68), E - 42], [E, E, E]).lean(29 - E, 0).mirror_xz(),
    Board.at(Accent, [-20, E - 44, 20 - E], [20, E - 4, E - 20]),
    Board.at(Accent, [E - 40, p(68) - 40, 20 - E], [E - 2, p(68), E - 20]).mirror(X),
    Board.at(Accent, [4 - E, p(3), 4 - E], [E - 4, p(12), E - 4]),
    Board.at(Accent, [20 - E, p(31), E - 34], [E - 20, p(34), E - 8]).mirror(Z),
    Tube.at(Accent, [50 - E, p(10), E - 21], [E - 50, p(32), E - 21]).radius(9).repeat(X, 85, 0).mirror(Z),
    Pad.at(Sheets, [42 - E, p(10), 42 - E], [E - 42, p(20), E - 42]).radius(40),
    Cushion.at(Main, [18 - E, p(12), -p(42)], [E - 18, p(26), E - 34]).radius(45),
    Cushion.at(Sheets, [-p(66), p(19), 70 - E], [p(66), p(27), -p(52)]).radius(50),
];

pub const CRADLE: &[Part] = &[
    Pot.at(Rattan, [-E, p(62), -E], [E, E, E]),
    Cylinder.at(Sheets, [-p(86), p(74), -p(86)], [p(86), p(84), p(86)]),
    Pad.at(Strong, [-p(10), p(80), -p(60)], [p(62), p(88), p(60)]).radius(25),
    Rod.at(Main, [p(56), 0, p(90)], [p(56), p(64), -p(56)]).radius(14).mirror_xz(),
    Rod.at(Accent, [-p(56), p(62), p(52)], [p(56), p(62), p(52)]).radius(12).mirror(Z),
    Tube.at(Accent, [-p(56), p(39), 0], [p(56), p(39), 0]).radius(9),
];

pub const MATTRESS: &[Part] =
    &[Pad.at(Accent, [-E, 0, -E], [E, p(72), E]).radius(30), Cushion.at(Main, [-E, p(56), -E], [E, E, E]).radius(30)];
