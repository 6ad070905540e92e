use std::{borrow::Cow, cmp::Ordering, collections::BTreeMap, fmt, marker::PhantomData, sync::Arc};

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::Id;

/// Records in the order of their ids. Clones share both vectors until one is written, so cloning a table and comparing
/// it with an unchanged clone take constant time.
///
/// Two sorted vectors, unlike a `BTreeMap`, share their search code across record types, which keeps the page small.
#[derive(Clone, Debug, PartialEq)]
pub struct RecordTable<T> {
    ids: Arc<Vec<Id>>,
    records: Arc<Vec<Arc<T>>>,
}

/// Far above any home's limits. Inserting unsorted ids takes quadratic time, so a larger file is refused as it is read.
const MAX_TABLE_RECORDS: usize = 20_000;

/// The index of `id` in the sorted `ids`, or else the index at which to insert it.
fn search_ids(ids: &[Id], id: &str) -> Result<usize, usize> {
    ids.binary_search_by(|other| other.compare_to(id))
}

impl<T> Default for RecordTable<T> {
    fn default() -> Self {
        Self { ids: Arc::default(), records: Arc::default() }
    }
}

impl<T> RecordTable<T> {
    pub fn get(&self, id: &str) -> Option<&T> {
        Some(&self.records[search_ids(&self.ids, id).ok()?])
    }

    pub fn contains(&self, id: &str) -> bool {
        search_ids(&self.ids, id).is_ok()
    }

    pub fn insert(&mut self, id: Id, record: T) {
        match search_ids(&self.ids, &id) {
            Ok(index) => Arc::make_mut(&mut self.records)[index] = Arc::new(record),
            Err(index) => {
                Arc::make_mut(&mut self.ids).insert(index, id);
                Arc::make_mut(&mut self.records).insert(index, Arc::new(record));
            }
        }
    }

    pub fn retain(&mut self, mut predicate: impl FnMut(&Id, &T) -> bool) {
        let mut kept_count = 0;
        for index in 0..self.len() {
            if predicate(&self.ids[index], &self.records[index]) {
                if kept_count < index {
                    Arc::make_mut(&mut self.ids).swap(kept_count, index);
                    Arc::make_mut(&mut self.records).swap(kept_count, index);
                }
                kept_count += 1;
            }
        }
        if kept_count < self.len() {
            Arc::make_mut(&mut self.ids).truncate(kept_count);
            Arc::make_mut(&mut self.records).truncate(kept_count);
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&Id, &T)> + Clone {
        self.ids.iter().zip(self.records.iter()).map(|(id, record)| (id, &**record))
    }

    pub fn iter_ids(&self) -> impl DoubleEndedIterator<Item = &Id> + Clone {
        self.ids.iter()
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = &T> + Clone {
        self.records.iter().map(|record| &**record)
    }

    pub fn len(&self) -> usize {
        self.ids.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }
}

impl<T: Clone> RecordTable<T> {
    pub fn get_mut(&mut self, id: &str) -> Option<&mut T> {
        let index = search_ids(&self.ids, id).ok()?;
        Some(Arc::make_mut(&mut Arc::make_mut(&mut self.records)[index]))
    }

    pub fn remove(&mut self, id: &str) -> Option<T> {
        let index = search_ids(&self.ids, id).ok()?;
        Arc::make_mut(&mut self.ids).remove(index);
        Some(Arc::unwrap_or_clone(Arc::make_mut(&mut self.records).remove(index)))
    }
}

impl<T: PartialEq> RecordTable<T> {
    /// The ids of the records that `after` changes or removes, followed by those that it adds.
    pub fn list_changed_ids<'a>(&'a self, after: &'a Self) -> Vec<&'a Id> {
        if Arc::ptr_eq(&self.records, &after.records) {
            return Vec::new();
        }
        let is_same = |old: usize, new: usize| {
            Arc::ptr_eq(&self.records[old], &after.records[new]) || self.records[old] == after.records[new]
        };
        list_changed_ids(&self.ids, &after.ids, &is_same)
    }
}

/// Merges two sorted lists of ids. `is_same` compares the records at an index of each.
fn list_changed_ids<'a>(before: &'a [Id], after: &'a [Id], is_same: &dyn Fn(usize, usize) -> bool) -> Vec<&'a Id> {
    if std::ptr::eq(before, after) {
        return (0..before.len()).filter(|index| !is_same(*index, *index)).map(|index| &before[index]).collect();
    }
    let (mut changed, mut added, mut new) = (Vec::new(), Vec::new(), 0);
    for (old, id) in before.iter().enumerate() {
        let order = loop {
            // Clones of an id share their text, so most comparisons end at the pointer.
            let compare =
                |other: &Id| if std::ptr::eq(other.as_str(), id.as_str()) { Ordering::Equal } else { other.cmp(id) };
            match after.get(new).map_or(Ordering::Greater, compare) {
                Ordering::Less => added.push(&after[new]),
                order => break order,
            }
            new += 1;
        };
        if order.is_gt() || !is_same(old, new) {
            changed.push(id);
        }
        new += usize::from(order.is_eq());
    }
    changed.extend(added);
    changed.extend(&after[new..]);
    changed
}

impl<T> FromIterator<(Id, T)> for RecordTable<T> {
    fn from_iter<I: IntoIterator<Item = (Id, T)>>(records: I) -> Self {
        let mut table = Self::default();
        records.into_iter().for_each(|(id, record)| table.insert(id, record));
        table
    }
}

impl<T: Serialize> Serialize for RecordTable<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

struct TableVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> de::Visitor<'de> for TableVisitor<T> {
    type Value = RecordTable<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a map")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
        let mut table = RecordTable::default();
        while let Some((id, record)) = entries.next_entry()? {
            if table.len() == MAX_TABLE_RECORDS {
                return Err(de::Error::invalid_length(MAX_TABLE_RECORDS + 1, &"at most 20,000 records in a table"));
            }
            table.insert(id, record);
        }
        Ok(table)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for RecordTable<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(TableVisitor(PhantomData))
    }
}

impl<T: JsonSchema> JsonSchema for RecordTable<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        BTreeMap::<Id, T>::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        BTreeMap::<Id, T>::json_schema(generator)
    }
}
