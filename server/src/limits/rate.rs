//! Rate limits. Each allows a burst of its whole quota, which is then replenished evenly.

use std::{
    num::NonZeroU32,
    sync::atomic::{AtomicUsize, Ordering},
};

use alcove_protocol::{Result, ToolError};
use alcove_tools::AccessScope;
use governor::{DefaultDirectRateLimiter, DefaultKeyedRateLimiter, Quota, RateLimiter};

use super::ClientKey;

const MAX_CALLS_PER_SECOND: NonZeroU32 = NonZeroU32::new(200).unwrap();
const MAX_NEW_HOMES_PER_MINUTE: NonZeroU32 = NonZeroU32::new(300).unwrap();
const MAX_REGISTRATIONS_PER_MINUTE: NonZeroU32 = NonZeroU32::new(120).unwrap();
/// Idle clients are evicted once in this many checks, since anyone can become a new visitor.
const CHECKS_PER_EVICTION: usize = 4096;

pub struct RateLimiters {
    calls: DefaultKeyedRateLimiter<ClientKey>,
    check_count: AtomicUsize,
    new_visitor_homes: DefaultDirectRateLimiter,
    oauth_registrations: DefaultDirectRateLimiter,
}

impl Default for RateLimiters {
    fn default() -> Self {
        Self {
            calls: RateLimiter::keyed(Quota::per_second(MAX_CALLS_PER_SECOND)),
            check_count: AtomicUsize::new(0),
            new_visitor_homes: RateLimiter::direct(Quota::per_minute(MAX_NEW_HOMES_PER_MINUTE)),
            oauth_registrations: RateLimiter::direct(Quota::per_minute(MAX_REGISTRATIONS_PER_MINUTE)),
        }
    }
}

impl RateLimiters {
    /// Counts one call by the client with `scope`. The operator has no limit.
    pub fn check_call_rate(&self, scope: &AccessScope) -> Result<()> {
        let Some(key) = ClientKey::from_scope(scope) else { return Ok(()) };
        if self.check_count.fetch_add(1, Ordering::Relaxed).is_multiple_of(CHECKS_PER_EVICTION) {
            self.calls.retain_recent();
        }
        self.calls.check_key(&key).map_err(|_| {
            let detail = format!("That is more than {MAX_CALLS_PER_SECOND} calls a second.");
            ToolError::rate_limited(detail, "Wait a second and try again.")
        })
    }

    /// Counts one registration of an OAuth client, which needs no credentials.
    pub fn check_registration_rate(&self) -> Result<()> {
        self.oauth_registrations.check().map_err(|_| {
            let detail = format!("More than {MAX_REGISTRATIONS_PER_MINUTE} apps registered in the last minute.");
            ToolError::rate_limited(detail, "Try again in a minute.")
        })
    }

    /// Counts one new home. All visitors share this limit, since anyone can become a new one.
    pub fn check_new_home_rate(&self) -> Result<()> {
        self.new_visitor_homes.check().map_err(|_| {
            let detail = format!("Visitors are making more than {MAX_NEW_HOMES_PER_MINUTE} homes a minute.");
            ToolError::rate_limited(detail, "Try again in a minute.")
        })
    }
}
