-- What the web app and the wiki read. Each row of a page says how many rows there are in all.

-- live_facts_of --
SELECT id FROM fact WHERE subject = ANY (%(ids)s::bigint[]) AND status <> 'deprecated'
UNION
SELECT id FROM fact WHERE object = ANY (%(ids)s::bigint[]) AND status <> 'deprecated';

-- entities_with_pages --
-- Those of the entities, or all, that have an absence, or a live fact other than a believed type.
WITH shown AS NOT MATERIALIZED (
    SELECT subject, object FROM fact
    WHERE status <> 'deprecated' AND (predicate <> %(type)s OR denied OR status IN ('disputed', 'predicted', 'speculative'))
)
SELECT subject AS id FROM shown WHERE %(everything)s OR subject = ANY (%(ids)s::bigint[])
UNION
SELECT object FROM shown JOIN entity e ON e.id = object WHERE %(everything)s OR object = ANY (%(ids)s::bigint[])
UNION
SELECT subject FROM absence WHERE %(everything)s OR subject = ANY (%(ids)s::bigint[])
ORDER BY 1;

-- partly_unsourced --
-- The entities that have a fact which may not be sourced, and so may have a page of a lower level.
WITH unsourced AS (
    SELECT subject, object FROM fact f
    WHERE status <> 'deprecated' AND (
        status = 'inferred' OR NOT EXISTS (SELECT FROM evidence WHERE fact = f.id)
        OR EXISTS (SELECT FROM evidence WHERE fact = f.id AND attribution <> 'sourced')
    )
)
SELECT subject FROM unsourced UNION SELECT object FROM unsourced JOIN entity e ON e.id = object;

-- count_sources --
SELECT count(*) FROM source WHERE profile IS NOT NULL;

-- source_summaries --
SELECT s.path, s.complete, s.stale_days, coalesce((SELECT body ->> 'name' FROM profile WHERE digest = s.profile), '') AS profile,
    (SELECT lexical FROM term WHERE id = s.url) AS url, (SELECT lexical FROM term WHERE id = s.owner) AS owner,
    (SELECT lexical FROM term WHERE id = s.date) AS date,
    (
        SELECT count(DISTINCT e.fact) FROM fragment f JOIN evidence e ON e.fragment = f.id
        WHERE f.source = s.id AND e.predicate <> %(type)s
    ) AS facts,
    s.standing, (SELECT lexical FROM term WHERE id = s.edition) AS edition,
    (SELECT lexical FROM term WHERE id = s.language) AS language
FROM (
    SELECT id, path, complete, stale_days, profile, url, owner, date, standing, edition, language FROM source
    WHERE (%(id)s::bigint IS NULL AND profile IS NOT NULL) OR id = %(id)s
    ORDER BY path COLLATE "C" LIMIT %(most)s OFFSET %(skipped)s
) s
ORDER BY s.path COLLATE "C";

-- dated_sources --
SELECT id, path, complete, standing, stale_days, (SELECT lexical FROM term WHERE id = s.url) AS url,
    (SELECT lexical FROM term WHERE id = s.owner) AS owner, (SELECT lexical FROM term WHERE id = s.date) AS date
FROM source s WHERE profile IS NOT NULL;

-- quotes_between --
SELECT e.fact, e.char_start, e.char_end FROM fragment f JOIN evidence e ON e.fragment = f.id
WHERE f.source = %(source)s AND f.char_end > %(first)s AND f.char_start < %(last)s
    AND e.char_end > %(first)s AND e.char_start < %(last)s AND e.predicate <> %(type)s
ORDER BY e.char_start, e.char_end DESC, e.fact;

-- facts_in_source --
SELECT DISTINCT e.fact FROM fragment f JOIN evidence e ON e.fragment = f.id
WHERE f.source = %(source)s AND e.predicate = ANY (%(predicates)s::bigint[]);

-- fragment_texts --
SELECT id, char_start, title, text FROM fragment WHERE id = ANY (%(ids)s::bigint[]);

-- evidence_by_attribution --
SELECT attribution, count(*) FROM (SELECT attribution FROM evidence UNION ALL SELECT attribution FROM statement_evidence) e
GROUP BY 1;

-- count_former_denials --
SELECT count(*) FROM fact WHERE status = 'deprecated' AND denied;

-- conflicts_by_kind --
SELECT kind, count(DISTINCT id) FROM conflict GROUP BY 1 ORDER BY 2 DESC, 1;

-- absences_by_predicate --
SELECT (SELECT lexical FROM term WHERE id = predicate), count(*) FROM absence GROUP BY predicate ORDER BY 2 DESC, 1;

-- search_entities --
-- The whole of a name comes first, then its start, then the shorter names. A procedure's step is named by its own
-- words, which its passage has too, so it is listed only when all entities are.
SELECT entity, count(*) OVER () AS total FROM name n JOIN entity e ON e.id = n.entity
WHERE e.in_graph AND n.handle LIKE ALL (ARRAY(SELECT '%%' || part || '%%' FROM unnest(%(parts)s::text[]) part))
    AND (%(whole)s = '' OR NOT EXISTS (SELECT FROM fact WHERE object = e.id AND predicate = ANY (%(steps)s::bigint[])))
GROUP BY entity
ORDER BY bool_or(handle = %(whole)s) DESC, bool_or(handle ^@ %(whole)s) DESC,
    CASE WHEN %(whole)s <> '' THEN min(length(handle)) END, min(handle), entity
LIMIT %(most)s OFFSET %(skipped)s;

-- page_of_facts --
SELECT id, count(*) OVER () AS total FROM fact
WHERE status = ANY (%(statuses)s::status[])
    AND (%(predicates)s::bigint[] = '{}' OR predicate = ANY (%(predicates)s::bigint[]))
ORDER BY subject, predicate, id LIMIT %(most)s OFFSET %(skipped)s;

-- page_of_absences --
SELECT id, count(*) OVER () AS total FROM absence
WHERE %(predicates)s::bigint[] = '{}' OR predicate = ANY (%(predicates)s::bigint[])
ORDER BY predicate, fragment, id LIMIT %(most)s OFFSET %(skipped)s;

-- all_conflicts --
SELECT kind, array_agg(fact) FROM conflict GROUP BY id, kind ORDER BY id;

-- sources_of_claims --
SELECT stated.claim, f.source, (SELECT lexical FROM term WHERE id = coalesce(f.owner, s.owner)) FROM (
    SELECT fact AS claim, fragment FROM evidence WHERE fact = ANY (%(ids)s::bigint[])
    UNION SELECT statement, fragment FROM statement_evidence WHERE statement = ANY (%(ids)s::bigint[])
) stated JOIN fragment f ON f.id = stated.fragment JOIN source s ON s.id = f.source;

-- statements_between --
SELECT e.statement AS fact, e.char_start, e.char_end FROM fragment f JOIN statement_evidence e ON e.fragment = f.id
WHERE f.source = %(source)s AND e.char_end > %(first)s AND e.char_start < %(last)s ORDER BY e.char_start;

-- doubted_quotes --
-- With the words of each correction that stands.
SELECT char_start, char_end, status::text, (
    SELECT s.text FROM verdict v JOIN verdict c ON c.action = v.action AND c.stated_as = 'correct'
        JOIN source s ON s.profile IS NULL AND s.path = 'review:' || c.action
    WHERE v.fact = claims.id AND v.kind = 'reject' LIMIT 1
) FROM (
    SELECT t.id, e.char_start, e.char_end, t.status FROM fragment f JOIN evidence e ON e.fragment = f.id JOIN fact t ON t.id = e.fact
    WHERE f.source = %(source)s AND t.status <> ALL (%(believed)s::status[])
    UNION
    SELECT t.id, e.char_start, e.char_end, t.status
    FROM fragment f JOIN statement_evidence e ON e.fragment = f.id JOIN statement t ON t.id = e.statement
    WHERE f.source = %(source)s AND t.status IN ('disputed', 'deprecated')
) claims;

-- documents_of --
-- The source that is about an entity comes before those that only mention it.
SELECT wanted, path FROM unnest(%(ids)s::bigint[]) wanted, LATERAL (
    SELECT s.path, bool_or(m.is_topic) AS is_topic FROM name n JOIN mention m ON m.name = n.id JOIN fragment f ON f.id = m.fragment
        JOIN source s ON s.id = f.source
    WHERE n.entity = wanted GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 2
) found ORDER BY is_topic DESC, path;

-- page_of_compiles --
-- Counts each claim once, by its status before and after the compile. A mended statement counts as a change.
SELECT r.id, r.at, n.added, n.changed + mended.edits AS changed, n.removed + mended.removals AS removed,
    (SELECT count(*) FROM moved_source WHERE run = r.id) AS moved, mended.pages AS mended, r.total
FROM (
    SELECT id, at, count(*) OVER () AS total FROM run r
    WHERE EXISTS (SELECT FROM transition WHERE run = r.id) OR EXISTS (SELECT FROM absence_change WHERE run = r.id)
        OR EXISTS (SELECT FROM closed_fix WHERE run = r.id) OR EXISTS (SELECT FROM moved_source WHERE run = r.id)
    ORDER BY id DESC LIMIT %(most)s OFFSET %(skipped)s
) r, LATERAL (
    SELECT count(*) FILTER (WHERE was = 'deprecated') AS added, count(*) FILTER (WHERE became = 'deprecated') AS removed,
        count(*) FILTER (WHERE 'deprecated' NOT IN (was, became)) AS changed
    FROM (
        SELECT coalesce((array_agg(origin ORDER BY id))[1], 'deprecated') AS was, (array_agg(target ORDER BY id DESC))[1] AS became
        FROM transition t WHERE run = r.id
            AND (EXISTS (SELECT FROM fact WHERE id = t.fact) OR EXISTS (SELECT FROM statement WHERE id = t.fact))
            AND NOT EXISTS (SELECT FROM closed_fix WHERE run = r.id AND successor = t.fact)
        GROUP BY fact
    ) net WHERE was <> became
) n, LATERAL (
    SELECT count(*) FILTER (WHERE successor IS NOT NULL) AS edits,
        count(DISTINCT statement) FILTER (WHERE successor IS NULL) AS removals, count(DISTINCT source) AS pages
    FROM closed_fix WHERE run = r.id
) mended
ORDER BY r.id DESC;
