-- What explanations, listings and contexts read.

-- facts_with_evidence --
-- A row for each piece of evidence, the best first, or one for a fact with none. The first 17 columns are terms.
SELECT f.id, f.subject, f.predicate, f.object,
    coalesce((SELECT label FROM entity WHERE id = f.subject), f.subject) AS subject_label,
    coalesce((SELECT label FROM entity WHERE id = f.object), f.object) AS object_label,
    e.quote, e.extractor, e.model, e.basis, e.reasoning, e.valid_from, e.valid_until, e.fragment,
    coalesce(p.url, s.url) AS url, coalesce(p.owner, s.owner) AS owner, coalesce(p.date, s.date) AS date,
    f.denied, f.modality, f.status, f.confidence,
    s.path, e.line, e.page, e.char_start, e.char_end, e.grade, e.attribution, e.score, e.level, s.stale_days,
    s.last_commit[1] AS commit,
    -- "You" and "the leave", whose stems are marked as local, mean something only in their section.
    CASE WHEN f.modality <> 'is' AND (SELECT starts_with(stem, chr(1)) FROM name WHERE id = e.subject_name)
        THEN p.title END AS scope,
    e.standing, e.as_of, p.edition, p.is_latest
FROM fact f LEFT JOIN evidence e ON e.fact = f.id LEFT JOIN fragment p ON p.id = e.fragment LEFT JOIN source s ON s.id = e.source
WHERE f.id = ANY (%(ids)s::bigint[])
ORDER BY e.grade, e.standing, NOT p.is_latest, p.translation IS NOT NULL, e.score DESC, s.path COLLATE "C", e.char_start, e.id;

-- statements_with_evidence --
-- As facts_with_evidence. The first 8 columns are terms.
SELECT t.id, t.text, t.scope, e.quote, e.fragment,
    coalesce(p.url, s.url) AS url, coalesce(p.owner, s.owner) AS owner, coalesce(p.date, s.date) AS date,
    t.modality, t.status, t.confidence,
    s.path, e.line, e.page, e.char_start, e.char_end, e.grade, e.attribution, s.stale_days,
    NULL AS model, NULL AS level, NULL AS basis, NULL AS reasoning, NULL AS valid_from, NULL AS valid_until,
    s.last_commit[1] AS commit, e.standing, e.as_of, p.edition, p.is_latest
FROM statement t LEFT JOIN statement_evidence e ON e.statement = t.id LEFT JOIN fragment p ON p.id = e.fragment
    LEFT JOIN source s ON s.id = e.source
WHERE t.id = ANY (%(ids)s::bigint[])
ORDER BY e.grade, e.standing, NOT p.is_latest, p.translation IS NOT NULL, s.path COLLATE "C", e.char_start;

-- quantities_of --
SELECT statement, value, unit, bound FROM quantity WHERE statement = ANY (%(ids)s::bigint[]) ORDER BY position;

-- statements_in --
-- Those that the sources state or stated, or all of them.
SELECT t.id FROM statement t LEFT JOIN (
    SELECT DISTINCT ON (e.statement) e.statement, s.path, e.char_start
    FROM statement_evidence e JOIN source s ON s.id = e.source WHERE %(everything)s OR s.id = ANY (%(ids)s::bigint[])
    ORDER BY e.statement, s.path COLLATE "C", e.char_start
) first ON first.statement = t.id
WHERE t.status = ANY (%(statuses)s::status[]) AND (%(everything)s OR first.path IS NOT NULL OR (
    t.status = 'deprecated' AND t.id IN (SELECT fact FROM testimony WHERE source = ANY (%(ids)s::bigint[]))
))
ORDER BY first.path COLLATE "C", first.char_start, t.id;

-- in_conflict_through --
-- The statements whose conflict disputes one of the facts, and the facts whose conflict disputes one of the statements.
SELECT e.fact AS disputed, c.statement AS through
FROM evidence e JOIN contested_evidence c ON c.evidence = e.id JOIN fact f ON f.id = e.fact
WHERE e.fact = ANY (%(ids)s::bigint[]) AND (f.status = 'disputed' OR c.rivals IS NOT NULL)
UNION
SELECT s.statement, e.fact
FROM statement_evidence s JOIN evidence e ON e.fragment = s.fragment
        AND e.char_end BETWEEN s.char_start + 1 AND s.char_end + 2 AND e.char_start < s.char_end
    JOIN conflict c ON c.fact = e.fact AND c.kind IN ('functional', 'denial', 'disjoint')
WHERE s.statement = ANY (%(ids)s::bigint[])
    AND (c.rivals IS NOT NULL OR (SELECT status FROM statement WHERE id = s.statement) = 'disputed');

-- facts_contested_by --
SELECT DISTINCT c.statement, e.fact
FROM contested_evidence c JOIN evidence e ON e.id = c.evidence JOIN fact f ON f.id = e.fact
WHERE c.statement = ANY (%(ids)s::bigint[]) AND (f.status = 'disputed' OR c.rivals IS NOT NULL);

-- suspected_pairs --
-- The likeliest first. `rank` is the pair's place among those of whichever of its statements has more before it.
WITH suspected AS (SELECT * FROM dispute WHERE NOT is_sure AND is_reported), ranked AS (
    SELECT one, other, row_number() OVER (PARTITION BY side ORDER BY score DESC, one, other) AS rank
    FROM suspected, unnest(ARRAY[one, other]) side
)
SELECT one, other, kind, one_start, one_end, other_start, other_end, is_sure, score, is_reported, judge, opinion, overrules
FROM suspected JOIN (SELECT one, other, max(rank) AS rank FROM ranked GROUP BY 1, 2) r USING (one, other)
WHERE rank <= %(most)s OR overrules ORDER BY score DESC, one, other;

-- comparison --
-- What only a draft states is compared with nothing.
SELECT (SELECT sum(statements) FROM tally WHERE status <> 'deprecated')::bigint
        - (SELECT count(*) FROM only_in_drafts()) AS live,
    (SELECT count(*) FROM dispute WHERE NOT is_sure AND is_reported) AS suspected,
    (SELECT count(*) FROM dispute WHERE overrules AND is_reported) AS overruled,
    (SELECT count(*) FROM indexed_statement WHERE is_crowded) AS crowded;

-- absence_details --
SELECT a.id, a.subject, a.predicate, a.reason, a.kind, s.path, f.line
FROM absence a JOIN fragment f ON f.id = a.fragment JOIN source s ON s.id = f.source
WHERE a.id = ANY (%(ids)s::bigint[]);

-- absences_about --
SELECT id FROM absence
WHERE %(everything)s OR subject = ANY (%(entities)s::bigint[]) OR predicate = ANY (%(predicates)s::bigint[])
ORDER BY id;

-- absences_in_sources --
SELECT a.id FROM absence a JOIN fragment f ON f.id = a.fragment WHERE f.source IN (SELECT unnest(%(ids)s::bigint[]));

-- conflict_members --
SELECT kind, array_agg(fact) AS facts FROM conflict
WHERE id IN (SELECT id FROM conflict WHERE %(everything)s UNION SELECT id FROM conflict WHERE fact = ANY (%(ids)s::bigint[]))
GROUP BY id, kind;

-- subject_names --
SELECT DISTINCT e.fact, n.written FROM evidence e JOIN name n ON n.id = e.subject_name WHERE e.fact = ANY (%(ids)s::bigint[]);

-- history --
SELECT origin, target, cause, actor, at FROM transition WHERE fact = %(fact)s ORDER BY id;

-- verdicts --
-- A rebuttal is stored as its objection, given again with an answer. `others` are the rest of a verdict on a pair.
SELECT coalesce(stated_as, CASE WHEN rebuts THEN 'rebut' END, kind::text) AS kind, reviewer, given_at,
    CASE WHEN rebuts THEN rebuttal ELSE coalesce(note, objection) END AS note, undone_by, undone_at, undone_note, action,
    '{}'::bigint[] AS others
FROM verdict v, LATERAL (
    SELECT v.rebuttal IS NOT NULL AND EXISTS (
        SELECT FROM verdict WHERE fact = v.fact AND objection = v.objection AND id < v.id
            AND (undone_at IS NULL OR undone_at > v.given_at)
    ) AS rebuts
) r WHERE fact = %(fact)s
UNION ALL
SELECT CASE WHEN confirms THEN 'confirm' ELSE 'dismiss' END, reviewer, given_at, note, undone_by, undone_at, undone_note,
    action, array_agg(DISTINCT CASE WHEN one = %(fact)s THEN other ELSE one END)
FROM pair_verdict WHERE one = %(fact)s OR other = %(fact)s GROUP BY 1, 2, 3, 4, 5, 6, 7, 8
ORDER BY action;

-- facts_between --
-- A short id is the start of a fact's or a statement's id in hexadecimal.
SELECT id FROM fact WHERE id BETWEEN %(low)s AND %(high)s
UNION ALL
SELECT id FROM statement WHERE id BETWEEN %(low)s AND %(high)s ORDER BY id LIMIT 8;

-- facts_about --
SELECT id FROM fact
WHERE status = ANY (%(statuses)s::status[]) AND (
    %(everything)s OR id = ANY (%(facts)s::bigint[]) OR predicate = ANY (%(predicates)s::bigint[])
    OR subject = ANY (%(entities)s::bigint[]) OR object = ANY (%(entities)s::bigint[])
);

-- names_by_lookup --
SELECT DISTINCT n.lookup, n.qualifier, n.entity
FROM name n JOIN entity e ON e.id = n.entity WHERE n.lookup = ANY (%(stems)s::text[]);

-- facts_by_status --
SELECT status, facts, statements FROM tally;

-- sources_by_profile --
SELECT p.body ->> 'name', count(*) FROM source s JOIN profile p ON p.digest = s.profile GROUP BY 1 ORDER BY 1;

-- authorities --
SELECT f.id, s.authority FROM fragment f JOIN source s ON s.id = f.source WHERE f.id = ANY (%(ids)s::bigint[]);

-- open_conflicts --
SELECT count(DISTINCT id) FROM conflict;

-- totals --
SELECT count(*) AS sources, coalesce(sum(fragments), 0) AS fragments, max(compiled_at) AS last_compiled,
    coalesce(array_agg(path ORDER BY path) FILTER (WHERE NOT complete), '{}') AS incomplete,
    (SELECT count(*) FROM entity WHERE in_graph) AS entities, (SELECT count(*) FROM absence) AS absences
FROM source WHERE profile IS NOT NULL;

-- departures --
SELECT fact, norm FROM departure
WHERE %(everything)s OR fact = ANY (%(ids)s::bigint[]) OR norm = ANY (%(ids)s::bigint[]);

-- arguments --
SELECT id, fact, kind, objection, rebuttal, strength, actor, is_statement, rebutter, question, position, rebuttal_fails, edit,
    model, about
FROM argument
WHERE fact = ANY (%(ids)s::bigint[]) ORDER BY kind, id;

-- assumption_details --
-- The assumptions that the facts' evidence rests on, or all of them, each with how many facts rest on it directly.
SELECT a.id, a.key, a.text, a.impact, a.scope, a.origin, a.status, i.reviewer, i.note, i.given_at,
    (SELECT count(DISTINCT e.fact) FROM reliance r JOIN evidence e ON e.id = r.evidence WHERE r.assumption = a.id)
        AS facts
FROM assumption a LEFT JOIN invalidation i ON i.assumption = a.id AND i.undone_at IS NULL
WHERE %(everything)s OR a.id IN (
    SELECT r.assumption FROM evidence e JOIN reliance r ON r.evidence = e.id WHERE e.fact = ANY (%(ids)s::bigint[])
    UNION ALL
    SELECT r.assumption FROM statement_evidence e JOIN source_reliance r ON r.source = e.source
    WHERE e.statement = ANY (%(ids)s::bigint[])
);

-- is_in_a_fact --
SELECT EXISTS (SELECT FROM fact WHERE predicate = %(id)s) AS as_predicate,
    EXISTS (SELECT FROM fact WHERE object = %(id)s) OR EXISTS (SELECT FROM fact WHERE subject = %(id)s) AS as_end;
