//! Operations on invited people and sessions.

use alcove_protocol::{Result, ToolError};
use alcove_tools::{
    CancellationToken, get_unix_time_ms,
    store::{Account, Person, SignInSession},
};
use serde::{Deserialize, Serialize};

use super::{AdminContext, AdminOperation};

/// Length of the prefix by which the command line shows and names a session.
const SHORT_SESSION_ID_LENGTH: usize = 12;

/// Outputs the token of a sign-in link.
#[derive(Serialize, Deserialize)]
pub struct CreateOperatorLink;

impl AdminOperation for CreateOperatorLink {
    type Output = String;

    fn execute(self, context: &AdminContext, _: &CancellationToken) -> Result<String> {
        Ok(context.engine.store().create_sign_in_link(&Account::Operator, get_unix_time_ms())?)
    }
}

/// Adds the person if `name` is new, and outputs the token of a sign-in link.
#[derive(Serialize, Deserialize)]
pub struct InvitePerson {
    pub name: String,
    /// False leaves an existing permission as it is.
    pub allow_model: bool,
}

impl AdminOperation for InvitePerson {
    type Output = String;

    fn execute(self, context: &AdminContext, _: &CancellationToken) -> Result<String> {
        let store = context.engine.store();
        let person = store.get_or_add_person(&self.name)?;
        if self.allow_model {
            store.set_model_permission(&person, true)?;
        }
        Ok(store.create_sign_in_link(&Account::Invited(person), get_unix_time_ms())?)
    }
}

#[derive(Serialize, Deserialize)]
pub struct ListPeople;

impl AdminOperation for ListPeople {
    type Output = Vec<Person>;

    fn execute(self, context: &AdminContext, _: &CancellationToken) -> Result<Vec<Person>> {
        Ok(context.engine.store().list_people()?)
    }
}

#[derive(Serialize, Deserialize)]
pub struct SetModelPermission {
    pub name: String,
    pub is_allowed: bool,
}

impl AdminOperation for SetModelPermission {
    type Output = ();

    fn execute(self, context: &AdminContext, _: &CancellationToken) -> Result<()> {
        let store = context.engine.store();
        Ok(store.set_model_permission(&store.get_person(&self.name)?, self.is_allowed)?)
    }
}

#[derive(Serialize, Deserialize)]
pub struct RemovePerson {
    pub name: String,
}

impl AdminOperation for RemovePerson {
    type Output = ();
    const REVOKES_ACCESS: bool = true;

    fn execute(self, context: &AdminContext, _: &CancellationToken) -> Result<()> {
        let store = context.engine.store();
        Ok(store.remove_person(&store.get_person(&self.name)?)?)
    }
}

#[derive(Serialize, Deserialize)]
pub struct ListSessions;

impl AdminOperation for ListSessions {
    type Output = Vec<SignInSession>;

    fn execute(self, context: &AdminContext, _: &CancellationToken) -> Result<Vec<SignInSession>> {
        Ok(context.engine.store().list_sessions(get_unix_time_ms())?)
    }
}

#[derive(Serialize, Deserialize)]
pub struct EndSession {
    pub short_id: String,
}

impl AdminOperation for EndSession {
    type Output = ();
    const REVOKES_ACCESS: bool = true;

    fn execute(self, context: &AdminContext, _: &CancellationToken) -> Result<()> {
        let (store, requested_id) = (context.engine.store(), self.short_id.trim());
        let sessions = store.list_sessions(get_unix_time_ms())?;
        let session = sessions.iter().find(|session| get_short_id(session) == requested_id).ok_or_else(|| {
            ToolError::not_found("session", requested_id, sessions.iter().map(|session| (get_short_id(session), "")))
        })?;
        Ok(store.end_session(&session.id)?)
    }
}

pub fn get_short_id(session: &SignInSession) -> &str {
    session.id.get(..SHORT_SESSION_ID_LENGTH).unwrap_or(&session.id)
}

/// Also cancels unused sign-in links. Outputs the number of sessions ended.
#[derive(Serialize, Deserialize)]
pub struct EndAllSessions;

impl AdminOperation for EndAllSessions {
    type Output = usize;
    const REVOKES_ACCESS: bool = true;

    fn execute(self, context: &AdminContext, _: &CancellationToken) -> Result<usize> {
        Ok(context.engine.store().end_all_sessions(get_unix_time_ms())?)
    }
}
