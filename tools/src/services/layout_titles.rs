//! The titles by which a planner's layouts are chosen.

use alcove_geometry::labels::{format_definite_name, format_heading};
use alcove_protocol::{ErrorKind, Result, ToolError, parse::resolve_name, truncate_with_ellipsis};
use alcove_scene::Item;

/// A smaller move is not worth naming.
const MIN_NAMED_MOVE_MM: f64 = 200.0;
const MAX_QUOTED_CHARS: usize = 80;

/// Extends each title that an earlier layout has with what distinguishes its items.
pub fn make_titles_unique(mut layouts: Vec<(&mut String, Vec<&Item>)>, north: f64) {
    for index in 1..layouts.len() {
        let Some((earlier, [(title, items), ..])) = layouts.split_at_mut_checked(index) else { return };
        let mut suffix = None;
        while let Some((_, other_items)) = earlier.iter().find(|(other, _)| other == title) {
            let difference = describe_largest_move(other_items, items, north).filter(|it| suffix.as_ref() != Some(it));
            title.push_str(", ");
            title.push_str(suffix.insert(difference.unwrap_or("rearranged".into())));
        }
    }
}

/// Such as "desk further east". Moves are weighted by the item's footprint, so that decor is not named.
fn describe_largest_move(before: &[&Item], after: &[&Item], north: f64) -> Option<String> {
    let moves = after.iter().filter_map(|item| {
        let offsets = before.iter().filter(|it| it.kind == item.kind).map(|it| item.at.to_vec2() - it.at.to_vec2());
        let offset = offsets.min_by(|a, b| a.length().total_cmp(&b.length()))?;
        let weight = offset.length() * f64::from(item.size.width) * f64::from(item.size.depth);
        (offset.length() >= MIN_NAMED_MOVE_MM).then_some((weight, item.kind, offset))
    });
    let (_, kind, offset) = moves.max_by(|a, b| a.0.total_cmp(&b.0))?;
    let name = format_definite_name(kind.get_label());
    Some(format!("{} further {}", name.trim_start_matches("the "), format_heading(north, offset)))
}

/// The index in `titles` of the layout that `title` names, or else `rank`, which counts from 1. The default is the
/// first. `no_more_layouts` says why there are no others.
pub fn find_layout_index(
    titles: &[&str],
    title: Option<&str>,
    rank: Option<usize>,
    no_more_layouts: Option<&str>,
) -> Result<usize> {
    let Some(title) = title else {
        let rank = rank.unwrap_or(1);
        return rank.checked_sub(1).filter(|index| *index < titles.len()).ok_or_else(|| {
            let requirement = format!("be at most {}, the number of layouts of this room", titles.len());
            let reason = no_more_layouts.unwrap_or("Others would be no different.");
            ToolError::invalid_parameter("layout", &requirement, rank, format!("{reason} Choose one by its `title`."))
                .with_field("alternatives", titles)
        });
    };
    let remove_commas = |text: &str| text.replace(',', "");
    let names = Vec::from_iter(titles.iter().map(|title| remove_commas(title)));
    let candidates = Vec::from_iter(titles.iter().zip(&names).map(|(title, name)| (*title, name.as_str(), "")));
    let found = resolve_name("layout", &remove_commas(title), &candidates).map_err(|error| {
        let problem = if error.kind == ErrorKind::NotFound { "none" } else { "more than one" };
        let detail = format!(
            "`title` \"{}\" matches {problem} of the layouts.",
            truncate_with_ellipsis(title, MAX_QUOTED_CHARS)
        );
        let suggestion = "Give one of `alternatives`. Other parameters, or a changed room, give other layouts.";
        ToolError::new(error.kind, detail, suggestion).with_parameter("title").with_field("alternatives", titles)
    })?;
    Ok(titles.iter().position(|title| *title == found).unwrap_or_default())
}
