use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::{Home, Id, RecordTable};

macro_rules! define_tables {
    ($($variant:ident $field:ident,)*) => {
        /// Which table a record is in. The settings are a table of one record.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum TableName {
            Settings,
            $($variant,)*
        }

        /// The key of each table in the document, indexed by `TableName`.
        const TABLE_KEYS: &[&str] = &["settings", $(stringify!($field),)*];
        /// Every table but the settings.
        const RECORD_TABLES: &[TableName] = &[$(TableName::$variant,)*];

        /// `None` for the settings.
        fn get_table(home: &Home, name: TableName) -> Option<&dyn JsonTable> {
            match name {
                TableName::Settings => None,
                $(TableName::$variant => Some(&home.$field),)*
            }
        }

        /// Not a method of `JsonTable`, whose users would then all link every record's serializer.
        fn serialize_record(home: &Home, name: TableName, id: &str) -> serde_json::Result<Value> {
            match name {
                TableName::Settings => serde_json::to_value(&home.settings),
                $(TableName::$variant => serde_json::to_value(home.$field.get(id)),)*
            }
        }

        fn get_table_mut(home: &mut Home, name: TableName) -> Option<&mut dyn JsonTable> {
            match name {
                TableName::Settings => None,
                $(TableName::$variant => Some(&mut home.$field),)*
            }
        }

        /// The table and id of each record that `after` changes, removes or adds. The settings have an empty id.
        pub fn list_changed_records(before: &Home, after: &Home) -> Vec<(TableName, Id)> {
            let mut changed = Vec::new();
            if before.settings != after.settings {
                changed.push((TableName::Settings, Id::default()));
            }
            $(changed.extend(before.$field.list_changed_ids(&after.$field).into_iter().map(|id| (TableName::$variant, id.clone())));)*
            changed
        }
    };
}

define_tables! {
    Levels levels,
    Corners corners,
    Walls walls,
    Rooms rooms,
    Openings openings,
    Items items,
    Cart cart,
    Variants variants,
    Dismissed dismissed,
    Views views,
    Site site,
}

/// A `RecordTable` of any record type, with its records as JSON.
trait JsonTable {
    fn has_id(&self, id: &str) -> bool;
    fn iter_keys(&self) -> Box<dyn Iterator<Item = &Id> + '_>;
    fn set_json(&mut self, id: &Id, record: &Value) -> serde_json::Result<()>;
}

impl<T: Clone + DeserializeOwned> JsonTable for RecordTable<T> {
    fn has_id(&self, id: &str) -> bool {
        self.contains(id)
    }

    fn iter_keys(&self) -> Box<dyn Iterator<Item = &Id> + '_> {
        Box::new(self.iter_ids())
    }

    fn set_json(&mut self, id: &Id, record: &Value) -> serde_json::Result<()> {
        if record.is_null() {
            self.remove(id);
        } else {
            self.insert(id.clone(), T::deserialize(record)?);
        }
        Ok(())
    }
}

impl Home {
    /// Whether any table has this id.
    pub fn contains(&self, id: &str) -> bool {
        self.iter_tables_with_id(id).next().is_some()
    }

    /// The tables that have this id. A valid home has at most one, dismissals aside.
    pub fn iter_tables_with_id<'a>(&'a self, id: &'a str) -> impl Iterator<Item = TableName> + 'a {
        RECORD_TABLES.iter().copied().filter(|name| get_table(self, *name).is_some_and(|table| table.has_id(id)))
    }

    /// The ids in every table.
    pub fn iter_ids(&self) -> impl Iterator<Item = (TableName, &Id)> {
        let tables = RECORD_TABLES.iter().filter_map(|name| Some((*name, get_table(self, *name)?)));
        tables.flat_map(|(name, table)| table.iter_keys().map(move |id| (name, id)))
    }

    /// One record as JSON, or null if there is none.
    pub fn get_record(&self, table: TableName, id: &str) -> Value {
        serialize_record(self, table, id).unwrap_or_default()
    }

    /// Writes one record from JSON. Null removes it.
    pub fn set_record(&mut self, table: TableName, id: &Id, record: &Value) -> serde_json::Result<()> {
        self.id_counters.record_id(id);
        match get_table_mut(self, table) {
            Some(table) => table.set_json(id, record)?,
            None => self.settings = Deserialize::deserialize(record)?,
        }
        Ok(())
    }
}

impl TableName {
    /// Its key in the document.
    pub fn as_str(self) -> &'static str {
        TABLE_KEYS[self as usize]
    }

    /// Whether the derived plan depends on this table.
    pub fn is_structure(self) -> bool {
        matches!(self, Self::Levels | Self::Corners | Self::Walls | Self::Rooms | Self::Openings)
    }
}

/// One record before and after an edit. Null means that it is absent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordChange {
    pub table: TableName,
    pub id: Id,
    pub before: Value,
    pub after: Value,
}

impl RecordChange {
    pub fn is_insertion(&self) -> bool {
        self.before.is_null()
    }

    pub fn is_removal(&self) -> bool {
        self.after.is_null()
    }

    /// The names of the fields that differ. For an insertion or a removal, all of them.
    pub fn list_changed_fields(&self) -> Vec<&str> {
        let keys =
            [&self.before, &self.after].into_iter().filter_map(Value::as_object).flat_map(|record| record.keys());
        let mut fields: Vec<_> = keys.filter(|key| self.before[key] != self.after[key]).map(String::as_str).collect();
        fields.sort_unstable();
        fields.dedup();
        fields
    }
}

/// Everything that one edit changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Diff(pub Vec<RecordChange>);

impl Diff {
    pub fn from_homes(before: &Home, after: &Home) -> Self {
        let to_change = |(table, id): (TableName, Id)| RecordChange {
            before: before.get_record(table, &id),
            after: after.get_record(table, &id),
            table,
            id,
        };
        Self(list_changed_records(before, after).into_iter().map(to_change).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn to_inverse(&self) -> Self {
        let swap = |change: &RecordChange| RecordChange {
            table: change.table,
            id: change.id.clone(),
            before: change.after.clone(),
            after: change.before.clone(),
        };
        Self(self.0.iter().map(swap).collect())
    }

    /// Whether the plan must be derived again.
    pub fn is_structural(&self) -> bool {
        let changes_north = |change: &RecordChange| {
            change.table == TableName::Settings && change.list_changed_fields().contains(&"north")
        };
        self.0.iter().any(|change| change.table.is_structure() || changes_north(change))
    }

    /// Writes each record's `after` into the home.
    pub fn apply(&self, home: &mut Home) -> serde_json::Result<()> {
        self.0.iter().try_for_each(|change| home.set_record(change.table, &change.id, &change.after))
    }
}
