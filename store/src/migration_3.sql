-- The gallery. `details` is JSON, and precedes the pictures so that a listing reads none of them. The pictures are JPEG
-- files, and `cube_faces` is empty unless the photograph is a panorama.
CREATE TABLE photos (
    home TEXT NOT NULL REFERENCES homes ON DELETE CASCADE,
    id TEXT NOT NULL,
    created INTEGER NOT NULL,
    details TEXT NOT NULL,
    thumbnail BLOB NOT NULL,
    picture BLOB NOT NULL,
    cube_faces BLOB NOT NULL,
    UNIQUE (home, id)
);

-- Rendering done for each caller, in default photographs. `day` counts UTC days since 1970.
CREATE TABLE photo_usage (
    day INTEGER NOT NULL,
    caller TEXT NOT NULL,
    cost REAL NOT NULL,
    PRIMARY KEY (day, caller)
) WITHOUT ROWID;
