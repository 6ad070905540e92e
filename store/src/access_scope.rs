//! The set of homes that a caller may access.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AccessScope {
    /// Every home, for the operator.
    AllHomes,
    /// The homes of one visitor or invited person.
    Owner(String),
    /// The one home that a link or an agent's token grants.
    Home { id: String, can_edit: bool },
}

impl AccessScope {
    pub fn can_edit(&self) -> bool {
        !matches!(self, Self::Home { can_edit: false, .. })
    }

    /// An indexable SQL condition on `homes`, and the value of its parameter `?1`. It excludes a home that is
    /// still being inserted.
    pub(crate) fn to_sql_condition(&self) -> (&'static str, &str) {
        match self {
            Self::AllHomes => ("?1 = '' AND revision >= 0", ""),
            Self::Owner(owner) => ("owner = ?1 AND revision >= 0", owner),
            Self::Home { id, .. } => ("id = ?1 AND revision >= 0", id),
        }
    }
}
