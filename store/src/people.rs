//! People invited by the operator.

use alcove_protocol::truncate_with_ellipsis;
use rusqlite::{Row, params};
use serde::{Deserialize, Serialize};

use crate::{
    database::Store,
    error::{Result, StoreError},
    system::generate_random_hex,
};

const ID_PREFIX: &str = "person-";
const MAX_NAME_CHARS: usize = 80;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Person {
    /// The owner of their homes. Its prefix distinguishes it from a visitor's, which is the hash of a cookie.
    pub id: String,
    pub name: String,
    pub may_use_model: bool,
}

impl Person {
    /// Whether a home's `owner` is an invited person and not a visitor.
    pub fn is_person_id(owner: &str) -> bool {
        owner.starts_with(ID_PREFIX)
    }

    /// Reads the first three columns, which are those of `people`.
    pub(crate) fn from_row(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self { id: row.get(0)?, name: row.get(1)?, may_use_model: row.get(2)? })
    }

    fn has_name(&self, name: &str) -> bool {
        self.name.to_lowercase() == name.trim().to_lowercase()
    }
}

impl Store {
    pub fn list_people(&self) -> Result<Vec<Person>> {
        let reader = self.readers.acquire();
        let mut statement = reader.prepare("SELECT * FROM people ORDER BY name")?;
        Ok(statement.query_map([], Person::from_row)?.collect::<Result<_, _>>()?)
    }

    /// Looks a person up by `name`, ignoring case and surrounding whitespace.
    pub fn get_person(&self, name: &str) -> Result<Person> {
        let people = self.list_people()?;
        let person = people.iter().find(|person| person.has_name(name));
        person.cloned().ok_or_else(|| StoreError::PersonNotFound {
            requested: name.into(),
            known_names: people.iter().map(|person| person.name.clone()).collect(),
        })
    }

    /// Returns the person called `name`, who is added if there is none.
    pub fn get_or_add_person(&self, name: &str) -> Result<Person> {
        let name = name.trim();
        if !(1..=MAX_NAME_CHARS).contains(&name.chars().count()) || name.contains(char::is_control) {
            let received = truncate_with_ellipsis(name, MAX_NAME_CHARS);
            return Err(StoreError::InvalidPersonName { received, max_chars: MAX_NAME_CHARS });
        }
        let writer = self.writer.lock();
        if let Some(person) = self.list_people()?.into_iter().find(|person| person.has_name(name)) {
            return Ok(person);
        }
        let person =
            Person { id: format!("{ID_PREFIX}{}", generate_random_hex(16)?), name: name.into(), may_use_model: false };
        writer.execute("INSERT INTO people VALUES (?, ?, 0)", [&person.id, name])?;
        Ok(person)
    }

    pub fn set_model_permission(&self, person: &Person, may_use_model: bool) -> Result<()> {
        let sql = "UPDATE people SET may_use_model = ? WHERE id = ?";
        self.writer.lock().execute(sql, params![may_use_model, person.id])?;
        Ok(())
    }

    /// Removes `person`, their sessions, and the links and tokens of their homes. The operator can still open the homes.
    pub fn remove_person(&self, person: &Person) -> Result<()> {
        let mut writer = self.writer.lock();
        let connection = writer.transaction()?;
        connection.execute("DELETE FROM grants WHERE home IN (SELECT id FROM homes WHERE owner = ?)", [&person.id])?;
        connection.execute("DELETE FROM people WHERE id = ?", [&person.id])?;
        Ok(connection.commit()?)
    }
}
