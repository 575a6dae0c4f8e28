-- Giving and undoing verdicts.

-- next_action --
SELECT nextval('verdict_action');

-- add_verdict --
-- A verdict takes the names of the fact's best evidence, and of those the fullest.
INSERT INTO verdict (
    action, kind, fact, subject_name, predicate, object_name, object_term, denied, modality, reviewer, note
)
SELECT %(action)s, %(kind)s, e.fact, e.subject_name, e.predicate, e.object_name, e.object_term, e.denied, e.modality,
    %(reviewer)s, %(note)s
FROM evidence e JOIN name s ON s.id = e.subject_name LEFT JOIN name o ON o.id = e.object_name
WHERE e.fact = %(fact)s
ORDER BY e.grade, length(s.written) DESC, length(o.written) DESC, e.id LIMIT 1;

-- undo_verdicts --
UPDATE verdict SET undone_at = now(), undone_by = %(reviewer)s, undone_note = %(note)s
WHERE action = (SELECT max(action) FROM verdict WHERE fact = %(fact)s AND undone_at IS NULL)
RETURNING fact;
