-- What a context reads. These are planned once for a connection, so each reaches its rows by index, and few of them.
-- `within` has the sources that a call is narrowed to, and is NULL for all of them.

-- count_words --
-- Adds the sources' fragments to the counts, or with a sign of -1 takes them out. Returns the words that no text has.
WITH counted AS (
    INSERT INTO word
    SELECT w.id, %(sign)s * count(*) FROM fragment f, unnest(f.words || 0) w (id)
    WHERE f.source = ANY (%(ids)s::bigint[]) GROUP BY 1
    ON CONFLICT (id) DO UPDATE SET fragments = word.fragments + excluded.fragments RETURNING *
)
SELECT id FROM counted WHERE fragments = 0;

-- drop_words --
DELETE FROM word WHERE id = ANY (%(ids)s::integer[]);

-- merge_new_words --
-- Until this has run, every search reads all that the index has newly been given.
SELECT gin_clean_pending_list('fragment_by_word');

-- word_counts --
SELECT id, fragments FROM word WHERE id = ANY (%(ids)s::integer[]);

-- named_by --
-- The entities and the fragments that each handle stands for.
SELECT k.handle, found.* FROM unnest(%(handles)s::text[]) k (handle), LATERAL (
    (
        SELECT entity, written, qualifier, NULL::bigint AS fragment, NULL::bigint AS source, 1::real AS strength
        FROM name WHERE handle = k.handle AND %(with_names)s ORDER BY entity LIMIT 40
    )
    UNION ALL
    (
        SELECT (SELECT entity FROM name WHERE id = h.name), '', '', h.fragment, h.source, h.strength
        FROM handle h WHERE h.handle = k.handle ORDER BY h.strength DESC, h.fragment LIMIT 6
    )
) found;

-- rank_fragments --
-- BM25 over a bounded set: the fragments with a rare word, with all of several common ones, in the named sources,
-- or that mention the named entities. Those in `ids` and the best of each source are returned whatever their score.
-- Only those in focus are returned or, with `on_the_rest`, only the others.
-- Of the words that have one of the `meanings`, only the best counts.
WITH asked (id, weight, meaning) AS MATERIALIZED (
    SELECT * FROM unnest(%(words)s::integer[], %(weights)s::real[], %(meanings)s::integer[])
), candidate AS (
    SELECT id FROM fragment WHERE words && %(rare)s::integer[]
    UNION
    SELECT f.id FROM unnest(%(groups)s::text[]) g (words), LATERAL (
        SELECT id FROM fragment WHERE words @> g.words::integer[]
            AND is_in_focus(standing, edition, is_latest, as_of, %(editions)s, %(is_present)s, %(since)s, %(years)s) <> %(on_the_rest)s
        LIMIT %(most)s
    ) f
    UNION
    SELECT f.id FROM unnest(%(sources)s::bigint[]) s (id), LATERAL (
        SELECT id FROM fragment WHERE source = s.id LIMIT 200
    ) f
    UNION
    SELECT m.fragment FROM unnest(%(entities)s::bigint[]) e (id), LATERAL (
        SELECT m.fragment FROM name n JOIN mention m ON m.name = n.id WHERE n.entity = e.id LIMIT 30
    ) m
    UNION
    (SELECT id FROM fragment WHERE source = ANY (%(within)s::bigint[]) LIMIT 1000)
    UNION
    SELECT unnest(%(ids)s::bigint[])
), scored AS (
    SELECT c.id, f.source, (
        SELECT coalesce(sum(best), 0) FROM (
            SELECT max(weight * 2.2::real * n / (n + 0.6::real + 0.01::real * cardinality(f.words))) AS best
            FROM (
                SELECT q.meaning, q.weight, f.repeats[array_position(f.words, q.id)] AS n FROM asked q
                WHERE q.id = ANY (f.words) OFFSET 0
            ) counted GROUP BY meaning
        ) of_each
    ) AS score
    FROM candidate c, LATERAL (
        -- Appending nothing unpacks the array once, and not for each word.
        SELECT source, words || '{}'::integer[] AS words, repeats FROM fragment f
        WHERE f.id = c.id AND (%(within)s::bigint[] IS NULL OR f.source = ANY (%(within)s::bigint[]))
            AND is_in_focus(standing, edition, is_latest, as_of, %(editions)s, %(is_present)s, %(since)s, %(years)s) <> %(on_the_rest)s
        OFFSET 0
    ) f
), chosen AS (
    (SELECT id, score FROM scored ORDER BY score DESC, id LIMIT %(best)s)
    UNION
    SELECT id, score FROM scored WHERE id = ANY (%(ids)s::bigint[])
    UNION
    SELECT id, score FROM (
        SELECT id, score, row_number() OVER (PARTITION BY source ORDER BY score DESC, id) AS place
        FROM scored WHERE source = ANY (%(sources)s::bigint[])
    ) ranked WHERE place <= 3
)
SELECT c.id, c.score, f.* FROM chosen c, LATERAL (
    SELECT f.source, s.path, f.line, f.char_start, f.title, f.text, s.complete, s.unsearched, s.stale_days,
        (SELECT lexical FROM term WHERE id = coalesce(f.date, s.date)) AS date, (SELECT lexical FROM term WHERE id = f.id) AS iri,
        f.standing, f.edition, f.is_latest, f.translation, f.as_of, f.date IS NOT NULL OR s.date_is_stated AS date_is_stated,
        (SELECT lexical FROM term WHERE id = coalesce(f.owner, s.owner)) AS owner,
        (SELECT lexical FROM term WHERE id = coalesce(f.url, s.url)) AS url, 
        s.last_commit[3] AS committer, s.last_commit[2] AS commit_url, f.owner IS NULL AND s.has_code_owner AS has_code_owner,
        CASE WHEN f.char_start < 300 THEN left(s.text, f.char_start) ELSE '' END AS preamble
    FROM fragment f JOIN source s ON s.id = f.source WHERE f.id = c.id OFFSET 0
) f;

-- sections_of --
SELECT s.id, f.id, f.title FROM unnest(%(ids)s::bigint[]) s (id), LATERAL (
    SELECT id, title FROM fragment WHERE source = s.id ORDER BY char_start LIMIT 1000
) f;

-- link_address --
-- What follows the `definition` of a link's label, such as "[form]:". If a page has that twice, one may be an example.
SELECT substring(left(parts[2], 600) FROM '^\s*<?([^\s<>]+)')
FROM source, regexp_split_to_array(text, '(?i)' || regexp_replace(%(definition)s::text, '\W', '\\\&', 'g')) parts
WHERE id = %(source)s AND cardinality(parts) = 2;

-- traits --
SELECT EXISTS (SELECT FROM setting WHERE key = 'semantic') AS is_semantic,
    EXISTS (SELECT FROM fragment WHERE standing <> 'current' OR as_of IS NOT NULL)
        OR EXISTS (SELECT FROM fragment WHERE edition IS NOT NULL) AS has_pages_aside;

-- editions --
-- Where the sources `within` include one with no edition, one row has no name.
WITH RECURSIVE named (name) AS (
    SELECT min(edition) FROM fragment WHERE edition IS NOT NULL AND %(within)s::bigint[] IS NULL
    UNION ALL
    SELECT (SELECT min(edition) FROM fragment WHERE edition > name) FROM named WHERE name IS NOT NULL
)
SELECT name, EXISTS (SELECT FROM fragment WHERE edition = name AND is_latest) AS is_latest FROM named WHERE name IS NOT NULL
UNION ALL
SELECT coalesce(edition, ''), bool_or(is_latest) FROM fragment WHERE source = ANY (%(within)s::bigint[]) GROUP BY 1;

-- statements_in_fragments --
SELECT p.id AS fragment, found.* FROM unnest(%(ids)s::bigint[]) p (id), LATERAL (
    SELECT e.statement AS id, e.char_start, e.char_end, s.status, s.form, s.text, s.scope_parts AS scope,
        e.standing, e.as_of, s.status = 'deprecated' AND (e.standing <> 'archived' OR is_rejected(s.id)) AS is_rejected
    FROM statement_evidence e JOIN statement s ON s.id = e.statement WHERE e.fragment = p.id ORDER BY e.char_end
) found;

-- lexicals --
SELECT id, lexical FROM term WHERE id = ANY (%(ids)s::bigint[]);

-- fragments_of_statements --
SELECT found.fragment FROM unnest(%(ids)s::bigint[]) s (id), LATERAL (
    SELECT e.fragment FROM statement_evidence e, LATERAL (
        SELECT FROM fragment WHERE id = e.fragment
            AND is_in_focus(standing, edition, is_latest, as_of, %(editions)s, %(is_present)s, %(since)s, %(years)s) <> %(on_the_rest)s
    ) f
    WHERE e.statement = s.id AND (%(within)s::bigint[] IS NULL OR e.source = ANY (%(within)s::bigint[]))
    ORDER BY e.grade, e.id LIMIT 1
) found;

-- statements_of_sources --
SELECT e.statement FROM fragment f JOIN statement_evidence e ON e.fragment = f.id WHERE f.source = ANY (%(ids)s::bigint[]);

-- mentions_in --
-- The names in the fragments, each with the source that a link or a short name leads to.
SELECT f.id AS fragment, found.* FROM unnest(%(ids)s::bigint[]) f (id), LATERAL (
    SELECT n.written, n.entity, CASE WHEN n.rank = 0 THEN (
        SELECT h.source FROM name t JOIN mention m ON m.name = t.id AND m.is_topic JOIN fragment h ON h.id = m.fragment
        WHERE t.entity = n.entity LIMIT 1
    ) END AS source
    FROM mention m JOIN name n ON n.id = m.name WHERE m.fragment = f.id AND NOT m.is_topic LIMIT 80
) found;

-- facts_along --
-- The live facts with one of the predicates that start from the subjects, or end at the objects. Inferred facts have
-- no evidence, so the caller narrows those.
SELECT f.id FROM unnest(%(subjects)s::bigint[]) e (id), unnest(%(forward)s::bigint[]) p (id), LATERAL (
    SELECT id FROM fact t WHERE subject = e.id AND predicate = p.id AND status <> 'deprecated' AND (
        %(within)s::bigint[] IS NULL
        OR (SELECT bool_or(source = ANY (%(within)s::bigint[])) FROM evidence WHERE fact = t.id) IS NOT FALSE
    ) LIMIT %(most)s
) f
UNION
SELECT f.id FROM unnest(%(subjects)s::bigint[]) e (id), unnest(%(backward)s::bigint[]) p (id), LATERAL (
    SELECT id FROM fact t WHERE object = e.id AND predicate = p.id AND status <> 'deprecated' AND (
        %(within)s::bigint[] IS NULL
        OR (SELECT bool_or(source = ANY (%(within)s::bigint[])) FROM evidence WHERE fact = t.id) IS NOT FALSE
    ) LIMIT %(most)s
) f;

-- steps_under --
WITH RECURSIVE holder (id) AS (
    SELECT %(holder)s::bigint
    UNION
    SELECT f.object FROM holder h, LATERAL (
        SELECT object FROM fact
        WHERE subject = h.id AND predicate = ANY (%(nesting)s::bigint[]) AND status <> 'deprecated' OFFSET 0
    ) f
)
SELECT f.id FROM holder h, LATERAL (
    SELECT id FROM fact WHERE subject = h.id AND predicate = %(predicate)s AND status <> 'deprecated' OFFSET 0
) f
ORDER BY (SELECT min(char_start) FROM evidence WHERE fact = f.id), f.id LIMIT %(most)s;

-- facts_around --
-- Some live facts about the entities, and some that the fragments state.
SELECT f.id FROM unnest(%(entities)s::bigint[]) e (id), LATERAL (
    (SELECT id FROM fact WHERE subject = e.id AND status <> 'deprecated' ORDER BY predicate LIMIT %(most)s)
    UNION ALL
    (SELECT id FROM fact WHERE object = e.id AND status <> 'deprecated' ORDER BY predicate LIMIT %(most)s / 4)
) f
UNION
SELECT f.id FROM unnest(%(fragments)s::bigint[]) p (id), LATERAL (
    SELECT f.id FROM evidence e JOIN fact f ON f.id = e.fact
    WHERE e.fragment = p.id AND f.status <> 'deprecated' AND f.predicate = ANY (%(predicates)s::bigint[])
    LIMIT %(most)s
) f;

-- absences_of --
SELECT a.id FROM unnest(%(entities)s::bigint[]) e (id), LATERAL (SELECT id FROM absence WHERE subject = e.id LIMIT 20) a;

-- absences_with --
SELECT a.id FROM unnest(%(predicates)s::bigint[]) p (id), LATERAL (
    SELECT id FROM absence WHERE predicate = p.id ORDER BY id LIMIT 100
) a;

-- troubled_words --
-- Where the fragments state something that is rejected or in conflict.
SELECT p.id AS fragment, found.* FROM unnest(%(ids)s::bigint[]) p (id), LATERAL (
    SELECT e.fact, e.char_start, e.char_end, f.status FROM evidence e JOIN fact f ON f.id = e.fact
    WHERE e.fragment = p.id
        AND ((f.status = 'deprecated' AND (e.standing <> 'archived' OR is_rejected(f.id))) OR (SELECT true FROM conflict c WHERE c.fact = f.id LIMIT 1))
    UNION ALL
    SELECT e.statement, e.char_start, e.char_end, s.status FROM statement_evidence e JOIN statement s ON s.id = e.statement
    WHERE e.fragment = p.id
        AND ((s.status = 'deprecated' AND (e.standing <> 'archived' OR is_rejected(s.id))) OR (SELECT true FROM conflict c WHERE c.fact = s.id LIMIT 1))
    OFFSET 0
) found;

-- overruled --
-- Where the fragments state something that a reviewer rejected, with the correction if there is one.
SELECT p.id AS fragment, e.char_start, e.char_end, e.claim AS wrong, (
    SELECT c.fact FROM verdict v JOIN verdict c ON c.action = v.action AND c.kind = 'accept' AND c.stated_as = 'correct'
    WHERE v.fact = e.claim AND v.kind = 'reject' ORDER BY v.id DESC, c.id LIMIT 1
) AS correction
FROM unnest(%(ids)s::bigint[]) p (id), LATERAL (
    SELECT e.fact AS claim, e.char_start, e.char_end FROM evidence e JOIN fact f ON f.id = e.fact
    WHERE e.fragment = p.id AND f.status = 'deprecated' AND e.standing <> 'archived' AND f.predicate = ANY (%(predicates)s::bigint[])
    UNION ALL
    SELECT e.statement, e.char_start, e.char_end FROM statement_evidence e JOIN statement s ON s.id = e.statement
    WHERE e.fragment = p.id AND s.status = 'deprecated' AND e.standing <> 'archived'
    OFFSET 0
) e;

-- in_conflict --
SELECT fact FROM conflict WHERE fact = ANY (%(ids)s::bigint[])
UNION
SELECT e.fact FROM evidence e JOIN contested_evidence c ON c.evidence = e.id WHERE e.fact = ANY (%(ids)s::bigint[]);

-- assumptions_under --
SELECT used.fact, a.status, (SELECT lexical FROM term WHERE id = a.key) AS key,
    (SELECT lexical FROM term WHERE id = a.text) AS text, (SELECT lexical FROM term WHERE id = a.impact) AS impact
FROM (
    SELECT DISTINCT e.fact, r.assumption FROM evidence e JOIN reliance r ON r.evidence = e.id
    WHERE e.fact = ANY (%(ids)s::bigint[])
) used JOIN assumption a ON a.id = used.assumption;

-- said_in --
-- Where the fragments state a fact, whatever became of it, or speak of a predicate and give none.
SELECT e.fragment, f.id AS fact, f.subject, f.predicate, f.object, e.char_start, e.char_end
FROM evidence e JOIN fact f ON f.id = e.fact WHERE e.fragment = ANY (%(ids)s::bigint[])
UNION ALL
SELECT fragment, NULL, NULL, predicate, NULL, char_start, char_end
FROM rejection WHERE fragment = ANY (%(ids)s::bigint[]);
