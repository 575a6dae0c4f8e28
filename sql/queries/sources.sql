-- What a compile reads to plan its work, and how it replaces sources.

-- known_sources --
-- Those whose location starts with a prefix, and those whose path in one of the collections starts with its own.
SELECT id, path, location, relative, text_digest, profile, settings, fragments, complete,
    (SELECT lexical FROM term WHERE id = s.extractors) AS extractors, collection, member, to_json(last_commit)::text AS commit,
    overrides_file, encoding, code_owners
FROM source s WHERE profile IS NOT NULL AND id IN (
    SELECT id FROM source WHERE location ^@ %(prefix)s
    UNION ALL
    SELECT id FROM unnest(%(collections)s::bigint[], %(members)s::text[]) c (wanted, prefix), LATERAL (
        SELECT id FROM source WHERE collection = wanted AND member ~>=~ prefix AND member ~<~ (prefix || chr(1114111))
    ) found
);

-- all_sources --
SELECT id, path, location, relative, text_digest, collection, member FROM source WHERE profile IS NOT NULL;

-- start_run --
-- The earlier compiles that changed nothing need no row.
WITH idle AS (
    DELETE FROM run WHERE id IN (
        SELECT id FROM run r WHERE id >= (SELECT max(id) FROM run) - 8 AND NOT EXISTS (SELECT FROM transition WHERE run = r.id)
            AND NOT EXISTS (SELECT FROM absence_change WHERE run = r.id) AND NOT EXISTS (SELECT FROM closed_fix WHERE run = r.id)
            AND NOT EXISTS (SELECT FROM moved_source WHERE run = r.id)
        FOR UPDATE SKIP LOCKED
    )
)
INSERT INTO run DEFAULT VALUES RETURNING id;

-- continue_run --
-- A compile's time is that of its last write.
INSERT INTO run OVERRIDING SYSTEM VALUE VALUES (%(id)s, current_setting('riverbank.moment')::timestamptz)
ON CONFLICT (id) DO UPDATE SET at = excluded.at;

-- set_profile_origin --
UPDATE profile SET origin = %(origin)s::jsonb WHERE digest = %(digest)s AND origin IS DISTINCT FROM %(origin)s::jsonb;

-- home --
SELECT value FROM setting WHERE key = 'home';

-- set_home --
INSERT INTO setting VALUES ('home', %(home)s) ON CONFLICT (key) DO UPDATE SET value = excluded.value;

-- source_text --
SELECT text, text_digest FROM source WHERE id = %(id)s;

-- source_to_parse --
SELECT path, relative, text, profile FROM source WHERE id = %(id)s;

-- surroundings_of --
SELECT source, refers_to, given FROM surroundings WHERE source IN (SELECT unnest(%(ids)s::bigint[]));

-- draft_sources --
SELECT id FROM source WHERE standing = 'draft';

-- kinds_of_pages --
-- What the sources, or parts of them, were taken for, where that is anything but a page in force.
SELECT kind, name, count(DISTINCT f.source) AS sources, min(s.path COLLATE "C") AS example
FROM fragment f JOIN source s ON s.id = f.source, LATERAL (VALUES
    (1, f.standing::text, CASE WHEN f.standing <> 'current' THEN coalesce(f.reason, '') END),
    (2, CASE WHEN f.is_latest THEN 'latest_edition' ELSE 'edition' END, f.edition),
    (3, 'translation', f.translation),
    (4, 'memo', CASE WHEN f.as_of IS NOT NULL AND f.standing = 'current' THEN '' END)
) taken (rank, kind, name)
WHERE name IS NOT NULL AND f.source IN (SELECT unnest(%(ids)s::bigint[]))
    AND (f.standing <> 'current' OR num_nonnulls(f.edition, f.translation, f.as_of) > 0)
GROUP BY rank, kind, name ORDER BY rank, kind, name COLLATE "C";

-- profiles_outside --
-- Each profile that will still be in use when these sources have been replaced, with one source that uses it.
SELECT profile, min(path) AS path FROM source
WHERE profile IS NOT NULL AND id NOT IN (SELECT unnest(%(ids)s::bigint[])) GROUP BY profile;

-- relocate_sources --
UPDATE source s SET location = moved.location
FROM unnest(%(c0)s::bigint[], %(c1)s::text[]) moved (id, location) WHERE s.id = moved.id;

-- names_in_sources --
SELECT DISTINCT m.name FROM fragment f JOIN mention m ON m.fragment = f.id WHERE f.source = ANY (%(ids)s::bigint[]);

-- retract_testimony --
-- Notes what the sources state, before their evidence goes, and returns those facts.
WITH stated AS (
    SELECT DISTINCT f.source, e.fact
    FROM fragment f JOIN evidence e ON e.fragment = f.id WHERE f.source = ANY (%(ids)s::bigint[])
), noted AS (
    INSERT INTO testimony TABLE stated ON CONFLICT DO NOTHING
)
SELECT fact FROM stated;

-- reprofiled_sources --
-- Those of the sources that are now read with another profile or other extractors. An edit of both a profile and a
-- text counts as an edit of the text.
SELECT s.id FROM unnest(%(c0)s::bigint[], %(c1)s::bigint[], %(c2)s::text[], %(c3)s::text[], %(c4)s::bigint[])
    new (id, name, profile, text_digest, extractors) JOIN source s USING (id) JOIN profile p ON p.digest = s.profile
WHERE p.name <> new.name OR s.extractors <> new.extractors
    OR (s.profile <> new.profile AND s.text_digest = new.text_digest);

-- note_former_sources --
INSERT INTO former_source SELECT id, path, location, text_digest, collection, member FROM source
WHERE id = ANY (%(ids)s::bigint[]) AND profile IS NOT NULL
ON CONFLICT (id) DO UPDATE SET location = excluded.location, text_digest = excluded.text_digest,
    collection = excluded.collection, member = excluded.member;

-- note_rehearsed_sources --
-- A dry run keeps what it extracted from files that the store has never had. This lets `forget` find them.
INSERT INTO former_source
SELECT * FROM unnest(%(c0)s::bigint[], %(c1)s::text[], %(c2)s::text[], %(c3)s::text[], %(c4)s::bigint[], %(c5)s::text[])
ON CONFLICT DO NOTHING;

-- delete_sources --
-- Their fragments, mentions, evidence, rejections and gaps go with them.
DELETE FROM source WHERE id = ANY (%(ids)s::bigint[]);

-- warnings_in_sources --
SELECT DISTINCT s.path, r.line, r.reason
FROM rejection r JOIN fragment f ON f.id = r.fragment JOIN source s ON s.id = f.source
WHERE r.warn AND s.id IN (SELECT unnest(%(ids)s::bigint[]))
ORDER BY s.path, r.line, r.reason;

-- claims_rejected_in_sources --
SELECT count(*) FROM rejection r JOIN fragment f ON f.id = r.fragment
WHERE r.claim <> '' AND f.source IN (SELECT unnest(%(ids)s::bigint[]));
