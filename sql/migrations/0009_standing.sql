-- Which pages count. riverbank/model/applicability.py says what these columns decide. An older source gets its
-- values with its next compile.

CREATE TYPE standing AS ENUM ('current', 'informal', 'draft', 'archived');

-- A fragment has its own, as one export may hold many articles, and one page a section of proposals. `reason` says what
-- the standing was read from. `translation` is the language of one. `as_of` is the year, month or day that a text speaks
-- of, if that is not the present. `url`, `owner` and `date` are terms, and are NULL where they are the source's.
DO $$
DECLARE
    prefix text;
BEGIN
    FOREACH prefix IN ARRAY '{"", past_}'::text[] LOOP
        EXECUTE format(
            'ALTER TABLE %1$ssource ADD standing standing NOT NULL DEFAULT ''current'', ADD edition bigint, ADD language bigint;
            ALTER TABLE %1$sfragment ADD standing standing NOT NULL DEFAULT ''current'', ADD reason text, ADD edition text,
                ADD is_latest boolean NOT NULL DEFAULT true, ADD translation text, ADD as_of text,
                ADD url bigint, ADD owner bigint, ADD date bigint;
            ALTER TABLE %1$sevidence ADD standing standing NOT NULL DEFAULT ''current'', ADD as_of text;
            ALTER TABLE %1$sstatement_evidence ADD standing standing NOT NULL DEFAULT ''current'', ADD as_of text',
            prefix
        );
    END LOOP;
END $$;
CREATE INDEX ON fragment (edition, is_latest) WHERE edition IS NOT NULL;
CREATE INDEX ON fragment (source) WHERE standing <> 'current' OR as_of IS NOT NULL;

-- What a source refers to, and what it was told of its site and of the pages that include it. Both are JSON. A source
-- with neither has no row.
CREATE TABLE surroundings (
    source bigint PRIMARY KEY REFERENCES source ON DELETE CASCADE,
    refers_to text NOT NULL,
    given text NOT NULL
);

-- Whether a fragment is among those that a question is first put to. See riverbank/read/focus.py.
CREATE FUNCTION is_in_focus(
    own standing, edition text, is_latest boolean, as_of text, wanted text[], is_present boolean, since text, years text[]
) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT own = 'current'
        AND CASE WHEN edition IS NULL THEN is_present WHEN wanted = '{}' THEN is_latest ELSE edition = ANY (wanted) END
        AND (as_of IS NULL OR as_of >= since COLLATE "C" OR left(as_of, 4) = ANY (years))
$$;

-- What a page in force states is deprecated only by a verdict. What an archive states may be so without one.
CREATE FUNCTION is_rejected(claim bigint) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT EXISTS (SELECT FROM verdict WHERE fact = claim AND kind = 'reject' AND undone_at IS NULL)
$$;

CREATE INDEX ON statement_evidence (statement) WHERE standing >= 'draft';
CREATE FUNCTION only_in_drafts() RETURNS TABLE (id bigint) LANGUAGE sql STABLE AS $$
    SELECT DISTINCT s.id FROM statement_evidence e JOIN statement s ON s.id = e.statement
    WHERE e.standing = 'draft' AND s.status <> 'deprecated'
        AND NOT EXISTS (SELECT FROM statement_evidence WHERE statement = s.id AND standing < 'draft')
$$;

-- A statement is challenged in a section that is in force, if it has one.
CREATE OR REPLACE FUNCTION section_of(bigint) RETURNS TABLE (fragment bigint, digest bigint) LANGUAGE sql STABLE AS $$
    SELECT f.id, hashtextextended(f.text, 0) FROM statement_evidence e JOIN fragment f ON f.id = e.fragment
    WHERE e.statement = $1 ORDER BY e.standing, NOT f.is_latest, f.translation IS NOT NULL, e.as_of IS NOT NULL, 2, 1 LIMIT 1
$$;

-- The acronyms that each source defines.
CREATE TABLE acronym (
    source bigint NOT NULL REFERENCES source ON DELETE CASCADE,
    short text NOT NULL,
    long text NOT NULL,
    PRIMARY KEY (source, short, long)
);

-- Numbers are read in more notations, so every statement is indexed again: see riverbank/compiler/upgrade.py.
INSERT INTO setting SELECT 'reindex', '' WHERE EXISTS (SELECT FROM indexed_statement) ON CONFLICT DO NOTHING;
