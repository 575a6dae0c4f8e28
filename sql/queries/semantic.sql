-- What `compile --semantic` reads and writes. A store is semantic while it has the setting `semantic`.

-- is_semantic --
SELECT EXISTS (SELECT FROM setting WHERE key = 'semantic');

-- set_semantic --
WITH ended AS (DELETE FROM setting WHERE key = 'semantic' AND NOT %(is_on)s)
INSERT INTO setting SELECT 'semantic', '' WHERE %(is_on)s ON CONFLICT DO NOTHING;

-- clear_neighbourhoods --
DELETE FROM neighbourhood;

-- meaning_state --
-- Whether any neighbourhood is missing or out of date, and a number that changes with the statements and their places.
SELECT coalesce(bool_or(n.place IS DISTINCT FROM p.place OR n.settings <> %(settings)s), false) AS is_due,
    bit_xor(hashint8extended(p.id, p.place)) AS fingerprint
FROM statement_places() p FULL JOIN neighbourhood n ON n.statement = p.id;

-- unembedded --
SELECT i.id FROM indexed_statement i JOIN statement s USING (id)
WHERE NOT EXISTS (SELECT FROM embedding WHERE statement = i.id AND settings = %(settings)s) ORDER BY s.scope, i.id;

-- add_embeddings --
INSERT INTO embedding SELECT id, %(settings)s, decode(vector, 'hex'), traits
FROM unnest(%(c0)s::bigint[], %(c1)s::text[], %(c2)s::integer[]) new (id, vector, traits)
WHERE EXISTS (SELECT FROM statement WHERE id = new.id) ON CONFLICT DO NOTHING;

-- points --
SELECT p.id, e.vector, e.traits, p.place, p.is_restricted, n.others, n.farthest
FROM statement_places() p JOIN embedding e ON e.statement = p.id AND e.settings = %(embedding)s
    LEFT JOIN neighbourhood n ON n.statement = p.id AND n.place = p.place AND n.settings = %(settings)s
ORDER BY p.id;

-- vectors_fingerprint --
-- A number that changes with the result of `vectors`.
SELECT coalesce(bit_xor(i.id), 0) FROM riverbank.indexed_statement i JOIN riverbank.embedding e ON e.statement = i.id
WHERE e.settings = %(settings)s;

-- vectors --
-- Those of the whole store, even for a reader, since all readers share one index. Pass what it finds to `first_seen`.
SELECT i.id, e.vector FROM riverbank.indexed_statement i JOIN riverbank.embedding e ON e.statement = i.id
WHERE e.settings = %(settings)s ORDER BY i.id;

-- first_seen --
-- The first few of the statements that the reader may read, in the same order.
SELECT w.id FROM unnest(%(ids)s::bigint[]) WITH ORDINALITY w (id, place)
WHERE (SELECT true FROM indexed_statement WHERE id = w.id) ORDER BY w.place LIMIT %(most)s;

-- unjudged --
SELECT * FROM unnest(%(ones)s::bigint[], %(others)s::bigint[]) w (one, other)
WHERE NOT EXISTS (SELECT FROM judgement WHERE one = w.one AND other = w.other AND settings = %(settings)s);

-- add_judgements --
INSERT INTO judgement SELECT one, other, %(settings)s, rivalry
FROM unnest(%(c0)s::bigint[], %(c1)s::bigint[], %(c2)s::text[]) new (one, other, rivalry)
WHERE EXISTS (SELECT FROM statement WHERE id = new.one) AND EXISTS (SELECT FROM statement WHERE id = new.other)
ON CONFLICT DO NOTHING;

-- drop_neighbourhoods --
-- Those of the statements, and of any that has no evidence.
DELETE FROM neighbourhood n
WHERE statement IN (SELECT unnest(%(ids)s::bigint[])) OR NOT EXISTS (SELECT FROM indexed_statement WHERE id = n.statement);

-- judged_rivalries --
-- Of the pairs in which one is a neighbour of the other now.
SELECT j.one, j.other, j.rivalry
FROM judgement j JOIN neighbourhood a ON a.statement = j.one JOIN neighbourhood b ON b.statement = j.other
WHERE j.settings = %(settings)s AND j.rivalry <> 'null' AND (j.other = ANY (a.others) OR j.one = ANY (b.others));
