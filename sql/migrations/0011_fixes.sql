-- From a verdict to a mended page.

-- Where a statement's text has the words that the verdict was about: its start and its end.
ALTER TABLE verdict ADD words integer[];
ALTER TABLE past_verdict ADD words integer[];

-- A rejected statement that a compile no longer found in a source. `successor` is the statement that took its place.
-- `edition` is the source's, if that was an earlier one.
CREATE TABLE closed_fix (
    run bigint NOT NULL,
    source bigint NOT NULL,
    statement bigint NOT NULL REFERENCES statement ON DELETE CASCADE,
    successor bigint REFERENCES statement ON DELETE SET NULL,
    edition text,
    opened_at timestamptz NOT NULL,
    closed_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (run, source, statement)
);
CREATE INDEX ON closed_fix (statement);
CREATE INDEX ON closed_fix (successor);

-- `code_owners` are those whom a CODEOWNERS file names for the source. They are its `owner` if `has_code_owner`, which is
-- so where neither the page nor its profile names one.
ALTER TABLE source ADD code_owners text, ADD has_code_owner boolean NOT NULL DEFAULT false;
ALTER TABLE past_source ADD code_owners text, ADD has_code_owner boolean NOT NULL DEFAULT false;

-- How often a question was asked in these words. `occasion` is the time of a log's line, or a digest of a list's name.
CREATE TABLE asking (
    wording text NOT NULL,
    occasion text NOT NULL,
    times bigint NOT NULL CHECK (times > 0)
);
CREATE UNIQUE INDEX ON asking (md5(wording), occasion);

-- The wordings that ask the same, as one CoverageMap node. `source`, `line` and `owner` are the nearest page's.
-- Settling empties `level` and the columns after it, so a level that is there is true of the store as it is.
CREATE TABLE asked_question (
    id bigint PRIMARY KEY,
    question bigint NOT NULL UNIQUE,
    times bigint NOT NULL,
    level text CHECK (level IN ('covered', 'partial', 'uncovered')),
    judge text,
    judged_at timestamptz,
    source bigint,
    line integer,
    owner text
);
CREATE INDEX ON asked_question (id) WHERE level IS NOT NULL;

-- One row, which counts the settlings. It shows whether the store changed while questions were being judged.
CREATE TABLE revision (number bigint NOT NULL);
INSERT INTO revision VALUES (0);

-- A file that a compile found under another path. `former` is the source that it was.
CREATE TABLE moved_source (
    run bigint NOT NULL,
    former bigint NOT NULL,
    source bigint NOT NULL,
    PRIMARY KEY (run, former, source)
);
