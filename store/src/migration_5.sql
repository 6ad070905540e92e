-- A large value of `shop` is written in parts, each in its own transaction. Its row then has an empty `value`, and the
-- `chunk_set` of its parts.
ALTER TABLE shop ADD COLUMN chunk_set TEXT;
CREATE INDEX shop_by_chunk_set ON shop (chunk_set) WHERE chunk_set IS NOT NULL;
CREATE TABLE shop_chunks (
    chunk_set TEXT NOT NULL,
    position INTEGER NOT NULL,
    bytes BLOB NOT NULL,
    PRIMARY KEY (chunk_set, position)
);
