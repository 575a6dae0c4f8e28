-- How verdicts follow statements through edits.

-- ruled_statements --
-- Those with a standing verdict, on themselves, on a fact read from them or on an earlier wording, and whether any
-- source states each.
WITH standing AS (SELECT fact AS id FROM verdict WHERE undone_at IS NULL), ruled AS (
    TABLE standing
    UNION SELECT unnest(ARRAY[one, other]) FROM pair_verdict WHERE undone_at IS NULL
    UNION SELECT statement FROM rewording
    UNION SELECT s.statement FROM standing JOIN evidence e ON e.fact = standing.id
        JOIN statement_evidence s ON s.fragment = e.fragment AND e.char_end BETWEEN s.char_start + 1 AND s.char_end + 2
            AND e.char_start < s.char_end
)
SELECT id, (SELECT true FROM statement_evidence WHERE statement = s.id LIMIT 1) IS NOT NULL AS is_stated
FROM ruled JOIN statement s USING (id);

-- statements_in --
SELECT DISTINCT f.source, e.statement
FROM fragment f JOIN statement_evidence e ON e.fragment = f.id WHERE f.source = ANY (%(ids)s::bigint[]);

-- other_readings --
-- Each statement with those that the same words give in another scope, as a partial's do for each page that includes it.
SELECT DISTINCT e.statement, other.statement AS reading
FROM statement_evidence e JOIN surroundings USING (source) JOIN fragment f ON f.source = e.source AND f.id <> e.fragment
    JOIN statement_evidence other ON (other.fragment, other.char_start, other.char_end) = (f.id, e.char_start, e.char_end)
WHERE e.statement = ANY (%(ids)s::bigint[]) AND other.statement <> e.statement ORDER BY 1, 2;

-- copy_verdicts --
-- A copy keeps its action, so that one undo reverts both. A claim that has been ruled on itself takes none.
INSERT INTO verdict (
    action, kind, fact, subject_name, subject_term, predicate, object_name, object_term, denied, modality, reviewer,
    note, objection, rebuttal, strength, given_at
)
SELECT action, kind, %(new)s, own.*, reviewer, note, objection, rebuttal, strength, given_at
FROM verdict v, (
    SELECT NULL::bigint, id, id, NULL::bigint, id, false, modality FROM statement WHERE id = %(new)s
    UNION ALL (
        SELECT subject_name, NULL, predicate, object_name, object_term, denied, modality FROM evidence
        WHERE fact = %(new)s ORDER BY grade, id LIMIT 1
    )
) own
WHERE v.fact = %(old)s AND undone_at IS NULL AND (kind = 'reject' OR NOT %(only_rejections)s)
    AND NOT EXISTS (
        SELECT FROM verdict WHERE fact = %(new)s AND undone_at IS NULL AND (action = v.action OR kind <> 'object')
    )
ORDER BY v.id RETURNING fact;

-- copy_pair_verdicts --
-- Returns both sides of each copy.
WITH copied AS (
    INSERT INTO pair_verdict (action, one, other, confirms, reviewer, note, given_at)
    SELECT DISTINCT action, least(%(new)s, partner), greatest(%(new)s, partner), confirms, reviewer, note, given_at
    FROM pair_verdict v, LATERAL (SELECT CASE WHEN one = %(old)s THEN other ELSE one END AS partner) p
    WHERE (one = %(old)s OR other = %(old)s) AND undone_at IS NULL AND NOT EXISTS (
        SELECT FROM pair_verdict WHERE (one = %(new)s OR other = %(new)s) AND action = v.action
    )
    RETURNING one, other
)
SELECT DISTINCT unnest(ARRAY[one, other]) FROM copied;

-- inherit_rewordings --
INSERT INTO rewording SELECT %(new)s, earlier FROM rewording WHERE statement = %(old)s AND earlier <> %(new)s
ON CONFLICT DO NOTHING;

-- add_rewordings --
-- Each pair is an old statement and a new one. Until someone rules on a wording, it passes on what it was told of.
WITH given (old, new) AS (SELECT * FROM unnest(%(c0)s::bigint[], %(c1)s::bigint[]))
INSERT INTO rewording
SELECT new, old FROM given
UNION
SELECT new, earlier FROM given JOIN rewording ON statement = old
WHERE earlier <> new AND NOT EXISTS (SELECT FROM verdict WHERE fact = old AND kind <> 'object' AND undone_at IS NULL)
ON CONFLICT DO NOTHING;

-- lapsed_verdicts --
-- The standing verdicts on earlier wordings of the live statements that have none of their own. A dismissal matters
-- only if the conflict has opened again.
SELECT DISTINCT ON (r.statement, v.action) r.statement, t.lexical AS text, v.*
FROM rewording r JOIN statement s ON s.id = r.statement
    JOIN statement old ON old.id = r.earlier JOIN term t ON t.id = old.text, LATERAL (
    SELECT kind::text, reviewer, given_at, coalesce(note, objection) AS note, action FROM verdict
    WHERE fact = r.earlier AND undone_at IS NULL AND rebuttal IS NULL
    UNION
    SELECT CASE WHEN confirms THEN 'confirm' ELSE 'dismiss' END, reviewer, given_at, note, action FROM pair_verdict
    WHERE (one = r.earlier OR other = r.earlier) AND undone_at IS NULL AND (s.status = 'disputed') <> confirms
) v
WHERE s.status <> 'deprecated'
    AND NOT EXISTS (SELECT FROM verdict WHERE fact = s.id AND kind <> 'object' AND undone_at IS NULL)
ORDER BY r.statement, v.action, old.born DESC;
