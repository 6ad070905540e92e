mod camera;
mod flat;
mod light;
mod model;
mod walk;
