mod denoising;
mod light_transport;
mod pictures;
mod support;
mod viewpoints;
