CREATE TABLE homes (
    id TEXT PRIMARY KEY,
    owner TEXT,
    name TEXT NOT NULL,
    format INTEGER NOT NULL,
    revision INTEGER NOT NULL DEFAULT 0,
    issued TEXT NOT NULL,
    preview TEXT,
    rooms INTEGER NOT NULL,
    items INTEGER NOT NULL,
    changed INTEGER NOT NULL,
    used INTEGER NOT NULL,
    deleted INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX homes_by_owner ON homes (owner);

-- The document, a row for each record, so that an edit writes only what it changed.
CREATE TABLE records (
    home TEXT NOT NULL REFERENCES homes ON DELETE CASCADE,
    tbl TEXT NOT NULL,
    id TEXT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (home, tbl, id)
) WITHOUT ROWID;

-- An edit and its undos and redos form a chain, identified by `root`. Only its last receipt can be reversed.
CREATE TABLE receipts (
    home TEXT NOT NULL REFERENCES homes ON DELETE CASCADE,
    id INTEGER NOT NULL,
    root INTEGER NOT NULL,
    forward INTEGER NOT NULL,
    reversed INTEGER NOT NULL DEFAULT 0,
    undone INTEGER NOT NULL DEFAULT 0,
    original INTEGER NOT NULL,
    actor TEXT NOT NULL,
    call_id TEXT,
    receipt TEXT NOT NULL,
    input TEXT NOT NULL,
    result TEXT NOT NULL,
    diff TEXT NOT NULL,
    UNIQUE (home, id)
);
CREATE INDEX receipts_by_root ON receipts (home, root, id);
CREATE INDEX receipts_at_tips ON receipts (home, forward, id, actor) WHERE NOT reversed;
CREATE INDEX receipts_by_call ON receipts (home, call_id) WHERE call_id IS NOT NULL;

CREATE TABLE proposals (
    home TEXT NOT NULL REFERENCES homes ON DELETE CASCADE,
    id TEXT NOT NULL,
    expires INTEGER NOT NULL,
    verdict TEXT,
    staged TEXT NOT NULL,
    UNIQUE (home, id)
);

-- Links and agents' tokens. Only a token's hash is kept.
CREATE TABLE grants (
    hash TEXT PRIMARY KEY,
    home TEXT NOT NULL REFERENCES homes ON DELETE CASCADE,
    role TEXT NOT NULL,
    name TEXT NOT NULL,
    created INTEGER NOT NULL
);
CREATE INDEX grants_by_home ON grants (home);

CREATE TABLE files (
    hash TEXT PRIMARY KEY,
    media_type TEXT NOT NULL,
    bytes BLOB NOT NULL
);

-- Synced catalogues, store connections and Shopify carts.
CREATE TABLE shop (
    key TEXT PRIMARY KEY,
    value BLOB NOT NULL
);
