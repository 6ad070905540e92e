//! The name under which others see a client, and the actions that its page offers.

use alcove_protocol::{
    Result,
    messages::{ClientProfile, Participant},
};
use alcove_tools::{TabUser, store::hash_secret};

use super::{authentication::ClientIdentity, authorization::AuthorizedHome};
use crate::state::AppState;

const PERSON_ID_LENGTH: usize = 16;
const DEFAULT_OWNER_NAME: &str = "The owner";
const DEFAULT_GUEST_NAME: &str = "A guest";

impl AuthorizedHome {
    /// The key of the client's display name. Clients with a link and no visitor cookie share one for each home.
    pub fn get_account_id(&self) -> String {
        match self.client.get_identity() {
            ClientIdentity::Operator => "operator".into(),
            ClientIdentity::Invited(person) => person.id,
            ClientIdentity::Visitor(id) => id,
            ClientIdentity::Anonymous => format!("anonymous {}", self.home.id),
        }
    }

    /// Their name is the one that they chose, or else the one in their invitation, or else the one on their link.
    pub fn load_participant(&self, state: &AppState) -> Result<Option<Participant>> {
        if !state.config.is_hosted() {
            return Ok(None);
        }
        let (store, account_id) = (state.engine.store(), self.get_account_id());
        let name = match (store.find_display_name(&account_id)?, self.client.get_identity()) {
            (Some(name), _) => name,
            (None, ClientIdentity::Invited(person)) => person.name,
            (None, _) if self.is_owner() => DEFAULT_OWNER_NAME.into(),
            (None, _) => {
                let link_name = self.client.find_link(store, &self.home.id)?.map(|link| link.name);
                link_name.filter(|name| !name.is_empty()).unwrap_or_else(|| DEFAULT_GUEST_NAME.into())
            }
        };
        Ok(Some(Participant { id: hash_secret(&format!("participant {account_id}"))[..PERSON_ID_LENGTH].into(), name }))
    }

    pub fn load_tab_user(&self, state: &AppState) -> Result<TabUser> {
        Ok(TabUser {
            person: self.load_participant(state)?,
            is_guest_editor: !self.is_owner() && self.scope.can_edit(),
        })
    }

    pub fn load_profile(&self, state: &AppState, user: &TabUser) -> Result<ClientProfile> {
        let is_visitor = matches!(self.client.get_identity(), ClientIdentity::Visitor(_));
        Ok(ClientProfile {
            person_id: user.get_person_id().map(String::from),
            is_operator: self.client.is_operator(),
            is_owner: self.is_owner(),
            can_create_homes: self.client.get_owner_scope().is_some_and(|scope| state.can_create_homes(&scope)),
            is_visitor,
            has_recovery_link: is_visitor && state.engine.store().has_recovery_link(&self.get_account_id())?,
        })
    }
}
