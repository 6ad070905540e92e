use alcove_protocol::{
    parse::find_by_name,
    tools::photo::{DeletePhoto, DeletePhotoOutput},
};

use crate::prelude::*;

inventory::submit! { ToolDefinition::from_view::<DeletePhoto>(ToolGroup::View).with_effect(ToolEffect::Destructive).with_consequential_hint().with_explicit_home() }

impl ViewTool for DeletePhoto {
    fn run(self, cx: &mut ToolContext) -> Result<DeletePhotoOutput> {
        if cx.home.settings.review_everything && !cx.is_called_by_person() && !cx.call.is_confirmed {
            let detail = "The person reviews every change, and a deletion cannot be a proposal.";
            return Err(ToolError::forbidden(detail, "Ask them to delete it under \"Photos and tour\"."));
        }
        let photos = cx.resources.store().list_photos(cx.get_home_id())?;
        let reference = self.photo.rsplit_once("/photos/").map_or(&*self.photo, |(_, id)| id);
        let candidates = photos.iter().map(|photo| (photo, (&*photo.id, &*photo.details.name, "")));
        let photo = find_by_name("photograph", reference, candidates).map_err(|error| error.with_parameter("photo"))?;
        cx.resources.store().delete_photo(cx.get_home_id(), &photo.id)?;
        Ok(DeletePhotoOutput { deleted: describe::truncate_name(&photo.details.name), photos_left: photos.len() - 1 })
    }
}
