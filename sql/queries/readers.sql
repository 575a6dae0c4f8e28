-- Who may read what, and the views that show a reader no more. sql/migrations/0010_readers.sql describes the tables.

-- has_restrictions --
SELECT EXISTS (SELECT FROM riverbank.restricted WHERE is_source);

-- enter --
-- Puts the lasting views on the search path, if the store needs and has them. `admitted` has a 1 for each audience that
-- the groups are in: some pass has no list that lacks them all. It is the `known` one while the audiences are the same.
SELECT is_restricted, has_views, version, set_config('riverbank.admitted', CASE WHEN version = %(version)s THEN %(known)s ELSE (
    SELECT coalesce(string_agg(jsonb_path_exists(
        passes, 'strict $[*] ? (!exists(@[*] ? (!exists(@[*] ? (@ == $groups[*])))))', %(groups)s::jsonb
    )::integer::text, '' ORDER BY id), '') FROM riverbank.audience
) END, true) AS admitted, CASE WHEN is_restricted AND has_views THEN set_config('search_path', %(path)s, true) END AS path
FROM (
    SELECT EXISTS (SELECT FROM riverbank.restricted WHERE is_source) AS is_restricted,
        to_regclass(%(stamp)s) IS NOT NULL AS has_views,
        (SELECT coalesce(bit_xor(hashint8extended(digest, id)), 0) FROM riverbank.audience) AS version
) state;

-- set_search_path --
SELECT set_config('search_path', %(path)s, true);

-- lacks_views --
-- Whether the store needs the lasting views, and this role is the one to make them.
SELECT EXISTS (SELECT FROM riverbank.restricted WHERE is_source) AND to_regclass(%(stamp)s) IS NULL
    AND NOT pg_is_in_recovery() AND NOT current_setting('default_transaction_read_only')::boolean
    AND (SELECT relowner = (SELECT oid FROM pg_roles WHERE rolname = current_user) FROM pg_class WHERE oid = 'riverbank.source'::regclass)
    AND coalesce(
        (SELECT pg_has_role(nspowner, 'USAGE') FROM pg_namespace WHERE nspname = %(schema)s),
        has_database_privilege(current_database(), 'CREATE')
    );

-- views_in --
-- No row if there is no such schema.
SELECT ARRAY(SELECT relname::text FROM pg_class WHERE relnamespace = n.oid AND relkind = 'v')
FROM pg_namespace n WHERE nspname = %(schema)s OR (%(schema)s = 'pg_temp' AND oid = pg_my_temp_schema());

-- audiences_of --
SELECT id, audience FROM restricted WHERE id IN (SELECT unnest(%(ids)s::bigint[]));

-- passes_of --
SELECT id, passes::text FROM audience WHERE id = ANY (%(ids)s::integer[]);

-- add_audiences --
-- Returns the ids of all that are given. The caller holds the write lock.
WITH given AS (SELECT * FROM unnest(%(c0)s::bigint[], %(c1)s::text[]) given (digest, passes)), added AS (
    INSERT INTO audience
    SELECT (SELECT coalesce(max(id), 0) FROM audience) + row_number() OVER (ORDER BY digest), digest, passes::jsonb
    FROM given WHERE NOT EXISTS (SELECT FROM audience WHERE digest = given.digest) RETURNING digest, id
)
TABLE added UNION ALL SELECT digest, id FROM audience JOIN given USING (digest);

-- restrict --
INSERT INTO restricted SELECT *, %(is_source)s FROM unnest(%(c0)s::bigint[], %(c1)s::integer[])
ON CONFLICT (id) DO UPDATE SET audience = excluded.audience;

-- release --
DELETE FROM restricted WHERE id IN (SELECT unnest(%(ids)s::bigint[]));

-- release_all --
DELETE FROM restricted;

-- count_restricted_words --
-- As count_words, for those of the sources that are restricted.
WITH counted AS (
    INSERT INTO restricted_word
    SELECT w.id, r.audience, %(sign)s * count(*) FROM restricted r JOIN fragment f ON f.source = r.id, unnest(f.words || 0) w (id)
    WHERE r.id = ANY (%(ids)s::bigint[]) GROUP BY 1, 2
    ON CONFLICT (id, audience) DO UPDATE SET fragments = restricted_word.fragments + excluded.fragments RETURNING *
)
SELECT id, audience FROM counted WHERE fragments = 0;

-- drop_restricted_words --
DELETE FROM restricted_word WHERE (id, audience) IN (SELECT * FROM unnest(%(c0)s::integer[], %(c1)s::integer[]));

-- audiences_of_mentions --
-- For each name, the audiences of the sources that mention it. NULL is everyone.
SELECT DISTINCT m.name, (SELECT audience FROM restricted WHERE id = f.source) AS audience
FROM mention m JOIN fragment f ON f.id = m.fragment WHERE m.name IN (SELECT unnest(%(ids)s::bigint[]));

-- sources_stating --
-- The sources that state each claim, or have stated it.
SELECT fact, source FROM evidence WHERE fact = ANY (%(ids)s::bigint[])
UNION SELECT statement, source FROM statement_evidence WHERE statement = ANY (%(ids)s::bigint[])
UNION SELECT fact, source FROM testimony WHERE fact = ANY (%(ids)s::bigint[]);

-- sources_naming --
-- The sources that mention each entity, and those that once gave a fact about it.
WITH names AS (
    SELECT id, entity FROM name WHERE entity = ANY (%(ids)s::bigint[])
    UNION SELECT id, entity FROM past_name WHERE entity = ANY (%(ids)s::bigint[])
)
SELECT n.entity, f.source, true AS is_current
FROM name n JOIN mention m ON m.name = n.id JOIN fragment f ON f.id = m.fragment WHERE n.entity = ANY (%(ids)s::bigint[])
UNION SELECT n.entity, e.source, false FROM names n JOIN past_evidence e ON e.subject_name = n.id
UNION SELECT n.entity, e.source, false FROM names n JOIN past_evidence e ON e.object_name = n.id;

-- claims_of_sources --
-- All that the sources state or have stated.
WITH own AS (SELECT id FROM fragment WHERE source = ANY (%(ids)s::bigint[]))
SELECT fact FROM evidence WHERE fragment IN (TABLE own)
UNION SELECT statement FROM statement_evidence WHERE fragment IN (TABLE own)
UNION SELECT fact FROM testimony WHERE source = ANY (%(ids)s::bigint[]);

-- argued_without_basis --
-- The claims whose arguments are from a release that didn't note what they draw on.
SELECT DISTINCT fact FROM argument WHERE about IS NULL;

-- left_behind --
-- What came from the sources and is settled no more, as nothing gives it now: names, entities and conclusions.
WITH RECURSIVE resting (fact) AS (
    SELECT e.fact FROM fragment f JOIN evidence e ON e.fragment = f.id WHERE f.source = ANY (%(ids)s::bigint[])
    UNION SELECT fact FROM testimony WHERE source = ANY (%(ids)s::bigint[])
    UNION SELECT p.fact FROM resting r JOIN (SELECT fact, unnest(premises) AS premise FROM past_proof) p ON p.premise = r.fact
), names AS (
    SELECT unnest(ARRAY[subject_name, object_name]) AS id FROM past_evidence WHERE source = ANY (%(ids)s::bigint[])
    UNION SELECT m.name FROM fragment f JOIN mention m ON m.fragment = f.id WHERE f.source = ANY (%(ids)s::bigint[])
), entities AS (
    SELECT entity FROM name WHERE id IN (TABLE names) UNION SELECT entity FROM past_name WHERE id IN (TABLE names)
)
SELECT id FROM names WHERE id IS NOT NULL AND NOT EXISTS (SELECT FROM mention WHERE name = names.id)
UNION ALL
SELECT id FROM entity e
WHERE NOT EXISTS (SELECT FROM name n JOIN mention m ON m.name = n.id WHERE n.entity = e.id) AND (
    id IN (TABLE entities)
    -- No record says which source only mentioned a name.
    OR NOT EXISTS (SELECT FROM fact WHERE subject = e.id) AND NOT EXISTS (SELECT FROM fact WHERE object = e.id)
)
UNION ALL
SELECT id FROM fact f
WHERE status = 'deprecated' AND NOT EXISTS (SELECT FROM evidence WHERE fact = f.id)
    AND NOT EXISTS (SELECT FROM testimony WHERE fact = f.id)
    AND (id IN (TABLE resting) OR NOT EXISTS (SELECT FROM past_proof WHERE fact = f.id));

-- corrections --
-- Each correction, with the claim that it corrects or, for an added fact, with the entities that that is about.
SELECT v.action, (SELECT fact FROM verdict WHERE action = v.action AND kind = 'reject' ORDER BY id LIMIT 1) AS wrong,
    coalesce((SELECT ARRAY[subject, object] FROM fact WHERE id = v.fact), '{}') AS entities
FROM verdict v WHERE v.stated_as IS NOT NULL ORDER BY v.action;

-- in_view_of --
-- The claims, those that they are in a conflict or a suspected conflict with, and the sources of them all.
WITH given AS (SELECT unnest(%(ids)s::bigint[]) AS id), claims AS (
    TABLE given
    UNION SELECT fact FROM conflict WHERE id IN (SELECT id FROM conflict WHERE fact IN (TABLE given))
    UNION SELECT other FROM dispute WHERE one IN (TABLE given)
    UNION SELECT one FROM dispute WHERE other IN (TABLE given)
    UNION SELECT unnest(rivals) FROM contested_evidence WHERE evidence IN (SELECT id FROM evidence WHERE fact IN (TABLE given))
)
TABLE claims
UNION SELECT source FROM evidence WHERE fact IN (TABLE claims)
UNION SELECT source FROM statement_evidence WHERE statement IN (TABLE claims);

-- note_basis --
INSERT INTO verdict_basis SELECT %(action)s, unnest(%(ids)s::bigint[]) ON CONFLICT DO NOTHING;

-- basis_of_objections --
-- What was in view when an objection was raised or rebutted.
SELECT DISTINCT v.fact, v.objection, b.seen FROM verdict v JOIN verdict_basis b USING (action)
WHERE v.fact = ANY (%(ids)s::bigint[]) AND v.kind = 'object' AND v.undone_at IS NULL;

-- ruled_by --
SELECT fact FROM verdict WHERE action = %(action)s
UNION SELECT unnest(ARRAY[one, other]) FROM pair_verdict WHERE action = %(action)s;

-- is_opposed --
-- Whether a claim has a rival that has not made it disputed, as not all its readers may read that. A conclusion
-- opposes nothing.
SELECT EXISTS (
    SELECT FROM conflict c WHERE fact = %(id)s AND rivals IS NOT NULL
        AND (kind = 'statement' OR EXISTS (SELECT FROM evidence WHERE fact = ANY (c.rivals) AND grade = 'firm'))
) OR EXISTS (
    SELECT FROM evidence e JOIN contested_evidence c ON c.evidence = e.id WHERE e.fact = %(id)s AND c.rivals IS NOT NULL
) OR EXISTS (
    SELECT FROM statement_evidence s JOIN evidence e ON e.fragment = s.fragment
            AND e.char_end BETWEEN s.char_start + 1 AND s.char_end + 2 AND e.char_start < s.char_end
        JOIN conflict c ON c.fact = e.fact
    WHERE s.statement = %(id)s AND EXISTS (SELECT FROM evidence WHERE fact = ANY (c.rivals) AND grade = 'firm')
);
