-- What follows a source or a statement through renames and edits: its profile, its boundaries and its verdicts.

-- Whether the source's profile was given in place of a riverbank.yaml, which then does not take over again. Of an
-- older source, that is assumed wherever its profile can only have been given.
ALTER TABLE source ADD overrides_file boolean NOT NULL DEFAULT false;
ALTER TABLE past_source ADD overrides_file boolean NOT NULL DEFAULT false;
UPDATE source s SET overrides_file = true FROM profile p
WHERE p.digest = s.profile AND p.origin ->> 'path' !~ '(^|/)(riverbank|profiles/general)\.yaml$';

-- The encoding that was given for the source in place of its profile's.
ALTER TABLE source ADD encoding text;
ALTER TABLE past_source ADD encoding text;

-- Hashes of a text's sentences, by which an edited copy of it is recognised. The upgrade fills it from the stored texts.
CREATE TABLE fingerprint (text_digest text PRIMARY KEY, hashes bytea NOT NULL);
INSERT INTO setting SELECT 'fingerprint', '' WHERE EXISTS (SELECT FROM source);

-- A source that a `source` boundary covers, or once covered. The row outlives the source, and goes only when the
-- boundary is lifted. `text_digest` is of the source's last text.
CREATE TABLE guard (
    source bigint NOT NULL,
    boundary text NOT NULL,
    text_digest text NOT NULL,
    PRIMARY KEY (source, boundary)
);

-- The pattern of a folder that a boundary covered whole under its earlier name.
CREATE TABLE followed_folder (boundary text NOT NULL, pattern text NOT NULL, PRIMARY KEY (boundary, pattern));

-- The boundaries of a profile stay in force when its last source goes, until they are listed here. In an older store
-- they ended with that source.
CREATE TABLE lifted_boundary (
    profile text NOT NULL REFERENCES profile ON DELETE CASCADE,
    boundary text NOT NULL,
    PRIMARY KEY (profile, boundary)
);
INSERT INTO lifted_boundary
SELECT DISTINCT digest, declared ->> 'id' FROM profile p, jsonb_array_elements(body -> 'boundaries') declared
WHERE NOT EXISTS (SELECT FROM source WHERE profile = p.digest);

-- A claim that no source states any more is guarded by the sources that did.
CREATE INDEX ON testimony (fact);

-- A statement that an edit made of an `earlier` one with a verdict, where the edit may have changed the meaning.
CREATE TABLE rewording (statement bigint NOT NULL, earlier bigint NOT NULL, PRIMARY KEY (statement, earlier));

-- A row of `forgotten` whose text_digest is '' stands for a folder, and for every file in it. One whose
-- text_digest is 'allowed' is an exception to the others.
