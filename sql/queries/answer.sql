-- What explanations, listings and contexts read.

-- facts_with_evidence --
-- A row for each piece of evidence, the best first, or one for a fact with none. The first 17 columns are terms.
SELECT f.id, f.subject, f.predicate, f.object,
    coalesce((SELECT label FROM entity WHERE id = f.subject), f.subject) AS subject_label,
    coalesce((SELECT label FROM entity WHERE id = f.object), f.object) AS object_label,
    e.quote, e.extractor, e.model, e.basis, e.reasoning, e.valid_from, e.valid_until, e.fragment, s.url, s.owner, s.date,
    f.denied, f.modality, f.status, f.confidence,
    s.path, e.line, e.page, e.char_start, e.char_end, e.grade, e.attribution, e.score, e.level, s.stale_days
FROM fact f LEFT JOIN evidence e ON e.fact = f.id LEFT JOIN source s ON s.id = e.source
WHERE f.id = ANY (%(ids)s::bigint[]) ORDER BY e.grade, e.score DESC, s.path COLLATE "C", e.char_start, e.id;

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

-- history --
SELECT origin, target, cause, actor, at FROM transition WHERE fact = %(fact)s ORDER BY id;

-- verdicts --
SELECT kind, reviewer, given_at, coalesce(note, objection), undone_by, undone_at, undone_note
FROM verdict WHERE fact = %(fact)s ORDER BY id;

-- facts_between --
-- A short id is the start of a fact's id in hexadecimal.
SELECT id FROM fact WHERE id BETWEEN %(low)s AND %(high)s ORDER BY id LIMIT 8;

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
SELECT status, facts FROM tally;

-- sources_by_profile --
SELECT p.body ->> 'name', count(*) FROM source s JOIN profile p ON p.digest = s.profile GROUP BY 1 ORDER BY 1;

-- open_conflicts --
SELECT count(DISTINCT id) FROM conflict;

-- totals --
SELECT count(*) AS sources, coalesce(sum(fragments), 0) AS fragments, max(compiled_at) AS last_compiled,
    coalesce(array_agg(path ORDER BY path) FILTER (WHERE NOT complete), '{}') AS incomplete,
    (SELECT count(*) FROM entity WHERE in_graph) AS entities, (SELECT count(*) FROM absence) AS absences
FROM source;

-- departures --
SELECT fact, norm FROM departure
WHERE %(everything)s OR fact = ANY (%(ids)s::bigint[]) OR norm = ANY (%(ids)s::bigint[]);

-- arguments --
SELECT * FROM argument WHERE fact = ANY (%(ids)s::bigint[]) ORDER BY kind, id;

-- assumption_details --
-- The assumptions that the facts' evidence rests on, or all of them, each with how many facts rest on it directly.
SELECT a.*, i.reviewer, i.note, i.given_at,
    (SELECT count(DISTINCT e.fact) FROM reliance r JOIN evidence e ON e.id = r.evidence WHERE r.assumption = a.id)
        AS facts
FROM assumption a LEFT JOIN invalidation i ON i.assumption = a.id AND i.undone_at IS NULL
WHERE %(everything)s OR a.id IN (
    SELECT r.assumption FROM evidence e JOIN reliance r ON r.evidence = e.id WHERE e.fact = ANY (%(ids)s::bigint[])
);

-- is_in_a_fact --
SELECT EXISTS (SELECT FROM fact WHERE predicate = %(id)s) AS as_predicate,
    EXISTS (SELECT FROM fact WHERE object = %(id)s) OR EXISTS (SELECT FROM fact WHERE subject = %(id)s) AS as_end;
