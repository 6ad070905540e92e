//! Blinds, fireplaces, pianos and the items of kind `other`.

use crate::furniture::part::{E, FinishRole::*, Part, Solid::*, X, Y, Z, p};

// A blind is drawn partly raised. Its cord reaches the bottom of its drop.
const CORD: Part = Tube.at(Accent, [E - 14, 0, 0], [E - 14, E - 30, 0]).radius(2);

pub const ROLLER_BLIND: &[Part] = &[
    Pad.at(Main, [12 - E, E - 56, -E], [E - 12, E, E]).radius(28),
    Block.at(Accent, [E - 12, E - 58, -E], [E, E, E]).mirror(X),
    Block.at(Main, [22 - E, p(70), -p(70)], [E - 22, E - 30, -p(70) + 2]),
    Rod.at(Accent, [20 - E, p(70), -p(66)], [E - 20, p(70), -p(66)]).radius(8),
    CORD,
];

pub const ROMAN_BLIND: &[Part] = &[
    Pad.at(Main, [-E, p(78), -E], [E, E, 0]).radius(10),
    Pad.at(Main, [-E, p(78) - 70, -p(20)], [E, p(78) + 40, E]).radius(16).lean(0, -p(50)),
    Pad.at(Main, [2 - E, p(78) - 115, -p(60)], [E - 2, p(78), p(56)]).radius(16),
    Pad.at(Main, [4 - E, p(78) - 155, -E], [E - 4, p(78), p(10)]).radius(16),
    CORD,
];

pub const VENETIAN_BLIND: &[Part] = &[
    Board.at(Oak, [-E, E - 55, -E], [E, E, E]),
    Block.at(Oak, [8 - E, p(62), p(56)], [E - 8, E - 60, p(80)]).repeat(Y, 44, 20).lean(0, -p(136)),
    Board.at(Oak, [8 - E, p(62) - 40, -p(84)], [E - 8, p(62) - 18, p(84)]),
    Block.at(Main, [p(62), p(62) - 40, p(84)], [p(62) + 28, E - 50, p(90)]).mirror(X),
    CORD,
];

pub const MANTEL: &[Part] = &[
    Board.at(Main, [-E, E - 45, -E], [E, E, p(50)]).radius(10),
    Board.at(Main, [25 - E, E - 75, -E], [E - 25, E - 44, p(50) - 22]).radius(8),
    Board.at(Main, [50 - E, p(74), -E], [E - 50, E - 70, p(50) - 45]),
    Board.at(Main, [p(64), 0, -E], [E - 44, E - 72, p(50) - 36]).mirror(X),
    Board.at(Main, [p(64) - 10, 0, -E], [E - 34, 150, p(50) - 26]).mirror(X),
    Board.at(Accent, [-E, 0, -E], [E, 30, E]),
    Block.at(Soot, [-p(66), 30, -E], [p(66), p(76), -p(86)]),
    Block.at(Accent, [p(44), 30, -p(90)], [p(66), p(76), 0]).mirror(X),
    Block.at(Accent, [-p(44), p(62), -p(90)], [p(44), p(76), 0]),
    Rod.at(Bark, [-p(34), 80, -p(50)], [p(30), 80, -p(56)]).radius(42),
    Rod.at(Oak, [-p(28), 75, 0], [p(36), 75, -p(6)]).radius(36),
    Rod.at(Bark, [-p(26), 140, -p(10)], [p(24), 165, -p(48)]).radius(36),
];

pub const STOVE: &[Part] = &[
    Board.at(Main, [-E, 0, -E], [E, 25, E]),
    Board.at(Accent, [p(76), 25, -p(80)], [p(82), p(24), p(66)]).mirror(X),
    Rod.at(Oak, [-p(72), 75, -p(70)], [p(72), 75, p(60)]).radius(46).repeat(X, 100, 0),
    Rod.at(Bark, [-p(54), 155, -p(70)], [p(54), 155, p(56)]).radius(42).repeat(X, 100, 0),
    Board.at(Accent, [-p(84), p(22), -p(82)], [p(84), p(66), p(68)]).radius(16),
    Board.at(Accent, [-p(72), p(26), 0], [p(72), p(62), p(74)]).radius(6),
    Block.at(Black, [-p(56), p(31), 0], [p(56), p(58), p(76)]),
    Rod.at(Steel, [p(64), p(38), p(82)], [p(64), p(50), p(82)]).radius(8),
    Rod.at(Accent, [0, p(64), -p(26)], [0, E, -p(26)]).radius(70),
];

pub const PLAIN_FIREPLACE: &[Part] = &[
    Board.at(Main, [-E, p(70), -E], [E, E, E]),
    Board.at(Main, [-E, 0, -E], [E, p(24), E]),
    Board.at(Main, [p(72), p(23), -E], [E, p(71), E]).mirror(X),
    Block.at(Soot, [-p(73), p(23), -p(98)], [p(73), p(71), -p(70)]),
    Block.at(Accent, [-p(72), p(24), -p(90)], [p(72), p(24) + 16, p(94)]),
    Block.at(Accent, [p(70), p(24), -p(90)], [p(73), p(70), p(94)]).mirror(X),
    Rod.at(Bark, [-p(50), p(24) + 50, 0], [p(8), p(24) + 50, p(24)]).radius(36),
    Rod.at(Oak, [-p(10), p(24) + 95, -p(10)], [p(50), p(24) + 50, p(20)]).radius(32),
];

pub const UPRIGHT_PIANO: &[Part] = &[
    Board.at(Main, [10 - E, 20, -E], [E - 10, E - 22, p(14)]),
    Board.at(Main, [-E, E - 24, -E], [E, E, p(20)]).radius(7),
    Board.at(Main, [10 - E, p(52), 0], [E - 10, p(58), E]),
    Board.at(Main, [E - 70, p(52), 0], [E - 4, p(66), E]).radius(14).mirror(X),
    Board.at(Main, [60 - E, p(58), 0], [E - 60, p(68), p(44)]).radius(14),
    Block.at(White, [72 - E, p(58), p(40)], [E - 72, p(58) + 22, p(95)]).repeat(X, 47, 2),
    Block.at(Black, [96 - E, p(58), p(40)], [E - 96, p(58) + 34, p(74)]).repeat(X, 47, 28),
    Board.at(Main, [E - 66, 0, p(76)], [E - 10, p(53), p(94)]).mirror(X),
    Board.at(Main, [E - 72, 0, -E], [E - 4, 70, E]).mirror(X),
    Block.at(Accent, [-120, 40, p(10)], [120, 54, p(48)]).repeat(X, 100, 66),
    Block.at(Sheets, [-210, p(69), p(24)], [210, p(69) + 270, p(25)]).lean(0, -p(9)),
];

pub const GRAND_PIANO: &[Part] = &[
    Wing.at(Main, [12 - E, p(62), 12 - E], [E - 12, E - 24, p(68)]),
    Wing.at(Main, [-E, E - 22, -E], [E, E, p(66)]),
    Board.at(Main, [12 - E, p(62), p(60)], [E - 12, p(70), E]),
    Board.at(Main, [E - 85, p(62), p(60)], [E - 10, p(82), E]).radius(14).mirror(X),
    Block.at(White, [88 - E, p(70), p(70)], [E - 88, p(70) + 22, p(98)]).repeat(X, 47, 2),
    Block.at(Black, [112 - E, p(70), p(66)], [E - 112, p(70) + 34, p(88)]).repeat(X, 47, 28),
    Leg.at(Main, [p(84), 0, p(66)], [p(84), p(63), p(66)]).radius(55).mirror(X),
    Leg.at(Main, [-p(46), 0, -p(78)], [-p(46), p(63), -p(78)]).radius(55),
    Board.at(Main, [-110, 60, p(52)], [110, p(63), p(58)]).repeat(X, 150, 110),
    Board.at(Main, [-140, 40, p(48)], [140, 110, p(60)]),
    Block.at(Accent, [-110, 55, p(58)], [110, 68, p(72)]).repeat(X, 90, 58),
];

pub const DIGITAL_PIANO: &[Part] = &[
    Board.at(Main, [E - 26, 0, -E], [E, p(92), E]).mirror(X),
    Board.at(Main, [10 - E, p(76), -E], [E - 10, p(84), E - 4]),
    Board.at(Main, [10 - E, p(84), -E], [E - 10, E, p(10)]).radius(8),
    Board.at(Main, [10 - E, p(40), -p(90)], [E - 10, p(77), -p(90) + 18]),
    Block.at(White, [40 - E, p(84), p(8)], [E - 40, p(84) + 22, p(92)]).repeat(X, 47, 2),
    Block.at(Black, [64 - E, p(84), p(8)], [E - 64, p(84) + 34, p(60)]).repeat(X, 47, 28),
    Board.at(Main, [10 - E, 30, -p(80)], [E - 10, 95, -p(20)]),
    Block.at(Accent, [-110, 42, -p(30)], [110, 55, p(26)]).repeat(X, 90, 58),
];

pub const BASKET: &[Part] = &[
    Pot.at(Rattan, [-p(97), 0, -p(97)], [p(97), p(92), p(97)]),
    Drum.at(Main, [-E, p(80), -E], [E, p(93), E]),
    Ball.at(Pale, [-p(84), p(56), -p(84)], [p(84), E, p(84)]),
];

pub const PLAY_TENT: &[Part] = &[
    Tent.at(Sheets, [-E, 0, -E], [E, p(88), E]),
    Tube.at(Main, [E, 0, 0], [-p(13), E, 0]).radius(11).mirror(X),
    Tube.at(Main, [0, 0, E], [0, E, -p(13)]).radius(11).mirror(Z),
    Tent.at(Strong, [-p(56), 0, p(40)], [p(56), p(56), p(104)]).lean(0, -p(32)),
    Tent.at(Second, [-p(26), p(68), -p(26)], [p(26), p(90), p(26)]),
];

pub const PARASOL: &[Part] = &[
    Tent.at(Sheets, [-E, p(82), -E], [E, p(98), E]),
    Rod.at(Main, [0, 0, 0], [0, E, 0]).radius(20),
    Tube.at(Accent, [0, p(74), 0], [p(50), p(89), 0]).radius(8).mirror(X),
    Tube.at(Accent, [0, p(74), 0], [0, p(89), p(50)]).radius(8).mirror(Z),
    Cylinder.at(Iron, [-p(22), 0, -p(22)], [p(22), p(3), p(22)]),
];

pub const BARBECUE: &[Part] = &[
    Ball.at(Black, [-p(96), p(54), -p(96)], [p(96), p(94), p(96)]),
    Cylinder.at(Steel, [-E, p(73), -E], [E, p(75), E]),
    Leg.at(Steel, [p(70), 0, p(70)], [p(42), p(62), p(42)]).radius(13).mirror_xz(),
    Cylinder.at(Iron, [-p(78), p(20), -p(78)], [p(78), p(21), p(78)]),
    Tube.at(Steel, [60, p(92), 0], [60, E - 12, 0]).radius(4).mirror(X),
    Rod.at(Main, [-75, E - 12, 0], [75, E - 12, 0]).radius(12),
];

pub const TROLLEY: &[Part] = &[
    Rod.at(Brass, [E - 10, 45, E - 24], [E - 10, E, E - 24]).radius(10).mirror_xz(),
    Rod.at(Iron, [E - 20, 24, E - 24], [E, 24, E - 24]).radius(24).mirror_xz(),
    Tube.at(Brass, [E - 10, E - 12, 24 - E], [E - 10, E - 12, E - 24]).radius(9).mirror(X),
    Board.at(Main, [6 - E, p(84), 16 - E], [E - 6, p(84) + 30, E - 16]),
    Board.at(Main, [6 - E, p(20), 16 - E], [E - 6, p(20) + 30, E - 16]),
    Bottle.at(Black, [-p(70), p(20) + 30, -38], [0, p(60), 38]).repeat(X, 100, 24),
];
