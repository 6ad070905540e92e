-- People invited by the operator. `id` is the `owner` of their homes.
CREATE TABLE people (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    may_use_model INTEGER NOT NULL
);

-- Unused one-time links and signed-in browsers, by token hash. A null `person` is the operator.
CREATE TABLE sign_in_links (
    hash TEXT PRIMARY KEY,
    person TEXT REFERENCES people ON DELETE CASCADE,
    expires INTEGER NOT NULL
);
CREATE TABLE sessions (
    hash TEXT PRIMARY KEY,
    person TEXT REFERENCES people ON DELETE CASCADE,
    user_agent TEXT NOT NULL,
    created INTEGER NOT NULL,
    expires INTEGER NOT NULL
);

-- Requests to the model. `day` counts UTC days since 1970.
CREATE TABLE model_usage (
    day INTEGER NOT NULL,
    caller TEXT NOT NULL,
    request_count INTEGER NOT NULL,
    PRIMARY KEY (day, caller)
) WITHOUT ROWID;

-- Bytes charged to a visitor's quota. Null for the homes of the operator and of invited people.
ALTER TABLE homes ADD COLUMN charged_bytes INTEGER;

-- The files included in `charged_bytes`, so that each is charged to a home once.
CREATE TABLE charged_files (
    home TEXT NOT NULL REFERENCES homes ON DELETE CASCADE,
    hash TEXT NOT NULL,
    PRIMARY KEY (home, hash)
) WITHOUT ROWID;

-- One row with the sum of `charged_bytes`, so that a commit does not scan every home.
CREATE TABLE visitor_storage (total_bytes INTEGER NOT NULL);
INSERT INTO visitor_storage VALUES (0);
CREATE TRIGGER update_visitor_storage AFTER UPDATE OF charged_bytes ON homes BEGIN
    UPDATE visitor_storage
    SET total_bytes = total_bytes + coalesce(new.charged_bytes, 0) - coalesce(old.charged_bytes, 0);
END;
CREATE TRIGGER release_visitor_storage AFTER DELETE ON homes BEGIN
    UPDATE visitor_storage SET total_bytes = total_bytes - coalesce(old.charged_bytes, 0);
END;

-- In layout 1 every owner is a visitor.
INSERT INTO charged_files
SELECT DISTINCT home, atom
FROM (SELECT home, record AS text FROM records UNION ALL SELECT home, diff FROM receipts) AS texts,
    json_tree(iif(json_valid(texts.text), texts.text, 'null'))
WHERE home IN (SELECT id FROM homes WHERE owner IS NOT NULL)
    AND (instr(text, '"file":') OR instr(text, '"model":'))
    AND atom IN (SELECT hash FROM files);
UPDATE homes SET charged_bytes =
    (SELECT total(octet_length(record)) FROM records WHERE home = homes.id)
    + (SELECT total(octet_length(receipt) + octet_length(input) + octet_length(result) + octet_length(diff))
        FROM receipts WHERE home = homes.id)
    + (SELECT total(octet_length(staged)) FROM proposals WHERE home = homes.id)
    + (SELECT total(length(bytes)) FROM charged_files JOIN files USING (hash) WHERE home = homes.id)
WHERE owner IS NOT NULL;
