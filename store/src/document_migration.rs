//! Migrates stored homes from document format 1 to 2, in which a kitchen is a run of modules.
//!
//! Each stored version of an item is replaced by a function of that version alone: in the document, in both sides of
//! every diff, and in saved layouts. Versions that were equal stay equal, so undo, redo and proposals still apply.

use std::collections::{BTreeSet, HashMap};

use alcove_geometry::{
    Plan,
    kitchen::{convert_saved_layout, list_conversions},
    walls::validate_home,
};
use alcove_scene::{Diff, FORMAT_VERSION, Home, Id, Item, Kind, LayoutVariant, RecordChange, TableName};
use rusqlite::{Connection, params};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    columns::{read_json, to_json},
    error::Result,
    record_rows::{read_document, serialize_record},
};

struct ItemMigration {
    home: Home,
    plan: Plan,
    /// What each version of an item becomes, by the item's id and the fields that its conversion reads.
    replacements: HashMap<(Id, String), Vec<(Id, Item)>>,
    /// The ids of the appliances that the current home's kitchens absorb or change.
    appliance_ids: BTreeSet<Id>,
}

fn get_version_key(id: &Id, item: &Item) -> (Id, String) {
    (id.clone(), json!([item.kind, item.level, item.at, item.angle, item.size, item.shape]).to_string())
}

impl ItemMigration {
    fn new(home: Home) -> Self {
        let plan = Plan::from_home(&home);
        let (mut replacements, mut appliance_ids) = (HashMap::new(), BTreeSet::new());
        for conversion in list_conversions(&home, &plan) {
            let Some(item) = home.items.get(&conversion.source) else { continue };
            appliance_ids.extend((item.kind != Kind::Kitchen).then(|| conversion.source.clone()));
            replacements.insert(get_version_key(&conversion.source, item), conversion.replacements);
        }
        Self { home, plan, replacements, appliance_ids }
    }

    /// The records that one version of the item `id` becomes. `record` may be null.
    fn migrate_item(&mut self, id: &Id, record: &Value) -> Vec<(Id, Value)> {
        let is_affected = record["kind"] == "kitchen" || self.appliance_ids.contains(id);
        let unchanged = || vec![(id.clone(), record.clone())];
        let Some(item) = is_affected.then(|| Item::deserialize(record).ok()).flatten() else { return unchanged() };
        let key = get_version_key(id, &item);
        if item.kind == Kind::Kitchen && !self.replacements.contains_key(&key) {
            // An earlier version is converted among today's walls and other runs.
            let mut home = self.home.clone();
            home.items.insert(id.clone(), item.clone());
            let conversion =
                list_conversions(&home, &self.plan).into_iter().find(|conversion| conversion.source == *id);
            self.replacements.extend(conversion.map(|conversion| (key.clone(), conversion.replacements)));
        }
        let Some(replacements) = self.replacements.get(&key) else { return unchanged() };
        let to_record = |(id, converted): &(Id, Item)| {
            let Item { kind, at, angle, size, shape, name, .. } = converted.clone();
            let name = if kind == item.kind { item.name.clone() } else { name };
            (id.clone(), json!(Item { kind, at, angle, size, shape, name, ..item.clone() }))
        };
        replacements.iter().map(to_record).collect()
    }

    fn migrate_variant(&self, record: &Value) -> Value {
        let Ok(mut variant) = LayoutVariant::deserialize(record) else { return record.clone() };
        convert_saved_layout(&self.home, &self.plan, &mut variant.items);
        json!(variant)
    }

    fn migrate_diff(&mut self, diff: Diff) -> Diff {
        let mut changes = Vec::new();
        for change in diff.0 {
            let RecordChange { table, id, before, after } = &change;
            match table {
                TableName::Items => {
                    let sides = [before, after].map(|record| self.migrate_item(id, record));
                    for id in sides.iter().flatten().map(|(id, _)| id).collect::<BTreeSet<_>>() {
                        let find_record = |side: &Vec<(Id, Value)>| {
                            side.iter().find(|(other, _)| other == id).map_or(Value::Null, |(_, record)| record.clone())
                        };
                        let [before, after] = sides.each_ref().map(find_record);
                        changes.extend((before != after).then(|| RecordChange {
                            table: *table,
                            id: id.clone(),
                            before,
                            after,
                        }));
                    }
                }
                TableName::Variants => {
                    let [before, after] = [before, after].map(|record| self.migrate_variant(record));
                    changes.push(RecordChange { before, after, ..change });
                }
                _ => changes.push(change),
            }
        }
        Diff(changes)
    }
}

/// Rewrites the diff at `path` in the JSON `column` of each of the home's rows in `table`.
fn migrate_diffs(
    connection: &Connection,
    home_id: &str,
    migration: &mut ItemMigration,
    [table, column, path]: [&str; 3],
) -> Result<()> {
    // Most receipts change no kitchen, and a text search skips them without parsing.
    let sql = format!(
        "SELECT rowid, {column} -> '{path}' FROM {table} WHERE home = ?1 AND json_valid({column})
        AND (instr({column}, '\"kind\":\"kitchen\"') OR EXISTS (SELECT 1 FROM json_each(?2) WHERE instr({column}, json_quote(value))))"
    );
    let mut statement = connection.prepare(&sql)?;
    let rows = statement.query_map(params![home_id, to_json(&migration.appliance_ids)], |row| {
        Ok((row.get::<_, i64>(0)?, read_json(row, 1).ok()))
    })?;
    let mut update = connection
        .prepare(&format!("UPDATE {table} SET {column} = json_set({column}, '{path}', json(?)) WHERE rowid = ?"))?;
    for (row_id, diff) in rows.collect::<Result<Vec<(i64, Option<Diff>)>, _>>()? {
        if let Some(diff) = diff {
            update.execute(params![to_json(&migration.migrate_diff(diff)), row_id])?;
        }
    }
    Ok(())
}

fn migrate_home(connection: &Connection, home_id: &str) -> Result<()> {
    // A damaged home stays as it is, and reports its damage when it is opened.
    let Some(home) =
        read_document(connection, home_id, Default::default()).ok().filter(|home| validate_home(home).is_ok())
    else {
        return Ok(());
    };
    let empty = Home { items: Default::default(), variants: Default::default(), ..home.clone() };
    let records = Diff::from_homes(&empty, &home);
    let mut migration = ItemMigration::new(home);
    connection.execute("DELETE FROM records WHERE home = ? AND tbl IN ('items', 'variants')", [home_id])?;
    for change in migration.migrate_diff(records).0 {
        let (table, id, text) = serialize_record(change.table, &change.id, &change.after);
        connection.execute("INSERT INTO records VALUES (?, ?, ?, ?)", params![home_id, table.as_str(), id, text])?;
    }
    migrate_diffs(connection, home_id, &mut migration, ["receipts", "diff", "$"])?;
    migrate_diffs(connection, home_id, &mut migration, ["proposals", "staged", "$.proposal.diff"])?;
    connection.execute("UPDATE homes SET format = ? WHERE id = ?", params![FORMAT_VERSION, home_id])?;
    Ok(())
}

/// Migrates every home of format 1, in one transaction.
pub(crate) fn migrate_documents(connection: &mut Connection) -> Result<()> {
    let transaction = connection.transaction()?;
    let mut statement = transaction.prepare("SELECT id FROM homes WHERE format = 1")?;
    let home_ids: Vec<String> = statement.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
    drop(statement);
    home_ids.iter().try_for_each(|home_id| migrate_home(&transaction, home_id))?;
    Ok(transaction.commit()?)
}
