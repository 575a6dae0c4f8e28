-- What people decide: verdicts on facts and on names, and assumptions.

-- next_action --
SELECT nextval('verdict_action');

-- latest_action --
SELECT greatest((SELECT max(action) FROM verdict), (SELECT max(action) FROM pair_verdict), 0);

-- add_verdict --
-- A verdict takes the names of the fact's best evidence, and of those the fullest. An inferred fact has none, so it
-- takes its entities' best names, or the terms themselves where only a rule names them.
INSERT INTO verdict (
    action, kind, fact, subject_name, subject_term, predicate, object_name, object_term, denied, modality, reviewer,
    note, objection, rebuttal, strength
)
SELECT %(action)s, %(kind)s, f.id, n.subject, CASE WHEN n.subject IS NULL THEN f.subject END, f.predicate, n.object,
    CASE WHEN n.object IS NULL THEN f.object END, f.denied, f.modality, %(reviewer)s, %(note)s, %(objection)s,
    %(rebuttal)s, %(strength)s
FROM fact f, LATERAL (
    (
        SELECT e.subject_name AS subject, e.object_name AS object
        FROM evidence e JOIN name s ON s.id = e.subject_name LEFT JOIN name o ON o.id = e.object_name
        WHERE e.fact = f.id
        ORDER BY EXISTS (SELECT FROM restricted WHERE id = e.source), e.grade, length(s.written) DESC, length(o.written) DESC, e.id LIMIT 1
    )
    UNION ALL
    SELECT best[1], best[2] FROM (SELECT ARRAY(
        SELECT (
            SELECT id FROM name n WHERE entity = named
            ORDER BY EXISTS (SELECT FROM restricted WHERE id = n.id), rank DESC, length(written) DESC, id LIMIT 1
        ) FROM unnest(ARRAY[f.subject, f.object]) named
    ) AS best) names
    WHERE NOT EXISTS (SELECT FROM evidence e WHERE e.fact = f.id)
) n
WHERE f.id = %(fact)s;

-- undo_verdicts --
WITH singles AS (
    UPDATE verdict SET undone_at = now(), undone_by = %(reviewer)s, undone_note = %(note)s
    WHERE action = %(action)s RETURNING fact
), pairs AS (
    UPDATE pair_verdict SET undone_at = now(), undone_by = %(reviewer)s, undone_note = %(note)s
    WHERE action = %(action)s RETURNING one, other
)
TABLE singles UNION ALL SELECT unnest(ARRAY[one, other]) FROM pairs;

-- standing_verdicts --
-- Of objections in the same words, the latest stands. If that has a rebuttal, the objection is still its author's.
SELECT id, fact, kind, coalesce(objector, reviewer) AS reviewer, objection, rebuttal, strength,
    CASE WHEN rebuttal IS NOT NULL THEN reviewer END AS rebutter
FROM (
    SELECT DISTINCT ON (fact, kind, objection) * FROM verdict
    WHERE fact = ANY (%(ids)s::bigint[]) AND undone_at IS NULL ORDER BY fact, kind, objection, id DESC
) latest LEFT JOIN LATERAL (
    SELECT reviewer AS objector FROM verdict
    WHERE latest.rebuttal IS NOT NULL AND fact = latest.fact AND objection = latest.objection AND undone_at IS NULL
    ORDER BY CASE WHEN rebuttal IS NULL THEN -id ELSE id END LIMIT 1
) first ON true
ORDER BY id;

-- fact_of --
SELECT fact FROM evidence WHERE id = %(id)s;

-- mark_stated --
UPDATE verdict SET stated_as = %(stated_as)s WHERE action = %(action)s AND kind = 'accept';

-- standing_reviewers --
SELECT DISTINCT fact, kind, reviewer FROM verdict
WHERE fact = ANY (%(ids)s::bigint[]) AND kind <> 'object' AND undone_at IS NULL;

-- imported_verdicts --
SELECT key FROM imported_verdict WHERE key = ANY (%(keys)s::text[]);

-- add_identity_verdict --
INSERT INTO identity_verdict (action, same, one_stem, one_qualifier, other_stem, other_qualifier, reviewer, note)
SELECT %(action)s, %(same)s, k[1], k[2], k[3], k[4], %(reviewer)s, %(note)s FROM (SELECT %(keys)s::text[]) given (k);

-- identity_verdicts --
-- The latest on each pair of names.
SELECT DISTINCT ON (one_stem, one_qualifier, other_stem, other_qualifier)
    one_stem, one_qualifier, other_stem, other_qualifier, same
FROM identity_verdict WHERE undone_at IS NULL ORDER BY one_stem, one_qualifier, other_stem, other_qualifier, id DESC;

-- undo_identity_verdicts --
UPDATE identity_verdict SET undone_at = now(), undone_by = %(reviewer)s
WHERE action = (
    SELECT max(action) FROM identity_verdict
    WHERE undone_at IS NULL AND (one_stem = ANY (%(stems)s::text[]) OR other_stem = ANY (%(stems)s::text[]))
)
RETURNING one_stem, other_stem;

-- source_splits --
SELECT action, stems, pattern FROM source_split WHERE undone_at IS NULL ORDER BY action;

-- add_source_split --
INSERT INTO source_split (action, stems, pattern, reviewer, note)
VALUES (%(action)s, %(stems)s::text[], %(pattern)s, %(reviewer)s, %(note)s);

-- undo_source_split --
-- The latest on one of the stems, unless a merge or a split of names is later.
UPDATE source_split SET undone_at = now(), undone_by = %(reviewer)s
WHERE action = (
    SELECT max(action) FROM (
        SELECT action FROM source_split WHERE undone_at IS NULL AND stems && %(stems)s::text[]
        UNION ALL
        SELECT action FROM identity_verdict
        WHERE undone_at IS NULL AND (one_stem = ANY (%(stems)s::text[]) OR other_stem = ANY (%(stems)s::text[]))
    ) standing
)
RETURNING action, stems, pattern;

-- sources_of_names --
SELECT DISTINCT m.name, s.id AS source, s.path, s.relative, s.profile IS NULL AS is_a_correction
FROM mention m JOIN fragment f ON f.id = m.fragment JOIN source s ON s.id = f.source
WHERE m.name = ANY (%(names)s::bigint[]) AND (%(everywhere)s OR s.id = ANY (%(ids)s::bigint[]));

-- rename_in_verdicts --
-- A verdict follows a name if all the evidence for its fact does, or if `everywhere`.
WITH following AS (
    SELECT id FROM verdict v WHERE %(old)s::bigint IN (subject_name, object_name) AND (%(everywhere)s OR (
        SELECT bool_and(source = ANY (%(ids)s::bigint[])) FROM evidence WHERE fact = v.fact
    ))
)
UPDATE verdict SET subject_name = CASE WHEN subject_name = %(old)s THEN %(new)s ELSE subject_name END,
    object_name = CASE WHEN object_name = %(old)s THEN %(new)s ELSE object_name END
WHERE id IN (TABLE following);

-- rename_in_sources --
WITH own AS (
    SELECT id FROM fragment WHERE source = ANY (%(ids)s::bigint[])
), mentions AS (
    UPDATE mention SET name = %(new)s WHERE name = %(old)s AND fragment IN (TABLE own)
), handles AS (
    UPDATE handle SET name = %(new)s WHERE name = %(old)s AND fragment IN (TABLE own)
), gaps AS (
    UPDATE gap SET subject_name = %(new)s WHERE subject_name = %(old)s AND fragment IN (TABLE own)
), rejections AS (
    UPDATE rejection SET subject_name = %(new)s WHERE subject_name = %(old)s AND fragment IN (TABLE own)
)
UPDATE evidence SET subject_name = CASE WHEN subject_name = %(old)s THEN %(new)s ELSE subject_name END,
    object_name = CASE WHEN object_name = %(old)s THEN %(new)s ELSE object_name END
WHERE %(old)s IN (subject_name, object_name) AND fragment IN (TABLE own);

-- assumptions --
SELECT id, key, text, impact, scope, origin, status FROM assumption;

-- added_assumptions --
SELECT key, text, impact, scope, author FROM added_assumption ORDER BY key;

-- add_assumption --
INSERT INTO added_assumption VALUES (%(id)s, %(text)s, %(impact)s, %(scope)s, %(author)s);

-- add_reliances --
INSERT INTO reliance
SELECT e.id, %(assumption)s FROM fragment f JOIN evidence e ON e.fragment = f.id
WHERE f.source = ANY (%(ids)s::bigint[]);

-- relied_on --
SELECT id FROM unnest(%(ids)s::bigint[]) a (id) WHERE (SELECT true FROM reliance WHERE assumption = a.id LIMIT 1);

-- invalidated_assumptions --
SELECT assumption, reviewer, note, given_at FROM invalidation WHERE undone_at IS NULL;

-- add_invalidation --
INSERT INTO invalidation (assumption, reviewer, note) VALUES (%(assumption)s, %(reviewer)s, %(note)s);

-- undo_invalidation --
UPDATE invalidation SET undone_at = now(), undone_by = %(reviewer)s
WHERE assumption = %(assumption)s AND undone_at IS NULL;

-- mark_undermined --
-- Brings the flag up to date on the evidence that rests on one assumption, and returns the facts that it changed for.
UPDATE evidence e SET undermined = NOT undermined
WHERE id IN (SELECT evidence FROM reliance WHERE assumption = %(assumption)s) AND undermined <> EXISTS (
    SELECT FROM reliance r JOIN invalidation i ON i.assumption = r.assumption AND i.undone_at IS NULL
    WHERE r.evidence = e.id
)
RETURNING fact;

-- facts_depending_on --
WITH RECURSIVE depending (fact) AS (
    SELECT e.fact FROM reliance r JOIN evidence e ON e.id = r.evidence WHERE r.assumption = %(assumption)s
    UNION
    SELECT p.fact FROM depending d JOIN proof p ON p.premises @> ARRAY[d.fact] AND p.stratum = 2
)
SELECT fact FROM depending;
