-- The names that people chose. `account` is a person's id, a visitor's id, or `operator`.
CREATE TABLE display_names (
    account TEXT PRIMARY KEY,
    name TEXT NOT NULL
) WITHOUT ROWID;

-- Each visitor's recovery link, by token hash. A visitor cookie that holds the token stands for `visitor`.
CREATE TABLE recovery_links (
    visitor TEXT PRIMARY KEY,
    hash TEXT NOT NULL UNIQUE
);

-- Registered OAuth clients. `record` is JSON, with a client secret only as its hash.
CREATE TABLE oauth_clients (
    id TEXT PRIMARY KEY,
    record TEXT NOT NULL
);

-- OAuth access and refresh tokens, by hash. Revoking a grant deletes its tokens. A null `expires` is never.
CREATE TABLE oauth_tokens (
    hash TEXT PRIMARY KEY,
    grant_id TEXT NOT NULL REFERENCES grants ON DELETE CASCADE,
    client TEXT NOT NULL,
    family TEXT,
    is_refresh INTEGER NOT NULL,
    audience TEXT NOT NULL,
    expires INTEGER,
    record TEXT NOT NULL
);
CREATE INDEX oauth_tokens_by_grant ON oauth_tokens (grant_id);
CREATE INDEX oauth_tokens_by_client ON oauth_tokens (client);
