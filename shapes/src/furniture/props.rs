//! Small household objects at true size, for photographs and exported models.

use alcove_scene::{Item, Kind, Material, SurfaceFinish};
use glam::{Affine3A, Vec3};

use super::{
    builder::FurnitureMeshBuilder,
    ornaments::add_fruit_bowl,
    part::{FinishRole::*, Part, Solid::*, X, Y},
    plants::add_sprig,
};
use crate::Mesh;

/// Each is under 32 cm wide and 26 cm deep, and faces +z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Prop {
    Kettle,
    FruitBowl,
    ChoppingBoards,
    UtensilPot,
    Jars,
    Herbs,
    Pan,
    Plates,
    Mugs,
    Bottles,
    Towels,
    SoapDispenser,
    Candles,
    PhotoFrame,
}

const GLAZE: SurfaceFinish = SurfaceFinish::new(Material::Ceramic, 0x93a08b);
const AMBER: SurfaceFinish = SurfaceFinish::new(Material::Ceramic, 0x6b3f1d);

/// Coordinates are millimeters from the prop's base.
fn get_recipe(prop: Prop) -> &'static [Part] {
    match prop {
        Prop::Kettle => {
            const {
                &[
                    Cylinder.at(Iron, [-80, 0, -80], [80, 18, 80]),
                    Cone.at(White, [-78, 18, -78], [78, 185, 78]),
                    Saucer.at(Steel, [-46, 172, -46], [46, 196, 46]),
                    Ball.at(Oak, [-12, 192, -12], [12, 214, 12]),
                    Rod.at(Steel, [-55, 110, 0], [-112, 178, 0]).radius(11),
                    Tube.at(Iron, [40, 170, 0], [108, 172, 0]).radius(7),
                    Rod.at(Oak, [104, 182, 0], [122, 62, 0]).radius(11),
                ]
            }
        }
        Prop::ChoppingBoards => {
            const {
                &[
                    Board.at(Oak, [-140, 0, -40], [70, 300, -22]).radius(8).lean(0, -60),
                    Board.at(Oak, [-55, 295, -99], [-15, 375, -81]).radius(8).lean(0, -16),
                    Board.at(Bark, [-30, 0, -8], [150, 220, 10]).radius(8).lean(0, -52),
                ]
            }
        }
        Prop::UtensilPot => {
            const {
                &[
                    Pot.at(Main, [-58, 0, -58], [58, 150, 58]),
                    Tube.at(Oak, [-10, 20, 0], [44, 260, 10]).radius(5).mirror(X),
                    Ball.at(Oak, [24, 245, 4], [70, 315, 16]).mirror(X),
                    Tube.at(Steel, [0, 20, 10], [4, 300, -36]).radius(4),
                ]
            }
        }
        Prop::Jars => {
            const {
                &[
                    Cylinder.at(White, [-150, 0, -50], [-50, 180, 50]),
                    Cylinder.at(Oak, [-152, 180, -52], [-48, 196, 52]),
                    Cylinder.at(White, [-38, 0, -45], [150, 125, 45]).repeat(X, 100, 8),
                    Cylinder.at(Oak, [-40, 125, -47], [152, 140, 47]).repeat(X, 100, 4),
                ]
            }
        }
        Prop::Herbs => {
            const { &[Pot.at(White, [-60, 0, -60], [60, 105, 60]), Cylinder.at(Soot, [-52, 60, -52], [52, 92, 52])] }
        }
        Prop::Pan => {
            const {
                &[
                    Cylinder.at(Main, [-108, 0, -108], [108, 100, 108]),
                    Dome.at(Main, [-112, 100, -112], [112, 128, 112]),
                    Rod.at(Steel, [0, 124, 0], [0, 148, 0]).radius(16),
                    Board.at(Main, [100, 76, -36], [142, 90, 36]).mirror(X),
                ]
            }
        }
        Prop::Plates => {
            const {
                &[
                    Pot.at(White, [-120, 0, -120], [120, 64, 120]).repeat(Y, 16, 1),
                    Pot.at(Main, [-72, 52, -72], [72, 112, 72]),
                ]
            }
        }
        Prop::Mugs => {
            const {
                &[
                    Pot.at(White, [14, 0, -42], [98, 92, 42]).mirror(X),
                    Tube.at(White, [90, 76, 0], [122, 66, 0]).radius(5).mirror(X),
                    Tube.at(White, [121, 70, 0], [116, 34, 0]).radius(5).mirror(X),
                    Tube.at(White, [118, 36, 0], [86, 24, 0]).radius(5).mirror(X),
                ]
            }
        }
        Prop::Bottles => {
            const { &[Bottle.at(Accent, [-78, 0, -34], [-10, 270, 34]), Bottle.at(Main, [8, 0, -10], [66, 200, 48])] }
        }
        Prop::Towels => {
            const {
                &[
                    Cushion.at(Sheets, [-145, 0, -105], [145, 100, 105]).radius(22).repeat(Y, 50, 0),
                    Cushion.at(Second, [-125, 98, -90], [125, 140, 90]).radius(20),
                ]
            }
        }
        Prop::SoapDispenser => {
            const {
                &[
                    Bottle.at(Accent, [-32, 0, -32], [32, 140, 32]),
                    Tube.at(Iron, [0, 135, 0], [0, 172, 0]).radius(5),
                    Rod.at(Iron, [0, 170, -8], [0, 167, 42]).radius(5),
                ]
            }
        }
        Prop::Candles => {
            const {
                &[
                    Cone.at(Brass, [-70, 0, -30], [-10, 14, 30]),
                    Rod.at(Brass, [-40, 0, 0], [-40, 110, 0]).radius(8),
                    Rod.at(White, [-40, 110, 0], [-40, 290, 0]).radius(10),
                    Cone.at(Brass, [10, 0, -10], [70, 14, 50]),
                    Rod.at(Brass, [40, 0, 20], [40, 70, 20]).radius(8),
                    Rod.at(White, [40, 70, 20], [40, 220, 20]).radius(10),
                ]
            }
        }
        Prop::PhotoFrame => {
            const {
                &[
                    Board.at(Oak, [-75, 0, 10], [75, 200, 24]).lean(0, -40),
                    Block.at(White, [-63, 12, 20], [63, 188, 23]).lean(0, -35),
                    Block.at(Main, [-38, 45, 14], [38, 155, 18]).lean(0, -22),
                    Tube.at(Iron, [0, 0, -60], [0, 140, -18]).radius(4),
                ]
            }
        }
        Prop::FruitBowl => &[],
    }
}

/// Adds `prop` standing at `base`.
pub fn add_prop(mesh: &mut Mesh, prop: Prop, base: Vec3) {
    let defaults = FurnitureMeshBuilder::new(&Item::new(Kind::Other, "".into()));
    let mut builder = FurnitureMeshBuilder { main: GLAZE, accent: AMBER, ..defaults };
    builder.add_recipe(get_recipe(prop), Vec3::ZERO);
    match prop {
        Prop::FruitBowl => add_fruit_bowl(&mut builder.mesh, Vec3::ZERO, 0.12),
        Prop::Herbs => {
            for (x, length) in [(-0.02, 0.13), (0.0, 0.18), (0.025, 0.11)] {
                add_sprig(&mut builder.mesh, Vec3::new(x, 0.085, x * 0.5), length);
            }
        }
        _ => {}
    }
    mesh.append(&builder.mesh, Affine3A::from_translation(base));
}
