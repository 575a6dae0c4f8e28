-- From a verdict to a mended page.

-- Where a statement's text has the words that the verdict was about: its start and its end.
ALTER TABLE verdict ADD words integer[];
ALTER TABLE past_verdict ADD words integer[];

-- A rejected statement that a compile no longer found in a source. `successor` is the statement that took its place.
CREATE TABLE closed_fix (
    run bigint NOT NULL,
    source bigint NOT NULL,
    statement bigint NOT NULL REFERENCES statement ON DELETE CASCADE,
    successor bigint REFERENCES statement ON DELETE SET NULL,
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
