//! Replaces names that contain characters for which there is no font.

use super::{ExportScope, system_fonts::is_drawable};

const FALLBACK_NOTE: &str =
    "Names for which this computer has no font are in English here. The SVG, DXF and CSV exports keep them.";

/// Removes unsupported symbols, such as emoji, from `name`. If a letter is unsupported, replaces `name` with `fallback`
/// and returns the original.
fn replace_unsupported_name(name: &mut String, fallback: &str) -> Option<String> {
    let is_unsupported = |character: char| !is_drawable(character);
    if !name.contains(is_unsupported) {
        return None;
    }
    let kept = name.replace(is_unsupported, "").trim().to_owned();
    let needs_fallback =
        kept.is_empty() || name.contains(|character: char| is_unsupported(character) && character.is_alphanumeric());
    let original = std::mem::replace(name, if needs_fallback { fallback.into() } else { kept });
    needs_fallback.then_some(original)
}

impl ExportScope {
    /// Returns a copy in which the names of the home, levels and rooms can be drawn.
    pub fn with_drawable_names(&self) -> Self {
        let mut drawable = self.clone();
        let (home, replaced) = (&mut drawable.home, &mut drawable.replaced_names);
        replaced.extend(replace_unsupported_name(&mut home.settings.name, "Home"));
        for (number, id) in (1..).zip(&self.levels) {
            replaced.extend(
                home.levels
                    .get_mut(id)
                    .and_then(|it| replace_unsupported_name(&mut it.name, &format!("Level {number}"))),
            );
        }
        for shape in self.plan.rooms.iter().filter(|shape| self.levels.contains(&shape.level)) {
            replaced.extend(
                home.rooms
                    .get_mut(&shape.id)
                    .and_then(|it| replace_unsupported_name(&mut it.name, it.purpose.get_label())),
            );
        }
        drawable
    }

    /// As `with_drawable_names`, and also for items, colorways and cart lines.
    pub fn with_drawable_item_names(&self) -> Self {
        let mut drawable = self.with_drawable_names();
        let (home, replaced) = (&mut drawable.home, &mut drawable.replaced_names);
        for id in self.home.items.iter_ids() {
            let Some(item) = home.items.get_mut(id) else { continue };
            replaced.extend(replace_unsupported_name(&mut item.name, item.kind.get_label()));
            replaced.extend(replace_unsupported_name(&mut item.colorway.name, item.kind.get_label()));
        }
        for (id, line) in self.home.cart.iter() {
            let Some(item) = line.items.iter().find_map(|id| self.home.items.get(id)) else { continue };
            replaced.extend(
                home.cart.get_mut(id).and_then(|line| replace_unsupported_name(&mut line.title, item.kind.get_label())),
            );
        }
        drawable
    }

    /// The note that an image or page must show if any name was replaced.
    pub fn get_fallback_note(&self) -> Option<&'static str> {
        (!self.replaced_names.is_empty()).then_some(FALLBACK_NOTE)
    }
}
