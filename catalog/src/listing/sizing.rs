//! Resolves each variant's size from all the sizes that a listing states.

use super::{
    ListingField, ListingVariant, ProductListing, contains_any_word,
    pack::parse_option_pack_size,
    page_sizes::{PageSizes, SourcedSizeCandidate},
    size::{self, ItemContext, ParsedSizes, SizeCandidate, SizeConflict, are_sizes_consistent, merge_size_candidates},
    truncate_with_ellipsis,
};
use crate::{ListedSize, ProductField, ProductVariant, SizeSource, ValueSource, text::fold_text};

/// Names of options whose values select different sizes, even if they contain no number.
const SIZE_OPTION_NAMES: &str = "size grosse groesse taille maat tamano talla dimensions dimension masse afmeting afmetingen medidas medida \
    width length height depth breite lange hohe largeur longueur breedte lengte ancho largo seats seater configuration shape form forme";
const SIZE_OPTION_VALUES: &str = "seater sitzer places zits plazas king queen twin single double small medium large";

/// The sizes that a listing states at product level, parsed once for all of its variants.
pub struct SizeResolver<'a> {
    listing: &'a ProductListing,
    item: ItemContext<'a>,
    is_set: bool,
    typed_fields: ParsedSizes,
    text_fields: ParsedSizes,
    description: ParsedSizes,
    title: ParsedSizes,
    page: PageSizes,
    /// The names of the options in which its variants differ in size.
    size_options: Vec<&'a str>,
}

fn parse_field_sizes<'a>(fields: impl Iterator<Item = &'a ListingField>, item: ItemContext) -> ParsedSizes {
    size::parse_sizes(&fields.map(ListingField::to_labeled_line).collect::<Vec<_>>().join("\n"), item)
}

impl<'a> SizeResolver<'a> {
    pub fn from_listing(listing: &'a ProductListing, description: &str, item: ItemContext<'a>, is_set: bool) -> Self {
        let options = || listing.variants.iter().flat_map(|variant| &variant.options);
        let first = listing.variants.first().map_or(&[][..], |variant| &variant.options);
        let changes_size = |option: &&ListingField| {
            let values = || options().filter(|other| other.name == option.name).map(|other| &other.value);
            let is_pack_size = |other: &ListingField| {
                parse_option_pack_size(other, item.kind).is_some()
                    && size::parse_sizes(&other.value, item).claims.is_empty()
            };
            values().any(|value| *value != option.value)
                && !options().filter(|other| other.name == option.name).all(is_pack_size)
                && (contains_any_word(&fold_text(&option.name), SIZE_OPTION_NAMES)
                    || values().take(8).any(|value| {
                        contains_any_word(&fold_text(value), SIZE_OPTION_VALUES)
                            && super::find_color_word(value).is_none()
                            || size::parse_single_length(value).is_some()
                            || !size::parse_sizes(value, item).claims.is_empty()
                    }))
        };
        Self {
            listing,
            item,
            is_set,
            typed_fields: parse_field_sizes(listing.fields.iter().filter(|field| field.is_typed()), item),
            text_fields: parse_field_sizes(listing.fields.iter().filter(|field| !field.is_typed()), item),
            description: size::parse_sizes(description, item),
            title: size::parse_sizes(&listing.title, item),
            page: PageSizes::from_texts(&listing.page_texts, item),
            size_options: first.iter().filter(changes_size).map(|option| option.name.as_str()).collect(),
        }
    }

    /// A variant with only its size, its package and their sources set.
    pub fn resolve_variant(&self, variant: &ListingVariant) -> ProductVariant {
        let variant_sizes = parse_field_sizes(variant.fields.iter(), self.item);
        let shared = [&self.typed_fields, &self.text_fields, &self.description]
            .into_iter()
            .map(|parsed| parsed.package)
            .fold(None, size::select_larger_package);
        let package = variant.package.or(variant_sizes.package).or(self.page.package.map(|(_, size)| size)).or(shared);
        let (source, merged) = match (self.resolve_variant_size(variant, &variant_sizes), &variant.fallback_size) {
            ((_, Ok(None)), Some(text)) => {
                (SizeSource::Metafield, merge_size_candidates(&size::parse_sizes(text, self.item).claims))
            }
            (stated, _) => stated,
        };
        let package_source = self.page.package.map(|(source, _)| match source {
            SizeSource::StructuredData => ValueSource::StructuredData,
            SizeSource::Description => ValueSource::Description,
            _ => ValueSource::PageText,
        });
        let (size, source, evidence) = match merged {
            Ok(Some(claim)) if self.is_set => (ListedSize::default(), SizeSource::Conflicting, claim.evidence),
            Ok(Some(claim)) => (claim.size, source, claim.evidence),
            Ok(None) => (ListedSize::default(), SizeSource::Unknown, String::new()),
            Err(SizeConflict(evidence)) => (ListedSize::default(), SizeSource::Conflicting, evidence),
        };
        ProductVariant {
            size,
            source,
            evidence: truncate_with_ellipsis(&evidence, 140),
            package,
            sources: package_source.map(|source| (ProductField::Package, source)).into_iter().collect(),
            ..ProductVariant::default()
        }
    }

    fn resolve_variant_size(&self, variant: &ListingVariant, variant_sizes: &ParsedSizes) -> SourcedSizeCandidate {
        let options = parse_field_sizes(variant.options.iter(), self.item);
        let specific = select_first_stated_size([
            (SizeSource::Metafield, merge_size_candidates(&variant_sizes.claims)),
            (SizeSource::Option, merge_size_candidates(&options.claims)),
        ]);
        let general = if self.size_options.is_empty() {
            self.resolve_shared_size()
        } else {
            self.select_size_for_variant(variant, &specific)
        };
        match (specific, general) {
            // The product's text fills in dimensions that the variant lacks, if the two are consistent.
            ((source, Ok(Some(mut claim))), (_, general)) => {
                let general = general.ok().flatten().filter(|general| are_sizes_consistent(general.size, claim.size));
                if let Some(general) = general.filter(|general| claim.size.with_fallback(general.size) != claim.size) {
                    claim.size = claim.size.with_fallback(general.size);
                    claim.evidence = format!("{}; {}", claim.evidence, general.evidence);
                }
                (source, Ok(Some(claim)))
            }
            ((_, Ok(None)), general) => general,
            (disagreement, _) => disagreement,
        }
    }

    /// The size of a product whose variants all have the same size.
    fn resolve_shared_size(&self) -> SourcedSizeCandidate {
        if !self.listing.page_texts.is_empty() {
            return self.page.resolve_size(&self.title.claims);
        }
        let untyped_claims = || self.text_fields.claims.iter().chain(&self.description.claims);
        let typed = merge_size_candidates(&self.typed_fields.claims).map(|typed| {
            let typed = typed?;
            merge_size_candidates([&typed].into_iter().chain(untyped_claims()))
                .ok()
                .flatten()
                .filter(|all| are_sizes_consistent(all.size, typed.size))
                .map(|mut all| {
                    all.size = typed.size.with_fallback(all.size);
                    all
                })
                .or(Some(typed))
        });
        let source = if self.text_fields.claims.is_empty() { SizeSource::Description } else { SizeSource::Metafield };
        let with_title = merge_size_candidates(untyped_claims().chain(&self.title.claims))
            .ok()
            .flatten()
            .filter(|_| untyped_claims().next().is_some());
        let from_text = with_title.map_or_else(|| merge_size_candidates(untyped_claims()), |claim| Ok(Some(claim)));
        select_first_stated_size([
            (SizeSource::Metafield, typed),
            (source, from_text),
            (SizeSource::Title, merge_size_candidates(&self.title.claims)),
        ])
    }

    /// The size in the product's text that matches `variant`, by caption or by the dimensions in its options.
    fn select_size_for_variant(
        &self,
        variant: &ListingVariant,
        (_, specific): &SourcedSizeCandidate,
    ) -> SourcedSizeCandidate {
        let sizes = |variant: &ListingVariant| -> Vec<String> {
            let options = variant.options.iter().filter(|option| self.size_options.contains(&option.name.as_str()));
            options.map(|option| option.value.clone()).collect()
        };
        let values = sizes(variant);
        let has_caption = |claim: &SizeCandidate, value: &str| {
            format!(" {} ", claim.caption).contains(&format!(" {} ", fold_text(value)))
        };
        // "King" must not take the size that is captioned "Super King".
        let has_longer_match = |claim: &SizeCandidate, value: &str| {
            self.listing.variants.iter().take(100).flat_map(sizes).any(|other| {
                other.len() > value.len() && fold_text(&other).contains(&fold_text(value)) && has_caption(claim, &other)
            })
        };
        let stated = specific.as_ref().ok().and_then(Option::as_ref).map(|claim| claim.size);
        let claims = || {
            self.typed_fields
                .claims
                .iter()
                .chain(&self.text_fields.claims)
                .chain(&self.description.claims)
                .chain(&self.page.all_claims)
        };
        let captioned_claims: Vec<&SizeCandidate> = claims()
            .filter(|claim| values.iter().any(|value| has_caption(claim, value) && !has_longer_match(claim, value)))
            .collect();
        let lengths: Vec<_> = values.iter().filter_map(|value| size::parse_single_length(value)).collect();
        let matches_dimensions = |claim: &&SizeCandidate| match stated {
            Some(stated) => are_sizes_consistent(claim.size, stated),
            None => {
                lengths.iter().any(|length| claim.size.width.is_some_and(|width| size::is_same_length(width, *length)))
            }
        };
        let chosen =
            if captioned_claims.is_empty() { claims().filter(matches_dimensions).collect() } else { captioned_claims };
        match claims().next() {
            Some(other) if chosen.is_empty() => (SizeSource::Conflicting, Err(SizeConflict(other.evidence.clone()))),
            _ => (SizeSource::Description, merge_size_candidates(chosen)),
        }
    }
}

fn select_first_stated_size<const N: usize>(sources: [SourcedSizeCandidate; N]) -> SourcedSizeCandidate {
    sources.into_iter().find(|(_, merged)| *merged != Ok(None)).unwrap_or((SizeSource::Unknown, Ok(None)))
}
