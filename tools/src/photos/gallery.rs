//! A home's stored photographs, and whether each still shows the home as it is.

use std::collections::BTreeMap;

use alcove_export::photo::{PhotoJob, convert_to_cube_faces, encode_photo_jpeg};
use alcove_geometry::Plan;
use alcove_pathtracer::{Projection, run_at_low_priority};
use alcove_protocol::{
    Result, ToolError,
    photos::{PhotoDetails, PhotoListing},
};
use alcove_scene::{Home, Id, Item};
use image::RgbImage;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::{PhotoContext, PhotoService, tour::link_tour_stops};
use crate::store::{PhotoFile, StoredPhoto};

const MAX_PHOTOS: usize = 100;
const PICTURE_QUALITY: u8 = 94;
const THUMBNAIL_QUALITY: u8 = 82;
const CUBE_FACES_QUALITY: u8 = 86;
const THUMBNAIL_WIDTH_PX: u32 = 400;

/// A hash of what a camera in `room`, or else anywhere on `level`, can show: the level's building, and the items of
/// that room and of those that open onto it. Names, prices and locks are left out.
fn compute_fingerprint(home: &Home, plan: &Plan, level: &Id, room: Option<&Id>) -> String {
    let openings = plan.openings.iter().map(|opening| &opening.rooms);
    let open_sides =
        plan.walls.iter().filter(|wall| wall.kind != alcove_scene::WallKind::Solid).map(|wall| &wall.rooms);
    let links = openings.chain(open_sides).filter(|rooms| rooms.iter().any(|other| other.as_ref() == room));
    let visible_rooms: Vec<_> = links.flatten().flatten().chain(room).collect();
    let is_room_visible = |id: &Id| room.is_none() || visible_rooms.contains(&id);
    let is_visible =
        |item: &&Item| item.level == *level && plan.find_item_room(item).is_none_or(|it| is_room_visible(&it.id));
    let items = home.items.values().filter(is_visible);
    let items: Vec<_> = items
        .map(|it| (it.kind, it.at, it.angle, it.size, it.bottom, &it.shape, it.colorway.main, it.colorway.accent))
        .collect();
    let rooms = home.rooms.iter().filter(|(id, other)| other.level == *level && is_room_visible(id));
    let rooms: Vec<_> = rooms.map(|(_, room)| alcove_scene::Room { name: String::new(), ..room.clone() }).collect();
    let corners: Vec<_> = home.corners.values().filter(|corner| corner.level == *level).collect();
    let walls: Vec<_> = plan
        .walls
        .iter()
        .filter(|wall| wall.level == *level)
        .map(|wall| (home.walls.get(&wall.id), wall.height))
        .collect();
    let openings = plan.openings.iter().filter(|opening| opening.level == *level);
    let openings: Vec<_> = openings.map(|opening| home.openings.get(&opening.id)).collect();
    let site = (&home.site, home.settings.site, &home.settings.location);
    let content = json!([items, rooms, corners, walls, openings, home.settings.north, home.settings.latitude, site]);
    hex::encode(&Sha256::digest(content.to_string())[..12])
}

pub fn describe_photo(home: &Home, plan: &Plan, job: &PhotoJob) -> PhotoDetails {
    PhotoDetails {
        name: job.name.clone(),
        room: job.room.clone(),
        camera: job.camera.clone(),
        is_panorama: job.projection == Projection::Equirectangular,
        size: job.settings.size,
        sample_count: job.settings.sample_count,
        fingerprint: compute_fingerprint(home, plan, &job.camera.viewpoint.level, job.room.as_ref()),
    }
}

fn create_listing(StoredPhoto { id, created, details }: StoredPhoto, is_outdated: bool) -> PhotoListing {
    PhotoListing { id, details, created, is_outdated, is_tour_stop: false, links: Vec::new() }
}

impl PhotoService {
    /// The gallery of `home`, the newest first.
    pub fn list_photos(&self, home_id: &str, home: &Home, plan: &Plan) -> Result<Vec<PhotoListing>> {
        let mut fingerprints = BTreeMap::new();
        let check_photo = |photo: StoredPhoto| {
            let key = (photo.details.camera.viewpoint.level.clone(), photo.details.room.clone());
            let current = fingerprints
                .entry(key)
                .or_insert_with_key(|(level, room)| compute_fingerprint(home, plan, level, room.as_ref()));
            let is_outdated = *current != photo.details.fingerprint;
            create_listing(photo, is_outdated)
        };
        let mut listings: Vec<_> = self.store.list_photos(home_id)?.into_iter().map(check_photo).collect();
        link_tour_stops(&mut listings, plan);
        Ok(listings)
    }

    /// The newest photograph that is up to date and satisfies `predicate`, with its picture.
    pub fn find_stored_photo(
        &self,
        cx: PhotoContext,
        predicate: impl Fn(&PhotoDetails) -> bool,
    ) -> Result<Option<(PhotoListing, RgbImage)>> {
        let mut listings = self.list_photos(cx.home_id, cx.home, cx.plan)?.into_iter();
        let Some(listing) = listings.find(|it| !it.is_outdated && predicate(&it.details)) else { return Ok(None) };
        let bytes = self.store.get_photo_file(cx.home_id, &listing.id, PhotoFile::Picture)?;
        Ok(bytes.and_then(|bytes| image::load_from_memory(&bytes).ok()).map(|picture| (listing, picture.into_rgb8())))
    }

    pub(super) fn check_gallery_capacity(&self, home_id: &str) -> Result<()> {
        (self.store.list_photos(home_id)?.len() < MAX_PHOTOS).then_some(()).ok_or_else(|| {
            ToolError::invalid(
                format!("The gallery holds its limit of {MAX_PHOTOS} photographs."),
                "Delete some first.",
            )
        })
    }

    pub(super) fn store_photo(&self, home_id: &str, details: PhotoDetails, picture: &RgbImage) -> Result<PhotoListing> {
        let files = run_at_low_priority(|| -> Result<_> {
            let cube_faces = details
                .is_panorama
                .then(|| encode_photo_jpeg(&convert_to_cube_faces(picture), u32::MAX, CUBE_FACES_QUALITY));
            Ok([
                encode_photo_jpeg(picture, THUMBNAIL_WIDTH_PX, THUMBNAIL_QUALITY)?,
                encode_photo_jpeg(picture, u32::MAX, PICTURE_QUALITY)?,
                cube_faces.transpose()?.unwrap_or_default(),
            ])
        })?;
        self.check_gallery_capacity(home_id)?;
        Ok(create_listing(self.store.insert_photo(home_id, details, files.each_ref().map(Vec::as_slice))?, false))
    }
}
