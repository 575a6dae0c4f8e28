-- What `compile --semantic` reads and writes. A store is semantic while it has the setting `semantic`.

-- set_semantic --
WITH ended AS (DELETE FROM setting WHERE key = 'semantic' AND NOT %(is_on)s)
INSERT INTO setting SELECT 'semantic', '' WHERE %(is_on)s ON CONFLICT DO NOTHING;

-- clear_neighbourhoods --
-- Leaves every statement pending if a model is the judge, and otherwise none.
WITH judge AS (SELECT EXISTS (SELECT FROM setting WHERE key = 'judge' AND value <> 'words') AS is_a_model),
    cleared AS (DELETE FROM neighbourhood),
    dropped AS (DELETE FROM pending_statement WHERE NOT (TABLE judge))
INSERT INTO pending_statement SELECT id FROM indexed_statement WHERE (TABLE judge) ON CONFLICT DO NOTHING;

-- has_other_settings --
-- All neighbourhoods have the same.
SELECT (SELECT settings <> %(settings)s FROM neighbourhood ORDER BY statement LIMIT 1) IS TRUE;

-- pending --
-- A statement has moved if it is new, is gone, or has another place than its neighbourhood was found for.
SELECT s.id, p.place, p.is_restricted,
    p.place IS DISTINCT FROM (SELECT place FROM neighbourhood WHERE statement = s.id) AS has_moved
FROM pending_statement s, place_of(s.id) p ORDER BY s.id;

-- clear_pending --
DELETE FROM pending_statement;

-- neighbours_to --
-- The statements that have one of these as a neighbour.
SELECT DISTINCT n.statement FROM unnest(%(ids)s::bigint[]) w (id),
    LATERAL (SELECT statement FROM neighbourhood WHERE others @> ARRAY[w.id] OFFSET 0) n;

-- unembedded --
-- A packed block has none.
SELECT m.id FROM (
    SELECT generate_series(0, 1023) EXCEPT SELECT number FROM vector_block WHERE settings = %(settings)s
) unpacked (number), block_members(number, %(settings)s) m
WHERE m.vector IS NULL ORDER BY (SELECT scope FROM statement WHERE id = m.id), m.id;

-- add_embeddings --
INSERT INTO embedding SELECT id, %(settings)s, decode(vector, 'hex'), traits
FROM unnest(%(c0)s::bigint[], %(c1)s::text[], %(c2)s::integer[]) new (id, vector, traits)
WHERE EXISTS (SELECT FROM statement WHERE id = new.id) ON CONFLICT DO NOTHING;

-- pack_blocks --
-- Packs those whose statements all have an embedding.
UPDATE vector_block b SET settings = %(settings)s, points = packed.points, vectors = packed.vectors
FROM (
    SELECT number, c.* FROM (SELECT number FROM vector_block WHERE settings IS DISTINCT FROM %(settings)s OFFSET 0) unpacked,
        block_contents(number, %(settings)s) c
    OFFSET 0
) packed WHERE packed.number = b.number AND packed.is_whole;

-- blocks_fingerprint --
-- A number that changes with the live statements, their embeddings and their neighbourhoods.
SELECT coalesce(bit_xor(version), 0) FROM vector_block;

-- changed_blocks --
-- Those that have other versions than these, which are in the order of the blocks. They are the whole store's, even
-- for a reader, so pass what is found in them to `first_seen`.
WITH changed AS MATERIALIZED (
    SELECT known.place::integer - 1 AS number, coalesce(b.version, 0) AS version, b.settings, b.points, b.vectors
    FROM unnest(%(versions)s::bigint[]) WITH ORDINALITY known (version, place)
        LEFT JOIN riverbank.vector_block b ON b.number = known.place - 1
    WHERE coalesce(b.version, 0) <> known.version
)
SELECT number, version, points, vectors FROM changed WHERE settings = %(settings)s
UNION ALL
SELECT number, version, c.points, c.vectors
FROM (SELECT number, version FROM changed WHERE settings IS DISTINCT FROM %(settings)s OFFSET 0) unpacked,
    block_contents(number, %(settings)s) c;

-- first_seen --
-- The first few of the statements that the reader may read, in the same order.
SELECT w.id FROM unnest(%(ids)s::bigint[]) WITH ORDINALITY w (id, place)
WHERE (SELECT true FROM indexed_statement WHERE id = w.id) ORDER BY w.place LIMIT %(most)s;

-- unjudged --
SELECT * FROM unnest(%(ones)s::bigint[], %(others)s::bigint[]) w (one, other)
WHERE (SELECT true FROM judgement WHERE one = w.one AND other = w.other AND settings = %(settings)s) IS NULL;

-- add_judgements --
INSERT INTO judgement SELECT one, other, %(settings)s, rivalry
FROM unnest(%(c0)s::bigint[], %(c1)s::bigint[], %(c2)s::text[]) new (one, other, rivalry)
WHERE EXISTS (SELECT FROM statement WHERE id = new.one) AND EXISTS (SELECT FROM statement WHERE id = new.other)
ON CONFLICT DO NOTHING;

-- drop_neighbourhoods --
DELETE FROM neighbourhood WHERE statement = ANY (%(ids)s::bigint[]);

-- judged_rivalries --
-- Of the pairs in which one is a neighbour of the other now: all, or those with one of the statements.
SELECT one, other, rivalry FROM (
    SELECT * FROM judgement WHERE %(everything)s AND rivalry <> 'null'
    UNION SELECT * FROM judgement WHERE one = ANY (%(ids)s::bigint[]) AND rivalry <> 'null'
    UNION SELECT * FROM judgement WHERE other = ANY (%(ids)s::bigint[]) AND rivalry <> 'null'
    OFFSET 0
) j WHERE settings = %(settings)s AND (
    SELECT j.other = ANY (a.others) OR j.one = ANY (b.others) FROM neighbourhood a, neighbourhood b
    WHERE a.statement = j.one AND b.statement = j.other
);

-- count_unplaced --
SELECT count(*) FROM maybe_uncompared(%(looking_back)s) s
WHERE (SELECT true FROM neighbourhood WHERE statement = s.id) IS NULL;
