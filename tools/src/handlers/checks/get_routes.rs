use alcove_geometry::routes::{self, Route, WalkingBottleneck};
use alcove_protocol::tools::checks::{GetRoutes, GetRoutesOutput, RoomBottleneck, RouteBottleneck, RouteRow};

use super::resolve_room_scope;
use crate::prelude::*;

inventory::submit! { ToolDefinition::from_query::<GetRoutes>(ToolGroup::Read) }

impl QueryTool for GetRoutes {
    fn run(self, cx: &ToolContext) -> Result<GetRoutesOutput> {
        let room = resolve_room_scope(cx, self.room.as_deref())?;
        let item = self.item.map(|reference| cx.find_item(&reference).map(|(id, _)| id)).transpose()?;
        let mut found = routes::find_routes(&cx.get_layout());
        let rooms =
            cx.plan.rooms.iter().map(|shape| &shape.id).filter(|id| room.as_ref().is_none_or(|room| room == *id));
        let unreached: Vec<_> = rooms.filter(|id| found.iter().all(|route| route.room != **id)).cloned().collect();
        found.retain(|route| {
            room.as_ref().is_none_or(|room| route.room == *room) && item.as_ref().is_none_or(|id| route.to == *id)
        });
        found.retain(|route| room.is_some() || item.is_some() || route.to == route.room);
        found.sort_by(|a, b| a.get_width().total_cmp(&b.get_width()));
        let mut pager = Pager::new(&GetRoutesOutput::default(), self.cursor);
        let unreached = pager.take_rows(unreached);
        let routes = pager.take_rows(found.iter().map(describe_route));
        Ok(GetRoutesOutput { routes, unreached, next_page: pager.into_next_page() })
    }
}

fn describe_route(route: &Route) -> RouteRow {
    let bottleneck = match &route.bottleneck {
        // Both sides of a doorway have the opening's id.
        Some(WalkingBottleneck { obstacle_ids: [first, second], .. })
            if first == second && route.find_interior_bottleneck() != route.bottleneck.as_ref() =>
        {
            let in_rooms = route.find_interior_bottleneck().map(|bottleneck| RoomBottleneck {
                width_cm: Centimeters::from_mm(bottleneck.gap.distance),
                between: bottleneck.obstacle_ids.clone(),
            });
            RouteBottleneck::Doorway { doorway: first.clone(), in_rooms }
        }
        other => {
            RouteBottleneck::Obstacles { between: other.as_ref().map(|bottleneck| bottleneck.obstacle_ids.clone()) }
        }
    };
    RouteRow {
        from: route.from.clone(),
        to: route.to.clone(),
        width_cm: Centimeters::from_mm(route.get_width()),
        bottleneck,
    }
}
