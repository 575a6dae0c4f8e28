-- Which sources a boundary covers, and the fingerprints by which copies of guarded and forgotten texts are known.

-- guards --
SELECT source, boundary, matched, text_digest FROM guard;

-- set_guards --
INSERT INTO guard SELECT * FROM unnest(%(c0)s::bigint[], %(c1)s::text[], %(c2)s::text[], %(c3)s::text[])
ON CONFLICT (source, boundary) DO UPDATE SET matched = excluded.matched, text_digest = excluded.text_digest;

-- lift --
-- It stays in force while a profile in use declares it.
WITH released AS (DELETE FROM guard WHERE boundary = %(boundary)s)
INSERT INTO lifted_boundary
SELECT digest, %(boundary)s FROM profile p WHERE NOT EXISTS (SELECT FROM source WHERE profile = p.digest)
ON CONFLICT DO NOTHING;

-- named_sources --
-- The stored and the removed sources among `ids`, or all, with the paths that a pattern can match.
SELECT id, array_remove(ARRAY[path, relative, member], NULL) AS paths, text_digest FROM source
WHERE profile IS NOT NULL AND %(everything)s
UNION ALL
SELECT id, array_remove(ARRAY[path, relative, member], NULL), text_digest FROM source
WHERE profile IS NOT NULL AND id = ANY (%(ids)s::bigint[])
UNION ALL
SELECT id, array_remove(ARRAY[path, member], NULL), text_digest FROM former_source f
WHERE (%(everything)s OR id = ANY (%(ids)s::bigint[])) AND NOT EXISTS (SELECT FROM source WHERE id = f.id);

-- guards_of --
SELECT source, boundary FROM guard WHERE source = ANY (%(ids)s::bigint[]);

-- corrected_claims --
-- What each correction ruled on, and the premises that those claims had if they were inferred.
WITH RECURSIVE ruled (action, claim) AS (
    SELECT action, fact FROM verdict WHERE action = ANY (%(actions)s::bigint[])
    UNION
    SELECT action, unnest(premises) FROM ruled, LATERAL (
        SELECT premises FROM proof WHERE fact = claim UNION SELECT premises FROM past_proof WHERE fact = claim
    ) proofs
)
SELECT action, claim FROM ruled
WHERE EXISTS (SELECT FROM fact WHERE id = claim) OR EXISTS (SELECT FROM statement WHERE id = claim);

-- former_witnesses --
-- The sources that have stated each claim, and may no longer.
SELECT fact, source FROM testimony WHERE fact = ANY (%(ids)s::bigint[]);

-- sources_naming --
-- Some of the files that mention each entity: enough to tell whether only guarded ones do.
SELECT e.id, found.source FROM unnest(%(entities)s::bigint[]) e (id), LATERAL (
    SELECT DISTINCT f.source FROM name n JOIN mention m ON m.name = n.id JOIN fragment f ON f.id = m.fragment
        JOIN source s ON s.id = f.source
    WHERE n.entity = e.id AND s.profile IS NOT NULL LIMIT 1000
) found;

-- fingerprints --
SELECT text_digest, hashes FROM fingerprint WHERE text_digest = ANY (%(digests)s::text[]);

-- add_fingerprints --
INSERT INTO fingerprint SELECT * FROM unnest(%(c0)s::text[], %(c1)s::bytea[]) ON CONFLICT DO NOTHING;

-- lacks_fingerprints --
SELECT EXISTS (SELECT FROM setting WHERE key = 'fingerprint');

-- texts_without_fingerprints --
SELECT text_digest, text FROM source s
WHERE profile IS NOT NULL AND NOT EXISTS (SELECT FROM fingerprint WHERE text_digest = s.text_digest) LIMIT %(most)s;

-- mark_fingerprinted --
DELETE FROM setting WHERE key = 'fingerprint';

-- erase_unused_fingerprints --
DELETE FROM fingerprint WHERE text_digest IN (
    SELECT text_digest FROM fingerprint EXCEPT SELECT text_digest FROM source EXCEPT SELECT text_digest FROM former_source
    EXCEPT SELECT text_digest FROM forgotten EXCEPT SELECT text_digest FROM guard
);
