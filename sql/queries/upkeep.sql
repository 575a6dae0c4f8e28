-- What review, coverage, lint and diff read.

-- awaiting_review --
-- A fact awaits review while it is in an open conflict with no disputed side, as when all are verified or have different
-- readers. A statement awaits it only while it is in a conflict, as there are far too many to go through.
WITH sizes AS (
    SELECT c.id, count(*) - 1 AS others, bool_and(coalesce(f.status, s.status) = 'verified')
        OR bool_and(c.rivals IS NOT NULL AND coalesce(f.status, s.status) <> 'disputed') AS none_disputed
    FROM conflict c LEFT JOIN fact f ON f.id = c.fact LEFT JOIN statement s ON s.id = c.fact GROUP BY c.id
), contested AS (
    SELECT fact, sum(others)::integer AS rivals, bool_or(none_disputed) AS none_disputed
    FROM conflict JOIN sizes USING (id) GROUP BY fact
)
SELECT f.id, f.status, coalesce(c.rivals, 0) AS rivals,
    coalesce((SELECT max(strength) FROM argument WHERE fact = f.id), f.confidence) AS strength
FROM fact f LEFT JOIN contested c ON c.fact = f.id WHERE f.status = ANY (%(statuses)s::status[]) OR c.none_disputed
UNION ALL
SELECT s.id, s.status, c.rivals, coalesce((SELECT max(strength) FROM argument WHERE fact = s.id), s.confidence)
FROM statement s JOIN contested c ON c.fact = s.id WHERE s.status = 'disputed' OR c.none_disputed;

-- names_of_entities --
-- Those that some text mentions, the best first.
SELECT id, written, stem, qualifier, rank, namespace, short, lookup, handle, entity FROM name n
WHERE entity = ANY (%(ids)s::bigint[]) AND (SELECT true FROM mention WHERE name = n.id LIMIT 1)
ORDER BY rank DESC, length(written) DESC, id;

-- public_names --
-- The names of the entities in the graph, but for those that belong to one document.
SELECT DISTINCT n.written, n.entity FROM name n JOIN entity e ON e.id = n.entity
WHERE e.in_graph AND n.stem || n.qualifier !~ '[\x01\x02]';

-- shared_values --
SELECT one, other, (
    SELECT count(*) FROM fact a JOIN fact b USING (predicate, object, denied)
    WHERE a.subject = one AND b.subject = other AND 'deprecated' NOT IN (a.status, b.status)
)
FROM unnest(%(c0)s::bigint[], %(c1)s::bigint[]) pair (one, other);

-- profile_origins --
SELECT digest, origin FROM profile;

-- source_with_evidence --
-- A source's text, and the spans that gave a fact. A document's own type says nothing of the words it is found at.
SELECT s.text, s.profile, coalesce(q.starts, '{}') AS starts, coalesce(q.ends, '{}') AS ends
FROM source s, LATERAL (
    SELECT array_agg(e.char_start ORDER BY e.char_start, e.id) AS starts,
        array_agg(e.char_end ORDER BY e.char_start, e.id) AS ends
    FROM fragment f JOIN evidence e ON e.fragment = f.id WHERE f.source = s.id AND e.predicate <> %(type)s
) q
WHERE s.id = %(id)s;

-- sources_to_lint --
SELECT path, complete, date, stale_days FROM source WHERE NOT complete OR (stale_days IS NOT NULL AND standing = 'current');

-- texts_of --
SELECT path, text FROM source WHERE id = ANY (%(ids)s::bigint[]);

-- rejected_and_stated --
-- A source that is not archived still states these, so only a verdict can have deprecated them. Facts come last.
SELECT id FROM (
    SELECT id, false AS is_fact FROM statement s
    WHERE status = 'deprecated' AND EXISTS (SELECT FROM statement_evidence WHERE statement = s.id AND standing <> 'archived')
    UNION ALL
    SELECT id, true FROM fact f
    WHERE status = 'deprecated' AND EXISTS (SELECT FROM evidence WHERE fact = f.id AND standing <> 'archived')
) claims ORDER BY is_fact, id;

-- place_of --
-- Where a subject has a value, or else where it is first spoken of, at best as a source's topic. The subject may also
-- be a fact, or one of the nodes that a fact rests on.
SELECT s.path, found.line FROM (
    SELECT e.source, e.line, (f.object IS DISTINCT FROM %(object)s::bigint)::integer AS distance
    FROM fact f JOIN evidence e ON e.fact = f.id
    WHERE f.subject = %(subject)s AND f.predicate = %(predicate)s::bigint AND f.status <> 'deprecated'
    UNION ALL
    SELECT source, line, 0 FROM evidence WHERE fact = %(subject)s OR id = %(subject)s
    UNION ALL
    SELECT source, line, 0 FROM statement_evidence WHERE statement = %(subject)s OR id = %(subject)s
    UNION ALL
    SELECT source, line, 0 FROM fragment WHERE id = %(subject)s OR source = %(subject)s
    UNION ALL
    SELECT f.source, f.line, 2 FROM name n JOIN mention m ON m.name = n.id JOIN fragment f ON f.id = m.fragment
    WHERE n.entity = %(subject)s AND m.is_topic
    UNION ALL
    SELECT e.source, e.line, 3 FROM name n JOIN evidence e ON n.id IN (e.subject_name, e.object_name)
    WHERE n.entity = %(subject)s
) found JOIN source s ON s.id = found.source
ORDER BY found.distance, s.path COLLATE "C", found.line LIMIT 1;

-- last_run --
SELECT id, at FROM run ORDER BY id DESC LIMIT 1;

-- time_of_run --
SELECT at FROM run WHERE id = %(id)s;

-- net_transitions --
-- Each fact's or statement's status before and after the compiles, and the last cause.
SELECT t.fact, (array_agg(origin::text ORDER BY t.id))[1] AS origin,
    (array_agg(target::text ORDER BY t.id DESC))[1] AS target,
    (array_agg(cause ORDER BY t.id DESC))[1] AS cause
FROM transition t
WHERE run > %(since)s AND run <= %(until)s
    AND (EXISTS (SELECT FROM fact WHERE id = t.fact) OR EXISTS (SELECT FROM statement WHERE id = t.fact))
GROUP BY t.fact;

-- sources_of_statements --
-- The sources that state each, or once did.
SELECT statement, source FROM statement_evidence WHERE statement = ANY (%(ids)s::bigint[])
UNION
SELECT fact, source FROM testimony WHERE fact = ANY (%(ids)s::bigint[]);

-- net_absence_changes --
SELECT subject, predicate, (array_agg(opened ORDER BY id))[1] FROM absence_change
WHERE run > %(since)s AND run <= %(until)s
GROUP BY subject, predicate HAVING (array_agg(opened ORDER BY id))[1] = (array_agg(opened ORDER BY id DESC))[1];

-- rejection_details --
SELECT s.path, r.line, r.predicate, r.extractor, r.model, r.claim, r.reason, n.written,
    substr(f.text, r.char_start - f.char_start + 1, least(r.char_end - r.char_start, %(longest)s)) AS quote
FROM rejection r JOIN fragment f ON f.id = r.fragment JOIN source s ON s.id = f.source
    LEFT JOIN name n ON n.id = r.subject_name
WHERE %(everything)s OR n.entity = ANY (%(entities)s::bigint[]) OR r.predicate = ANY (%(predicates)s::bigint[])
ORDER BY s.path COLLATE "C", r.char_start, r.claim, r.reason, r.predicate, r.extractor, r.model;
