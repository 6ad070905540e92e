//! The authorization server's storage. Clients and tokens are in the database. Authorization codes last a minute, and
//! stay in memory.

use std::{
    sync::Arc,
    time::{SystemTime, UNIX_EPOCH},
};

use alcove_tools::{
    get_unix_time_ms,
    store::{OAuthToken, OAuthTokenKind, Store, StoreError},
};
use oauth_as::{
    Client, ClientId, IssuedToken, MemoryStorage, RefreshTokenRecord, RevocationWindow, Storage, StorageError,
    WriteOutcome,
};
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::state::SharedState;

type StorageResult<T> = Result<T, StorageError>;

pub struct OAuthStorage {
    state: SharedState,
    /// The audience of every token.
    resource: String,
    memory: MemoryStorage,
}

impl OAuthStorage {
    pub fn new(state: SharedState, resource: String) -> Self {
        Self { state, resource, memory: MemoryStorage::new() }
    }

    async fn run_query<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Store) -> Result<T, StoreError> + Send + 'static,
    ) -> StorageResult<T> {
        let result = self.state.run_job(move |engine| Ok(query(engine.store())?)).await;
        result.map_err(|error| StorageError::new(error.detail))
    }

    async fn load_record<T: DeserializeOwned>(
        &self,
        key: &str,
        query: fn(&Store, &str) -> Result<Option<String>, StoreError>,
    ) -> StorageResult<Option<T>> {
        let key = key.to_owned();
        let record = self.run_query(move |store| query(store, &key)).await?;
        record.map(|json| serde_json::from_str(&json)).transpose().map_err(|error| StorageError::new(error.to_string()))
    }

    async fn save_token(&self, token: OAuthToken) -> StorageResult<WriteOutcome> {
        let is_saved = self.run_query(move |store| store.put_oauth_token(&token, get_unix_time_ms())).await?;
        Ok(if is_saved { WriteOutcome::Applied } else { WriteOutcome::RefusedRevoked })
    }
}

fn to_unix_time_ms(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |elapsed| elapsed.as_millis() as u64)
}

fn restore_refresh_secret(mut record: RefreshTokenRecord, secret: &str) -> RefreshTokenRecord {
    record.refresh_token = secret.into();
    record
}

/// A token's `subject` is the id of its grant. Its secret is removed from the stored record, and put back on reading.
impl Storage for OAuthStorage {
    async fn get_client(&self, client_id: &ClientId) -> StorageResult<Option<Arc<Client>>> {
        Ok(self.load_record::<Client>(client_id.as_str(), Store::find_oauth_client).await?.map(Arc::new))
    }

    async fn put_client(&self, client: Client) -> StorageResult<()> {
        self.run_query(move |store| store.put_oauth_client(client.client_id.as_str(), &json!(client).to_string())).await
    }

    async fn put_token(&self, mut token: IssuedToken) -> StorageResult<WriteOutcome> {
        let secret = std::mem::take(&mut token.access_token);
        let stored = OAuthToken {
            secret,
            kind: OAuthTokenKind::Access,
            record: json!(token).to_string(),
            grant_id: token.subject.unwrap_or_default(),
            client_id: token.client_id.as_str().into(),
            family: token.family_id,
            audience: token.resource.into_iter().next().unwrap_or_else(|| self.resource.clone()),
            expires_ms: Some(to_unix_time_ms(token.expires_at)),
        };
        self.save_token(stored).await
    }

    async fn get_token(&self, secret: &str) -> StorageResult<Option<Arc<IssuedToken>>> {
        let token = self.load_record(secret, |store, secret| store.find_oauth_token(secret, OAuthTokenKind::Access));
        Ok(token.await?.map(|mut token: IssuedToken| {
            token.access_token = secret.into();
            Arc::new(token)
        }))
    }

    async fn delete_token(&self, secret: &str) -> StorageResult<()> {
        let secret = secret.to_owned();
        self.run_query(move |store| store.take_oauth_token(&secret, OAuthTokenKind::Access)).await.map(drop)
    }

    async fn put_refresh_token(&self, mut token: RefreshTokenRecord) -> StorageResult<WriteOutcome> {
        let secret = std::mem::take(&mut token.refresh_token);
        let stored = OAuthToken {
            secret,
            kind: OAuthTokenKind::Refresh,
            record: json!(token).to_string(),
            grant_id: token.subject.unwrap_or_default(),
            client_id: token.client_id.as_str().into(),
            family: Some(token.family_id),
            audience: self.resource.clone(),
            expires_ms: token.expires_at.map(to_unix_time_ms),
        };
        self.save_token(stored).await
    }

    async fn get_refresh_token(&self, secret: &str) -> StorageResult<Option<Arc<RefreshTokenRecord>>> {
        let token = self.load_record(secret, |store, secret| store.find_oauth_token(secret, OAuthTokenKind::Refresh));
        Ok(token.await?.map(|token| Arc::new(restore_refresh_secret(token, secret))))
    }

    async fn take_refresh_token(&self, secret: &str) -> StorageResult<Option<RefreshTokenRecord>> {
        let token = self.load_record(secret, |store, secret| store.take_oauth_token(secret, OAuthTokenKind::Refresh));
        Ok(token.await?.map(|token| restore_refresh_secret(token, secret)))
    }

    /// Deletes the family's grant. That also refuses a token that is being issued, so `RevocationWindow` is not needed.
    async fn revoke_token_family(&self, family_id: &str, _: RevocationWindow) -> StorageResult<u64> {
        let family_id = family_id.to_owned();
        Ok(self.run_query(move |store| store.revoke_oauth_family(&family_id)).await? as u64)
    }

    // No route reaches the client management and device methods.
    oauth_as::delegate_storage! {
        to memory;
        put_authorization_code, compare_and_swap_authorization_code, take_authorization_code, sweep_expired,
        compare_and_swap_client, delete_client,
        put_device_grant, get_device_grant, find_device_grant_by_user_code, take_device_grant,
        compare_and_swap_device_grant,
    }
}
