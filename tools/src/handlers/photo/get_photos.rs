use alcove_protocol::tools::photo::{GetPhotos, GetPhotosOutput, PhotoRow};

use crate::prelude::*;

inventory::submit! { ToolDefinition::from_query::<GetPhotos>(ToolGroup::View) }

impl QueryTool for GetPhotos {
    fn run(self, cx: &ToolContext) -> Result<GetPhotosOutput> {
        let listings = cx.resources.photos().list_photos(cx.get_home_id(), &cx.home, &cx.plan)?;
        let tour_url = listings.iter().any(|listing| listing.is_tour_stop).then(|| cx.get_page_url("#tour"));
        let output = GetPhotosOutput { tour_url, ..GetPhotosOutput::default() };
        let mut pager = Pager::new(&output, self.cursor);
        let views = pager.take_rows(cx.home.views.values().map(|view| view.name.clone()));
        let photos = pager.take_rows(listings.into_iter().map(|listing| PhotoRow {
            name: describe::truncate_name(&listing.details.name),
            url: cx.get_page_url(&format!("/photos/{}", listing.id)),
            outdated: listing.is_outdated,
        }));
        Ok(GetPhotosOutput { views, photos, next_page: pager.into_next_page(), ..output })
    }
}
