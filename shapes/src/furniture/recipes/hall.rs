//! Storage for coats and shoes.

use crate::furniture::part::{E, FinishRole::*, Part, Solid::*, X, Y, Z, p};

pub const BARE_HOOKS: &[Part] = &[
    Board.at(Main, [-E, 0, -E], [E, E, 18 - E]),
    Rod.at(Accent, [-E, p(40), 10 - E], [E, p(60), E]).radius(9).repeat(X, 150, 0),
];

pub const HOOKS: &[Part] = &[
    Board.at(Main, [-E, E - 85, -E], [E, E, 20 - E]),
    Rod.at(Accent, [-E, E - 50, 10 - E], [E, E - 30, p(20)]).radius(11).repeat(X, 150, 0),
    Coat.at(Strong, [-p(98), 0, -p(80)], [-p(2), E - 45, E]),
    Coat.at(Second, [-p(22), p(22), -E], [p(58), E - 45, p(60)]),
    Pad.at(Pale, [p(66), p(36), -p(70)], [p(92), E - 50, -p(10)]).radius(16),
];

pub const HOOKS_WITH_SHELF: &[Part] = &[
    Board.at(Main, [-E, E - 130, -E], [E, E - 110, E]),
    Board.at(Main, [-E, E - 240, -E], [E, E - 130, 18 - E]),
    Board.at(Main, [E - 20, E - 230, -E], [E, E - 130, 0]).lean(0, p(20)).mirror(X),
    Rod.at(Brass, [-p(90), E - 195, 10 - E], [p(90), E - 180, 85 - E]).radius(7).repeat(X, 140, 0),
    Pot.at(Rattan, [p(10), E - 110, -p(88)], [p(80), E, p(88)]),
    Coat.at(Second, [-p(92), p(16), -p(84)], [-p(4), E - 185, p(30)]),
    Coat.at(Strong, [-p(10), 0, -p(84)], [p(84), E - 185, p(50)]),
];

pub const COAT_TREE: &[Part] = &[
    Rod.at(Main, [0, p(14), 0], [0, E, 0]).radius(20),
    Rod.at(Main, [p(96), 0, 0], [0, p(24), 0]).radius(15).mirror(X),
    Rod.at(Main, [0, 0, p(96)], [0, p(24), 0]).radius(15).mirror(Z),
    Rod.at(Accent, [0, p(88), 0], [p(66), p(97), 0]).radius(11).mirror(X),
    Rod.at(Accent, [0, p(78), 0], [0, p(87), p(66)]).radius(11).mirror(Z),
    Coat.at(Strong, [-p(88), p(42), -p(60)], [-p(14), p(94), p(60)]),
    Coat.at(Second, [-p(56), p(44), p(16)], [p(64), p(85), p(80)]),
];

pub const CLOTHES_RAIL: &[Part] = &[
    Rod.at(Iron, [E - 14, 0, E - 14], [E - 14, E, 0]).radius(12).mirror_xz(),
    Rod.at(Iron, [-E, E - 30, 0], [E, E - 30, 0]).radius(12),
    Board.at(Main, [10 - E, p(10), -p(84)], [E - 10, p(10) + 20, p(84)]),
    Coat.at(Sheets, [-p(84), p(48), -p(88)], [-p(30), E - 30, p(88)]).repeat(X, 90, 16),
    Coat.at(Strong, [-p(24), p(30), -p(92)], [p(10), E - 30, p(92)]).repeat(X, 110, 16),
    Coat.at(Second, [p(16), p(42), -p(88)], [p(62), E - 30, p(88)]).repeat(X, 110, 16),
];

pub const HALL_UNIT: &[Part] = &[
    Board.at(Main, [-E, 0, -E], [E, E, 20 - E]).repeat(X, 130, 3),
    Board.at(Main, [E - 20, 0, -E], [E, p(22), E]).mirror(X),
    Board.at(Main, [-E, p(22), -E], [E, p(22) + 24, E]),
    Board.at(Main, [10 - E, p(3), -E], [E - 10, p(3) + 20, E - 6]),
    Board.at(Main, [-E, p(93), -E], [E, p(93) + 20, p(40)]),
    Pad.at(Pale, [20 - E, p(22) + 22, 30 - E], [E - 20, p(22) + 60, E - 10]).radius(18),
    Pad.at(Rattan, [36 - E, p(3) + 20, -p(80)], [E - 36, p(18), p(92)]).radius(14).repeat(X, 380, 24),
    Rod.at(Brass, [-p(90), p(86), 10 - E], [p(90), p(87), 95 - E]).radius(7).repeat(X, 160, 0),
    Coat.at(Strong, [-p(90), p(38), 20 - E], [-p(4), p(87), 160 - E]),
    Coat.at(Second, [p(4), p(48), 20 - E], [p(84), p(87), 140 - E]),
];

pub const SHOE_RACK: &[Part] = &[
    Board.at(Accent, [E - 30, 0, E - 30], [E, E, E]).mirror_xz(),
    Board.at(Main, [6 - E, E - 22, 4 - E], [E - 6, E - 2, E - 4]).repeat(Z, 70, 16),
    Board.at(Main, [6 - E, p(52), 4 - E], [E - 6, p(52) + 18, E - 4]).repeat(Z, 70, 16),
    Board.at(Main, [6 - E, p(10), 4 - E], [E - 6, p(10) + 18, E - 4]).repeat(Z, 70, 16),
    Pad.at(Bark, [50 - E, p(52) + 18, -p(80)], [-p(5), p(52) + 85, p(86)]).radius(30).repeat(X, 95, 10),
    Pad.at(Sheets, [p(30), p(10) + 18, -p(80)], [E - 50, p(10) + 85, p(86)]).radius(30).repeat(X, 105, 10),
];

pub const SHOE_CABINET: &[Part] = &[
    Board.at(Main, [-E, E - 20, -E], [E, E, E]),
    Board.at(Main, [4 - E, 90, -E], [E - 4, E - 18, E - 30]),
    Block.at(Soot, [20 - E, 100, 0], [E - 20, E - 22, E - 27]),
    Board.at(Main, [8 - E, 96, E - 28], [E - 8, E - 44, E - 8]).repeat(Y, 400, 24),
    Board.at(Accent, [E - 40, 0, E - 66], [E - 6, 94, E - 32]).mirror_xz(),
];

pub const SHOE_BENCH: &[Part] = &[
    Board.at(Main, [E - 22, 0, -E], [E, E - 45, E]).mirror(X),
    Board.at(Main, [10 - E, E - 68, 2 - E], [E - 10, E - 46, E - 2]),
    Board.at(Main, [10 - E, p(44), 2 - E], [E - 10, p(44) + 18, E - 8]),
    Board.at(Main, [10 - E, p(6), 2 - E], [E - 10, p(6) + 18, E - 8]),
    Cushion.at(Second, [6 - E, E - 52, 6 - E], [E - 6, E, E - 6]).radius(20),
    Pad.at(Bark, [50 - E, p(6) + 18, -p(70)], [-p(10), p(6) + 85, p(84)]).radius(30).repeat(X, 95, 10),
    Pad.at(Sheets, [p(30), p(44) + 18, -p(70)], [E - 50, p(44) + 80, p(84)]).radius(30).repeat(X, 105, 10),
];
