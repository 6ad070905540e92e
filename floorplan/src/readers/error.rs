use super::{PlanFormat, limits};
use crate::outline::OutlineError;

/// Why a file could not be read. Each message names the cause and the next step.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ReadError {
    #[error("This file is empty. Save or download it again.")]
    Empty,
    #[error("This file is over {} MB. Save a smaller copy, with the plan alone.", limits::MAX_FILE_BYTES >> 20)]
    TooManyBytes,
    #[error("This picture is over {} megapixels. Save a smaller copy.", limits::MAX_PIXELS / 1_000_000)]
    TooManyPixels,
    #[error("This file has more than {0} {1}. Save a copy with one home alone.")]
    TooMany(usize, &'static str),
    #[error("This file unpacks to more than {} MB. Save a copy with one home alone.", limits::MAX_DECOMPRESSED_BYTES >> 20)]
    DecompressedTooLarge,
    #[error("This drawing has too much in it to draw. Save a copy with the plan alone, or a screenshot of it.")]
    RenderBudgetExceeded,
    #[error(transparent)]
    Outline(#[from] OutlineError),
    #[error(
        "Alcove does not know this kind of file. It reads PNG, JPEG, WebP, GIF, TIFF, BMP, PDF, SVG, DXF, Sweet Home 3D, RoomPlan \
         JSON and Outline JSON. A screenshot of the plan will do."
    )]
    UnknownFormat,
    #[error("Alcove does not read {0} files. Save it as {1} and try again.")]
    UnsupportedFormat(&'static str, &'static str),
    #[error("This {what} is damaged or cut short ({1}). Save or download it again.", what = .0.as_str())]
    Damaged(PlanFormat, String),
    #[error("This JSON is not a home that Alcove can read: {0}. An outline needs \"unit\" and \"rooms\".")]
    NotAnOutline(String),
    #[error("This PDF has a password. Open it, print the plan to a new PDF, and try that.")]
    Encrypted,
    #[error("This PDF has no page {page}. Choose a page from 1 to {pages}.")]
    NoSuchPage { page: usize, pages: usize },
    #[error(
        "This file is from Sweet Home 3D 5.2 or older. Open it in a current version, save it again, and import that."
    )]
    OldSweetHome,
    #[error("No floor plan was found in this {}. Try a sharper or closer copy, or trace the walls by hand.", .0.as_str())]
    NoPlan(PlanFormat),
    #[error("No floor plan was found on page {page} of {pages}. Choose another page, or trace the walls by hand.")]
    NoPlanOnPage { page: usize, pages: usize },
    #[error("The walls in this {} enclose no room. Close them or scan the whole room, or draw it by hand.", .0.as_str())]
    NoRooms(PlanFormat),
    #[error("The plan reader failed ({0}). Try again, or trace the walls by hand.")]
    Failed(String),
    /// A parser panicked, which is always a bug.
    #[error("The plan reader failed on this {}, through a fault of its own. Try a screenshot of the plan.", .0.as_str())]
    Panicked(PlanFormat),
    #[error("Reading was cancelled. Nothing has changed.")]
    Cancelled,
}

impl ReadError {
    pub(super) fn from_cause(cause: impl ToString) -> Self {
        Self::Failed(cause.to_string())
    }
}
