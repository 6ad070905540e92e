//! Chairs, stools, poufs and benches.

use crate::furniture::part::{E, FinishRole::*, Part, Solid::*, X, Y, Z, p};

pub const CARVER: &[Part] = &[
    Pad.at(Main, [-p(86), 420, -p(70)], [p(86), 462, E]).radius(20),
    Board.at(Accent, [-p(84), 385, -p(68)], [p(84), 422, p(94)]),
    Leg.at(Accent, [p(86), 0, p(92)], [p(76), 400, p(82)]).radius(20).mirror(X),
    Leg.at(Accent, [p(76), 0, -p(94)], [p(68), E - 80, -p(52)]).radius(19).mirror(X),
    Rod.at(Accent, [p(80), 400, p(30)], [p(94), E - 85, p(12)]).radius(13).mirror(X),
    Band.at(Accent, [0, E - 80, p(14)], [p(94), 18, p(100)]).radius(15),
    Cushion.at(Main, [-p(46), E - 160, -p(84)], [p(46), E, -p(84) + 44]).radius(18),
];

pub const LADDER_BACK: &[Part] = &[
    Rod.at(Accent, [p(86), 0, -p(84)], [p(86), E, -p(93)]).radius(17).mirror(X),
    Rod.at(Accent, [p(92), 0, p(90)], [p(92), 450, p(90)]).radius(17).mirror(X),
    Board.at(Accent, [-p(86), 560, -p(91) - 7], [p(86), E - 25, -p(91) + 7]).repeat(Y, 115, 60),
    Pad.at(Rattan, [-p(94), 415, -p(88)], [p(94), 446, p(96)]).radius(14),
    Pad.at(Main, [-p(78), 440, -p(70)], [p(78), 468, p(82)]).radius(14),
    Tube.at(Accent, [p(92), 110, p(90)], [p(86), 370, -p(86)]).radius(9).repeat(Y, 130, 0).mirror(X),
    Tube.at(Accent, [-p(92), 230, p(90)], [p(92), 230, p(90)]).radius(9),
];

pub const CANTILEVER: &[Part] = &[
    Rod.at(Steel, [p(94), 12, -p(88)], [p(94), 12, p(90)]).radius(12).mirror(X),
    Rod.at(Steel, [p(94), 0, p(88)], [p(94), 420, p(88)]).radius(12).mirror(X),
    Rod.at(Steel, [p(94), 410, p(90)], [p(94), 410, -p(76)]).radius(12).mirror(X),
    Rod.at(Steel, [p(94), 400, -p(74)], [p(94), E - 40, -p(94)]).radius(12).mirror(X),
    Rod.at(Steel, [-p(94), 12, -p(86)], [p(94), 12, -p(86)]).radius(12),
    Board.at(Accent, [-p(96), 420, -p(66)], [p(96), 442, E]).radius(9),
    Pad.at(Main, [-p(84), 436, -p(56)], [p(84), 464, p(90)]).radius(13),
    Board.at(Accent, [-p(98), E - 220, -p(82)], [p(98), E, -p(82) + 22]).radius(9).lean(0, -p(10)),
    Block.at(Rattan, [-p(82), E - 186, -p(83) - 3], [p(82), E - 34, -p(83) + 24]).lean(0, -p(7)),
];

pub const SHELL: &[Part] = &[
    Cushion.at(Main, [-E, 405, -p(72)], [E, 465, E]).radius(24),
    Cushion.at(Main, [-p(90), 420, -p(76)], [p(90), E, -p(76) + 52]).radius(24).lean(0, -p(24)),
    Leg.at(Iron, [p(92), 0, p(90)], [p(52), 415, p(48)]).radius(12).mirror_xz(),
    Tube.at(Iron, [p(68), 250, p(65)], [-p(68), 250, -p(65)]).radius(4).mirror(X),
];

pub const SWIVEL: &[Part] = &[
    Cushion.at(Main, [-p(80), 420, -p(66)], [p(80), 490, p(88)]).radius(30),
    Cushion.at(Main, [-p(74), 540, -p(72)], [p(74), E, -p(72) + 64]).radius(30).lean(0, -p(22)),
    Board.at(Iron, [-30, 400, -p(78)], [30, 700, -p(78) + 18]).lean(0, -p(12)),
    Board.at(Iron, [-70, 395, -p(76)], [70, 425, p(30)]),
    Rod.at(Steel, [0, 80, 0], [0, 400, 0]).radius(24),
    Rod.at(Iron, [0, 105, 0], [p(92), 66, p(30)]).radius(16).mirror(X),
    Rod.at(Iron, [0, 105, 0], [p(56), 66, -p(76)]).radius(16).mirror(X),
    Rod.at(Iron, [0, 105, 0], [0, 66, p(92)]).radius(16),
    Rod.at(Iron, [p(90) - 16, 27, p(29)], [p(90) + 16, 27, p(29)]).radius(27).mirror(X),
    Rod.at(Iron, [p(55) - 16, 27, -p(74)], [p(55) + 16, 27, -p(74)]).radius(27).mirror(X),
    Rod.at(Iron, [-16, 27, p(90)], [16, 27, p(90)]).radius(27),
    Tube.at(Iron, [p(70), 420, 0], [p(88), 650, 0]).radius(12).mirror(X),
    Board.at(Iron, [p(88) - 26, 645, -p(40)], [p(88) + 26, 668, p(42)]).radius(9).mirror(X),
];

pub const HIGH_CHAIR: &[Part] = &[
    Leg.at(Accent, [p(96), 0, p(96)], [p(46), p(62), p(40)]).radius(17).mirror_xz(),
    Pad.at(White, [-p(62), p(60), -p(54)], [p(62), p(66), p(50)]).radius(24),
    Band.at(White, [0, p(75), 0], [p(60), p(13), p(54)]).radius(12),
    Cushion.at(Main, [-p(44), p(65), -p(48)], [p(44), E, -p(48) + 46]).radius(20).lean(0, -p(8)),
    Board.at(White, [-p(72), p(82), 0], [p(72), p(85), p(80)]).radius(10),
    Tube.at(White, [0, p(64), p(40)], [0, p(83), p(40)]).radius(14),
    Board.at(Accent, [-p(70), p(36), p(50)], [p(70), p(36) + 16, p(84)]),
];

pub const FOLDING_CHAIR: &[Part] = &[
    Rod.at(Iron, [p(94), 0, p(94)], [p(94), E - 10, -p(94)]).radius(9).mirror(X),
    Rod.at(Iron, [p(84), 0, -p(84)], [p(84), 430, p(86)]).radius(9).mirror(X),
    Tube.at(Iron, [-p(94), 60, p(80)], [p(94), 60, p(80)]).radius(7),
    Tube.at(Iron, [p(86), 426, -p(44)], [p(86), 426, p(94)]).radius(8).mirror(X),
    Board.at(Accent, [-p(90), 432, -p(46)], [p(90), 448, E]).repeat(Z, 62, 12),
    Pad.at(Main, [-p(74), 446, -p(30)], [p(74), 472, p(84)]).radius(13),
    Board.at(Accent, [-E, E - 170, -p(52)], [E, E - 100, -p(52) + 16]).lean(0, -p(16)),
    Board.at(Accent, [-E, E - 75, -p(74)], [E, E, -p(74) + 16]).lean(0, -p(17)),
];

pub const LOW_BACK_STOOL: &[Part] = &[
    Cushion.at(Main, [-p(90), E - 270, -p(80)], [p(90), E - 205, p(92)]).radius(28),
    Leg.at(Iron, [p(94), 0, p(94)], [p(62), E - 255, p(60)]).radius(13).mirror_xz(),
    Tube.at(Iron, [-p(83), p(26), p(82)], [p(83), p(26), p(82)]).radius(8).mirror(Z),
    Tube.at(Iron, [p(83), p(26), -p(82)], [p(83), p(26), p(82)]).radius(8).mirror(X),
    Tube.at(Iron, [p(56), E - 250, -p(60)], [p(62), E - 60, -p(74)]).radius(9).mirror(X),
    Band.at(Main, [0, E - 60, -p(10)], [p(88), 60, p(80)]).radius(18),
];

pub const BEANBAG: &[Part] = &[
    Ball.at(Main, [-E, -p(8), -E], [E, p(56), E]),
    Ball.at(Main, [-p(86), p(4), -p(96)], [p(86), E, p(4)]).lean(0, -p(10)),
];

pub const STORAGE_BENCH: &[Part] = &[
    Pad.at(Main, [8 - E, 110, 8 - E], [E - 8, E - 80, E - 8]).radius(25),
    Cushion.at(Main, [-E, E - 92, -E], [E, E, E]).radius(30),
    Leg.at(Accent, [E - 50, 0, E - 45], [E - 65, 120, E - 60]).radius(22).mirror_xz(),
];

pub const PLANK_BENCH: &[Part] = &[
    Board.at(Accent, [-E, E - 62, -E], [E, E - 22, E]).radius(8),
    Board.at(Accent, [E - 150, 0, 25 - E], [E - 110, E - 60, E - 25]).lean(-40, 0).mirror(X),
    Board.at(Accent, [160 - E, p(42), -14], [E - 160, p(42) + 70, 14]),
    Pad.at(Main, [-p(80), E - 26, 20 - E], [-p(5), E, E - 20]).radius(13),
];

pub const GARDEN_BENCH: &[Part] = &[
    Board.at(Accent, [E - 50, 0, -E], [E, E, 50 - E]).mirror(X),
    Board.at(Accent, [E - 50, 0, E - 60], [E, p(72), E - 10]).mirror(X),
    Board.at(Accent, [E - 60, p(72), 30 - E], [E, p(72) + 24, E]).mirror(X),
    Board.at(Accent, [E - 40, p(41), 30 - E], [E - 10, p(48), E - 30]).mirror(X),
    Board.at(Accent, [20 - E, p(48), 60 - E], [E - 20, p(48) + 20, E - 4]).repeat(Z, 85, 14),
    Board.at(Accent, [40 - E, E - 75, 8 - E], [E - 40, E - 10, 40 - E]),
    Board.at(Accent, [40 - E, p(54), 8 - E], [E - 40, p(54) + 45, 40 - E]),
    Block.at(Accent, [90 - E, p(56), 16 - E], [E - 90, E - 60, 32 - E]).repeat(X, 95, 50),
    Pad.at(Main, [70 - E, p(48) + 18, 80 - E], [E - 70, p(48) + 58, E - 40]).radius(20),
];

pub const LOUNGER: &[Part] = &[
    Board.at(Accent, [E - 35, p(26), -E], [E, p(36), E]).mirror(X),
    Board.at(Accent, [E - 50, 0, p(78)], [E - 4, p(28), p(78) + 50]).mirror_xz(),
    Board.at(Accent, [30 - E, p(33), -p(30)], [E - 30, p(36), E]).repeat(Z, 130, 20),
    Cushion.at(Main, [25 - E, p(35), -p(34)], [E - 25, p(35) + 80, E - 20]).radius(30),
    Cushion.at(Main, [25 - E, p(37), -p(36)], [E - 25, E, -p(36) + 130]).radius(30).lean(0, -p(60)),
    Tube.at(Accent, [p(80), p(32), -p(90)], [p(80), p(78), -p(72)]).radius(14).mirror(X),
];
