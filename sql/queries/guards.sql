-- Which sources a boundary covers, and the fingerprints by which copies of guarded and forgotten texts are known.

-- guards --
SELECT source, boundary, text_digest FROM guard;

-- set_guards --
INSERT INTO guard SELECT * FROM unnest(%(c0)s::bigint[], %(c1)s::text[], %(c2)s::text[])
ON CONFLICT (source, boundary) DO UPDATE SET text_digest = excluded.text_digest;

-- followed_folders --
SELECT boundary, pattern FROM followed_folder;

-- follow_folders --
INSERT INTO followed_folder SELECT %(boundary)s, unnest(%(patterns)s::text[]) ON CONFLICT DO NOTHING;

-- lift --
-- It stays in force while a profile in use declares it.
WITH released AS (DELETE FROM guard WHERE boundary = %(boundary)s AND source = ANY (%(ids)s::bigint[])),
    folders AS (DELETE FROM followed_folder WHERE boundary = %(boundary)s AND pattern = ANY (%(patterns)s::text[]))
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

-- names_in_files --
-- Each name of the entities, with enough of the files that use it to tell whether only guarded ones do.
SELECT n.entity, n.written, found.source FROM name n, LATERAL (
    SELECT DISTINCT f.source FROM mention m JOIN fragment f ON f.id = m.fragment JOIN source s ON s.id = f.source
    WHERE m.name = n.id AND s.profile IS NOT NULL
        AND (%(within)s::bigint[] IS NULL OR f.source = ANY (%(within)s::bigint[]))
    LIMIT 200
) found
WHERE n.entity = ANY (%(entities)s::bigint[]);

-- corrections_with_witnesses --
-- Each standing correction, with the sources that state or stated the claim that it corrects.
SELECT s.id, s.path, ARRAY(
    SELECT source FROM evidence WHERE fact = wrong.fact
    UNION SELECT source FROM statement_evidence WHERE statement = wrong.fact
    UNION SELECT source FROM testimony WHERE fact = wrong.fact
) AS witnesses
FROM verdict v JOIN source s ON s.path = 'review:' || v.action AND s.profile IS NULL,
    LATERAL (SELECT fact FROM verdict WHERE action = v.action AND kind = 'reject' ORDER BY id LIMIT 1) wrong
WHERE v.stated_as = 'correct' AND v.undone_at IS NULL ORDER BY v.action;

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
