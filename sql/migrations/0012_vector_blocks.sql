-- What lets an edit or a question in a semantic store do without a pass over its tables. Triggers keep both of the new
-- tables true, whoever writes.

ALTER TABLE neighbourhood ADD is_restricted boolean NOT NULL DEFAULT false;
UPDATE neighbourhood n SET is_restricted = true
FROM statement_places() p WHERE p.id = n.statement AND p.place = n.place AND p.is_restricted;
CREATE INDEX ON neighbourhood USING gin (others) WITH (fastupdate = off);
CREATE INDEX ON reading (model);
CREATE INDEX ON judgement (other) WHERE rivalry <> 'null';

-- Two statements have one place if they are under the same scope in the same open sources, or with none of those, in
-- the same restricted ones. A statement that no source states has no place.
DROP FUNCTION statement_places;
CREATE FUNCTION place_of(bigint) RETURNS TABLE (place bigint, is_restricted boolean) LANGUAGE sql STABLE AS $$
    SELECT coalesce(bit_xor(hash) FILTER (WHERE is_open), ~bit_xor(hash)), NOT bool_or(is_open) FROM (
        SELECT DISTINCT hashint8extended(e.source, (SELECT scope FROM statement WHERE id = $1)) AS hash,
            (SELECT true FROM restricted WHERE id = e.source AND is_source) IS NULL AS is_open
        FROM statement_evidence e WHERE e.statement = $1
    ) sources
$$;


-- While a model is the judge, this has every statement that it may have yet to compare: one whose neighbourhood is
-- missing or is for another place, or one that has no reading or is back from being away.
CREATE TABLE pending_statement (id bigint PRIMARY KEY);
INSERT INTO pending_statement
SELECT id FROM (SELECT id FROM indexed_statement UNION SELECT statement FROM neighbourhood) known
WHERE EXISTS (SELECT FROM setting WHERE key = 'judge' AND value <> 'words');

-- The statements in force that the judge may have yet to compare. When looking back, that is all of them.
CREATE FUNCTION maybe_uncompared(looking_back boolean) RETURNS TABLE (id bigint) LANGUAGE sql STABLE AS $$
    SELECT s.id FROM (
        SELECT id FROM pending_statement UNION SELECT id FROM statement WHERE looking_back
        UNION SELECT unnest(own) FROM model_request WHERE purpose = 'read'
    ) s
    WHERE (SELECT status <> 'deprecated' FROM statement WHERE id = s.id) AND s.id NOT IN (SELECT * FROM only_in_drafts())
$$;

-- The argument is a query for the statements that the `changed` rows bear on.
CREATE FUNCTION note_pending() RETURNS trigger LANGUAGE plpgsql SET search_path = riverbank, pg_catalog AS $$
BEGIN
    IF EXISTS (SELECT FROM setting WHERE key = 'judge' AND value <> 'words') THEN
        EXECUTE format('INSERT INTO pending_statement %s ON CONFLICT DO NOTHING', TG_ARGV[0]);
    END IF;
    RETURN NULL;
END $$;


-- The vectors of the live statements, packed by the first ten of their ids' 63 bits, so that all can be read quickly and a
-- process can keep them. A change empties a block and gives it a new version, and a compile packs it again. Until
-- then, `block_contents` says what it would hold. A block with no row has no embeddings.
CREATE TABLE vector_block (
    number integer PRIMARY KEY,
    version bigint NOT NULL DEFAULT hashtextextended(gen_random_uuid()::text, 0),
    settings text,
    points bytea,
    vectors bytea
);
ALTER TABLE vector_block ALTER points SET STORAGE EXTERNAL, ALTER vectors SET STORAGE EXTERNAL;

CREATE FUNCTION block_of(bigint) RETURNS integer LANGUAGE sql IMMUTABLE AS $$ SELECT ($1 >> 53)::integer $$;
INSERT INTO vector_block (number) SELECT DISTINCT block_of(statement) FROM embedding;

-- Each live statement of a block, with its embedding under some settings if it has one. The tables are named in full,
-- as all readers share the blocks. OFFSET 0 keeps each join a look-up by index, whatever the statistics say.
CREATE FUNCTION block_members(integer, text) RETURNS TABLE (id bigint, vector bytea, traits integer) LANGUAGE sql STABLE AS $$
    SELECT i.id, e.vector, e.traits FROM riverbank.indexed_statement i LEFT JOIN LATERAL (
        SELECT vector, traits FROM riverbank.embedding WHERE statement = i.id AND settings = $2 OFFSET 0
    ) e ON true
    WHERE i.id BETWEEN $1::bigint << 53 AND ($1::bigint << 53) + ((1::bigint << 53) - 1) OFFSET 0
$$;

-- `points` is laid out as POINT in riverbank/semantic/index.py.
CREATE FUNCTION block_contents(integer, text) RETURNS TABLE (points bytea, vectors bytea, is_whole boolean) LANGUAGE sql STABLE AS $$
    SELECT coalesce(string_agg(
        int8send(id) || int4send(traits) || int8send(coalesce(n.place, 0)) || boolsend(n.is_restricted IS TRUE)
            || int4send(coalesce(n.farthest, 0)),
        '' ORDER BY id
    ), ''), coalesce(string_agg(vector, '' ORDER BY id), ''), count(*) = count(vector)
    FROM riverbank.block_members($1, $2) m
        LEFT JOIN LATERAL (SELECT * FROM riverbank.neighbourhood WHERE statement = m.id OFFSET 0) n ON true
$$;

-- The argument is the column of the `changed` rows that has the statement.
CREATE FUNCTION empty_blocks() RETURNS trigger LANGUAGE plpgsql SET search_path = riverbank, pg_catalog AS $$
BEGIN
    IF TG_TABLE_NAME = 'embedding' OR EXISTS (SELECT FROM vector_block) THEN
        EXECUTE format(
            'INSERT INTO vector_block (number) SELECT DISTINCT block_of(%I) FROM changed ON CONFLICT (number) '
            'DO UPDATE SET version = excluded.version, settings = NULL, points = NULL, vectors = NULL',
            TG_ARGV[0]
        );
    END IF;
    RETURN NULL;
END $$;

DO $$
DECLARE
    of_sources text := 'SELECT e.statement FROM changed c JOIN fragment f ON f.source = c.id '
        'JOIN statement_evidence e ON e.fragment = f.id WHERE c.is_source';
    watched record;
    event text;
BEGIN
    FOR watched IN SELECT * FROM (VALUES
        ('statement_evidence', '{insert,delete}', 'note_pending', 'SELECT statement FROM changed'),
        ('indexed_statement', '{insert,delete}', 'note_pending', 'SELECT id FROM changed'),
        ('neighbourhood', '{delete}', 'note_pending', 'SELECT statement FROM changed'),
        ('reading', '{delete}', 'note_pending', 'SELECT statement FROM changed'),
        ('restricted', '{insert,delete}', 'note_pending', of_sources),
        ('indexed_statement', '{insert,delete}', 'empty_blocks', 'id'),
        ('embedding', '{insert,update,delete}', 'empty_blocks', 'statement'),
        ('neighbourhood', '{insert,update,delete}', 'empty_blocks', 'statement')
    ) triggers (name, events, action, argument) LOOP
        FOREACH event IN ARRAY watched.events::text[] LOOP
            EXECUTE format(
                'CREATE TRIGGER %I AFTER %s ON %I REFERENCING %s TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION %I(%L)',
                watched.action || '_on_' || event, event, watched.name,
                CASE event WHEN 'delete' THEN 'OLD' ELSE 'NEW' END, watched.action, watched.argument
            );
        END LOOP;
    END LOOP;
END $$;
