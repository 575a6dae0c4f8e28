-- Who may read what. sql/reader_views.sql shows each table as a reader may see it.

-- `passes` is the JSON of an Audience (see riverbank/model/audience.py), and `digest` is a hash of it. The ids count
-- from 1 with no gap, as a reader's transaction has a string with one character for each audience.
CREATE TABLE audience (
    id integer PRIMARY KEY,
    digest bigint NOT NULL UNIQUE,
    passes jsonb NOT NULL
);

-- A source that not everyone may read, or a claim, a name, an entity or an absence that only such sources give. A row
-- outlives its subject and has no history, so today's restrictions hold for the past too.
CREATE TABLE restricted (
    id bigint PRIMARY KEY,
    audience integer NOT NULL REFERENCES audience,
    is_source boolean NOT NULL
);
CREATE INDEX ON restricted (id) WHERE is_source;

-- Whether the transaction's reader may read what has this id. `enter`, in sql/queries/readers.sql, makes the setting.
CREATE FUNCTION is_open(subject bigint) RETURNS boolean LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    RETURN (
        SELECT substr(current_setting('riverbank.admitted'), audience, 1) = '1' FROM riverbank.restricted WHERE id = subject
    ) IS NOT FALSE;
END $$;

-- The part of each count in `word` that comes from the sources of one audience.
CREATE TABLE restricted_word (
    id integer NOT NULL,
    audience integer NOT NULL,
    fragments integer NOT NULL,
    PRIMARY KEY (id, audience)
);

-- `rivals` are the members that a claim is at odds with. It is NULL in a conflict that everyone may read all of.
-- Contested evidence has `rivals` only if none of them is open to all its readers, and it then changes no status.
-- `about` has the claims and the sources that an argument draws on. A proof's `audience` may read all that it rests on.
DO $$
DECLARE
    prefix text;
BEGIN
    FOREACH prefix IN ARRAY '{"", past_}'::text[] LOOP
        EXECUTE format(
            'ALTER TABLE %1$sconflict ADD rivals bigint[];
            ALTER TABLE %1$scontested_evidence ADD rivals bigint[];
            ALTER TABLE %1$sargument ADD about bigint[];
            ALTER TABLE %1$sproof ADD audience integer',
            prefix
        );
    END LOOP;
END $$;
CREATE INDEX ON conflict (fact) WHERE rivals IS NOT NULL;

-- The claims and the sources that a reviewer had in view when giving or undoing a verdict. Its notes may tell of them.
CREATE TABLE verdict_basis (
    action bigint NOT NULL,
    seen bigint NOT NULL,
    PRIMARY KEY (action, seen)
);
WITH ruled AS (
    SELECT action, fact FROM verdict UNION SELECT action, unnest(ARRAY[one, other]) FROM pair_verdict
), members AS (
    SELECT id, fact FROM conflict UNION SELECT id, fact FROM past_conflict
), claims AS (
    TABLE ruled
    UNION SELECT action, other.fact FROM ruled JOIN members own USING (fact) JOIN members other ON other.id = own.id
)
INSERT INTO verdict_basis
TABLE claims
UNION SELECT action, source FROM claims JOIN evidence USING (fact)
UNION SELECT action, source FROM claims JOIN statement_evidence ON statement = fact;

-- A concept can be a predicate, a class or an entity.
CREATE FUNCTION coverage_level(concept bigint) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT coalesce(min(level), 'uncovered') FROM (
        VALUES ('covered', '{verified,normative,extracted,inferred}'::status[], '{f}'::boolean[]),
            ('partial', enum_range(NULL, 'speculative'::status), '{f,t}')
    ) wanted (level, statuses, polarities)
    WHERE (
            SELECT true FROM fact WHERE predicate = concept AND status = ANY (statuses) AND denied = ANY (polarities)
            ORDER BY object LIMIT 1
        )
        OR (
            SELECT true FROM fact WHERE object = concept AND status = ANY (statuses) AND denied = ANY (polarities)
            ORDER BY predicate LIMIT 1
        )
        OR (
            SELECT true FROM fact WHERE subject = concept AND status = ANY (statuses) AND denied = ANY (polarities)
            ORDER BY predicate LIMIT 1
        )
$$;

-- A source whose own `readers` can't be read. Nobody may read it until they can, and it then has this audience again.
-- NULL is everyone.
CREATE TABLE withheld_source (
    source bigint PRIMARY KEY,
    audience integer REFERENCES audience
);

-- A restricted folder under its new name. The files that are added to it get the audience.
CREATE TABLE restricted_folder (
    pattern text NOT NULL,
    audience integer NOT NULL REFERENCES audience,
    PRIMARY KEY (pattern, audience)
);

-- The id that a restricted source had before a rename. Lifting its readers lifts those of that history too.
CREATE TABLE renamed_source (
    source bigint NOT NULL,
    former bigint NOT NULL,
    PRIMARY KEY (source, former)
);

-- Each change of a source's readers. `source` and `path` are NULL once it is forgotten.
CREATE TABLE readers_change (
    at timestamptz NOT NULL DEFAULT statement_timestamp(),
    source bigint,
    path text,
    before text NOT NULL,
    after text NOT NULL,
    actor text NOT NULL,
    is_lifted boolean NOT NULL
);

-- The judges compare what everyone reads as if there were nothing else.

-- A statement is challenged in the most open of its sections that are in force.
CREATE OR REPLACE FUNCTION section_of(bigint) RETURNS TABLE (fragment bigint, digest bigint) LANGUAGE sql STABLE AS $$
    SELECT f.id, hashtextextended(f.text, 0)
    FROM statement_evidence e JOIN fragment f ON f.id = e.fragment LEFT JOIN restricted r ON r.id = e.source
    WHERE e.statement = $1
    ORDER BY e.standing >= 'draft', r.id IS NOT NULL, r.audience <> (SELECT audience FROM restricted WHERE id = $1),
        e.standing, NOT f.is_latest, f.translation IS NOT NULL, e.as_of IS NOT NULL, 2, 1
    LIMIT 1
$$;

-- A hash of all that `section_of` chooses from for a pair, apart from who may read it.
CREATE FUNCTION choice_of_sections(bigint, bigint) RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT bit_xor(DISTINCT hashtextextended(
        ROW(e.standing, f.is_latest, f.translation IS NULL, e.as_of IS NULL, f.text)::text, e.statement
    ))
    FROM statement_evidence e JOIN fragment f ON f.id = e.fragment WHERE e.statement IN ($1, $2)
$$;

-- `choice` is the pair's choice_of_sections when `sections` were last its own. While that is the same, only a change of
-- readers can have given it others, and the verdict stands. `shown` has the sources of the sections too.
ALTER TABLE challenge ADD choice bigint;
UPDATE challenge c SET shown = shown || ARRAY(
        SELECT source FROM statement_evidence WHERE statement = ANY (c.shown)
        UNION SELECT source FROM testimony WHERE fact = ANY (c.shown)
    ),
    choice = (
        SELECT choice_of_sections(c.one, c.other) FROM section_of(c.one) a, section_of(c.other) b
        WHERE c.sections = ARRAY[a.digest, b.digest]
    );
UPDATE model_request r SET shown = shown || ARRAY(
    SELECT source FROM statement_evidence WHERE statement = ANY (r.shown)
    UNION SELECT source FROM testimony WHERE fact = ANY (r.shown)
)
WHERE purpose = 'challenge';

CREATE OR REPLACE FUNCTION raised_pairs() RETURNS TABLE (one bigint, other bigint, sections bigint[], is_challenged boolean)
LANGUAGE sql STABLE AS $$
    SELECT p.one, p.other, s.sections, EXISTS (
        SELECT FROM challenge c WHERE (c.one, c.other) = (p.one, p.other)
            AND (c.sections = s.sections OR c.choice = choice_of_sections(p.one, p.other))
    )
    FROM (
        SELECT one, other FROM finding UNION SELECT one, other FROM challenge
        UNION SELECT one, other FROM dispute WHERE judge = 'words' AND is_sure AND is_reported
    ) p, section_of(p.one) a, section_of(p.other) b, LATERAL (SELECT ARRAY[a.digest, b.digest] AS sections) s
$$;

-- Only its open sources give an open statement its place. A place changes when a statement is restricted or released.
DROP FUNCTION statement_places;
CREATE FUNCTION statement_places() RETURNS TABLE (id bigint, place bigint, is_restricted boolean) LANGUAGE sql STABLE AS $$
    SELECT s.id, coalesce(
        bit_xor(hashint8extended(e.source, s.scope)) FILTER (WHERE r.id IS NULL), ~bit_xor(hashint8extended(e.source, s.scope))
    ), bool_and(r.id IS NOT NULL)
    FROM statement s JOIN (SELECT DISTINCT statement, source FROM statement_evidence) e ON e.statement = s.id
        LEFT JOIN restricted r ON r.id = e.source AND r.is_source
    GROUP BY s.id
$$;
