use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Colorway, Dimension, Id, Kind, Mm, Money, Point, RecordTable, is_default};

/// Width runs along a piece's front.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Size {
    pub width: Mm,
    pub depth: Mm,
    pub height: Mm,
}

impl Size {
    pub const fn new(width: Mm, depth: Mm, height: Mm) -> Self {
        Self { width, depth, height }
    }

    /// Whether any known value of the `listed` width, depth and height is not this size's.
    pub fn differs_from(self, listed: [Option<Mm>; 3]) -> bool {
        let actual = [self.width, self.depth, self.height];
        listed.into_iter().zip(actual).any(|(listed, actual)| listed.is_some_and(|listed| listed != actual))
    }
}

/// The outline of a piece within its size. Left and right are as seen from in front of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ShapeForm {
    #[default]
    Straight,
    Round,
    ChaiseLeft,
    ChaiseRight,
    CornerLeft,
    CornerRight,
}

/// The recipe from which a piece's footprint, mesh and plan symbol are made.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct ItemShape {
    #[serde(default, skip_serializing_if = "is_default")]
    pub form: ShapeForm,
    /// Which design of its kind. The numbers wrap round.
    #[serde(default, skip_serializing_if = "is_default")]
    pub style: u8,
    /// Which cushions, bedding, books or art it shows.
    #[serde(default, skip_serializing_if = "is_default")]
    pub decor: u8,
    /// The modules of an item of kind `kitchen`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kitchen: Option<Box<crate::KitchenRun>>,
    /// An imported footprint that no form describes, about the piece's centre with its front towards +y.
    #[serde(default, skip_serializing_if = "is_default")]
    pub outline: Vec<Point>,
    /// The doors and interior of a `built_in_wardrobe`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub storage: crate::StorageFitOut,
    /// The hash of a stored model from its shop.
    #[serde(default, skip_serializing_if = "is_default")]
    pub model: Option<String>,
}

/// What a piece was bought as, copied from its catalogue so that a later change there changes no home.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ProductRef {
    pub id: String,
    /// The catalogue that it came from.
    pub store: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub variant: Option<String>,
    /// The price when it was copied: of one item in an item, and of one pack in a cart line.
    #[serde(default, skip_serializing_if = "is_default")]
    pub price: Option<Money>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub url: Option<String>,
    /// The largest box that it arrives in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub package: Option<Size>,
    /// Present if one purchase brings several items.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pack: Option<ProductPack>,
}

/// Several items that are sold together, such as a pair of chairs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ProductPack {
    pub item_count: u32,
    /// The price of the whole pack.
    #[serde(default, skip_serializing_if = "is_default")]
    pub price: Option<Money>,
}

impl ProductRef {
    /// The `store` of the built-in range, which nobody sells.
    pub const BUILT_IN: &str = "alcove";

    pub fn is_built_in(&self) -> bool {
        self.store == Self::BUILT_IN
    }

    /// The product id and the variant id, which together identify what is bought.
    pub fn get_variant_key(&self) -> (&str, Option<&str>) {
        (&self.id, self.variant.as_deref())
    }

    pub fn is_same_variant(&self, other: &Self) -> bool {
        self.get_variant_key() == other.get_variant_key()
    }

    /// The stored number of items in one purchase.
    pub fn get_pack_size(&self) -> u32 {
        self.pack.as_ref().map_or(1, |pack| pack.item_count.max(1))
    }

    /// The stored price of one purchase.
    pub fn get_pack_price(&self) -> Option<&Money> {
        self.pack.as_ref().map_or(&self.price, |pack| &pack.price).as_ref()
    }
}

/// A piece of furniture, or a fixture if its kind is one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Item {
    pub kind: Kind,
    pub name: String,
    pub level: Id,
    /// The centre of its width and depth.
    pub at: Point,
    /// Degrees clockwise. At 0 its back is towards the top of the plan.
    pub angle: f64,
    pub size: Size,
    /// The dimensions that nobody has stated. While one equals its kind's default, no delivery verdict uses it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unstated: Vec<Dimension>,
    /// From the floor to its underside.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bottom: Mm,
    #[serde(default, skip_serializing_if = "is_default")]
    pub shape: ItemShape,
    pub colorway: Colorway,
    #[serde(default, skip_serializing_if = "is_default")]
    pub locked: bool,
    /// Whether the household has it already.
    #[serde(default, skip_serializing_if = "is_default")]
    pub owned: bool,
    /// The piece that it stands on, or the wall that it hangs on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub host: Option<Id>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub product: Option<ProductRef>,
    /// The agent that added it. Absent if a person did.
    #[serde(default, skip_serializing_if = "is_default")]
    pub placed_by: Option<String>,
}

impl Item {
    /// An item with the default size of its `kind`, at the origin.
    pub fn new(kind: Kind, level: Id) -> Self {
        Self {
            kind,
            name: kind.get_label().into(),
            level,
            at: Point::default(),
            angle: 0.0,
            size: kind.get_default_size(),
            unstated: Vec::new(),
            bottom: kind.get_default_bottom(),
            shape: ItemShape::default(),
            colorway: Colorway::default(),
            locked: false,
            owned: false,
            host: None,
            product: None,
            placed_by: None,
        }
    }

    pub fn get_top(&self) -> Mm {
        self.bottom + self.size.height
    }

    /// The unit vector along its width: +x at angle 0.
    pub fn get_width_axis(&self) -> DVec2 {
        DVec2::from_angle(self.angle.to_radians())
    }

    /// The unit vector that it faces: +y at angle 0.
    pub fn get_front_direction(&self) -> DVec2 {
        self.get_width_axis().perp()
    }

    /// Transforms a point from the item's local frame (origin at its center, front toward +y) to plan coordinates.
    pub fn to_plan(&self, local: DVec2) -> DVec2 {
        self.at.to_vec2() + self.get_width_axis().rotate(local)
    }

    pub fn to_local(&self, on_plan: DVec2) -> DVec2 {
        let (offset, across) = (on_plan - self.at.to_vec2(), self.get_width_axis());
        DVec2::new(offset.dot(across), offset.dot(across.perp()))
    }
}

/// A product to buy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CartLine {
    pub title: String,
    pub product: ProductRef,
    /// The number of packs.
    pub quantity: u32,
    /// The part of `quantity` that was requested without a placed item.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unplaced_quantity: u32,
    /// The placed pieces that this line pays for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub items: Vec<Id>,
}

impl CartLine {
    /// Whether `item` exists, is not owned and is this line's variant.
    pub fn covers_item(&self, item: Option<&Item>) -> bool {
        let product = item.filter(|item| !item.owned).and_then(|item| item.product.as_ref());
        product.is_some_and(|product| product.is_same_variant(&self.product))
    }
}

/// A saved layout of the furniture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LayoutVariant {
    pub name: String,
    /// The room whose furniture it holds. Absent for a layout of the whole home.
    #[serde(default, skip_serializing_if = "is_default")]
    pub room: Option<Id>,
    pub items: RecordTable<Item>,
    /// Present if the layout also holds walls, finishes and fixtures.
    #[serde(default, skip_serializing_if = "is_default")]
    pub building: Option<crate::SavedBuilding>,
}
