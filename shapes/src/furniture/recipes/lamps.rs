//! Lamps. The first part of each surrounds its bulb.

use crate::furniture::part::{E, FinishRole::*, Part, Solid::*, X, Z, p};

const CORD: Part = Tube.at(Accent, [0, p(40), 0], [0, E - 10, 0]).radius(4);
const ROSE: Part = Rod.at(Accent, [0, E - 22, 0], [0, E, 0]).radius(48);

pub const FLOOR_GLOBE: &[Part] = &[
    Ball.at(Main, [-E, p(79), -E], [E, E, E]),
    Rod.at(Accent, [0, 0, 0], [0, p(80), 0]).radius(10),
    Cone.at(Accent, [-p(22), p(77), -p(22)], [p(22), p(80), p(22)]),
    Cylinder.at(Accent, [-p(84), 0, -p(84)], [p(84), 22, p(84)]),
];

pub const TABLE_DRUM: &[Part] =
    &[Drum.at(Main, [-E, p(58), -E], [E, E, E]), Bottle.at(Accent, [-p(48), 0, -p(48)], [p(48), p(66), p(48)])];

pub const TASK: &[Part] = &[
    Ball.at(Main, [-p(34), E - 130, p(14)], [p(34), E - 70, p(66)]),
    Dome.at(Accent, [-p(86), E - 115, -p(20)], [p(86), E - 12, E]),
    Rod.at(Accent, [0, 10, -p(44)], [0, p(68), -p(94)]).radius(7),
    Rod.at(Accent, [0, p(68), -p(94)], [0, E - 8, p(24)]).radius(7),
    Rod.at(Brass, [-14, p(68), -p(92)], [14, p(68), -p(92)]).radius(13),
    Cylinder.at(Accent, [-E, 0, -E], [E, 20, p(30)]),
];

pub const PENDANT_DRUM: &[Part] = &[
    Drum.at(Main, [-E, 0, -E], [E, p(46), E]),
    Cylinder.at(Main, [-p(97), 8, -p(97)], [p(97), 10, p(97)]),
    Tube.at(Accent, [-p(98), p(42), 0], [p(98), p(42), 0]).radius(3),
    CORD,
    ROSE,
];

pub const PENDANT_SAUCER: &[Part] =
    &[Saucer.at(Main, [-E, 0, -E], [E, p(50), E]), Rod.at(Accent, [0, p(48), 0], [0, p(54), 0]).radius(30), CORD, ROSE];

pub const CHANDELIER: &[Part] = &[
    Ball.at(Main, [-55, 0, -55], [55, 110, 55]),
    Ball.at(Main, [E - 110, 120, -55], [E, 230, 55]).mirror(X),
    Ball.at(Main, [-55, 190, E - 110], [55, 300, E]).mirror(Z),
    Tube.at(Accent, [100 - E, 175, 0], [E - 100, 175, 0]).radius(7),
    Tube.at(Accent, [0, 245, 100 - E], [0, 245, E - 100]).radius(7),
    Tube.at(Accent, [0, 105, 0], [0, E - 10, 0]).radius(8),
    ROSE,
];

pub const CEILING_DISC: &[Part] =
    &[Saucer.at(Main, [-p(96), 0, -p(96)], [p(96), p(90), p(96)]), Cylinder.at(Accent, [-E, p(76), -E], [E, E, E])];

pub const CEILING_DRUM: &[Part] = &[
    Drum.at(Main, [-E, 0, -E], [E, p(86), E]),
    Cylinder.at(Main, [-p(97), 6, -p(97)], [p(97), 8, p(97)]),
    Cylinder.at(Accent, [-p(36), p(80), -p(36)], [p(36), E, p(36)]),
];

pub const CEILING_GLOBE: &[Part] =
    &[Ball.at(Main, [-E, 0, -E], [E, p(88), E]), Cylinder.at(Accent, [-p(52), p(78), -p(52)], [p(52), E, p(52)])];

pub const CEILING_SPOTS: &[Part] = &[
    Ball.at(Main, [-p(12), 0, -p(84)], [p(12), p(40), p(84)]),
    Ball.at(Main, [p(74), 0, -p(84)], [p(98), p(40), p(84)]).mirror(X),
    Cylinder.at(Accent, [-p(14), p(34), -E], [p(14), p(78), E]),
    Cylinder.at(Accent, [p(72), p(34), -E], [E, p(78), E]).mirror(X),
    Tube.at(Accent, [0, p(70), 0], [0, p(92), 0]).radius(8),
    Tube.at(Accent, [p(86), p(70), 0], [p(86), p(92), 0]).radius(8).mirror(X),
    Board.at(Accent, [-p(96), p(88), -p(56)], [p(96), E, p(56)]),
];

pub const WALL_GLOBE: &[Part] = &[
    Ball.at(Main, [-E, p(38), -p(60)], [E, E, E]),
    Rod.at(Accent, [0, 50, -E], [0, 50, 16 - E]).radius(50),
    Rod.at(Accent, [0, 50, -E], [0, 50, p(20) + 8]).radius(8),
    Rod.at(Accent, [0, 45, p(20)], [0, p(42), p(20)]).radius(10),
];

pub const WALL_CONE: &[Part] = &[
    Cone.at(Main, [-E, p(48), -p(60)], [E, E, E]),
    Board.at(Accent, [-28, 0, -E], [28, p(46), 14 - E]),
    Rod.at(Accent, [0, p(18), -E], [0, p(18), p(20) + 7]).radius(7),
    Rod.at(Accent, [0, p(16), p(20)], [0, p(56), p(20)]).radius(9),
];

pub const WALL_DRUM: &[Part] =
    &[Drum.at(Main, [-E, 0, 14 - E], [E, E, E]), Board.at(Accent, [-p(50), p(20), -E], [p(50), p(80), 20 - E])];
