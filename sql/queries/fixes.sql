-- The text that a verdict has overruled and a page still states.

-- mark_words --
UPDATE verdict v SET words = ARRAY[marked.start, marked.stop]
FROM unnest(%(c0)s::bigint[], %(c1)s::integer[], %(c2)s::integer[]) marked (claim, start, stop)
WHERE v.action = %(action)s AND v.fact = marked.claim;

-- rejections --
-- Each rejected claim's latest standing rejection, with the claim that was accepted in its place, if one was. A
-- correction is of the first claim that it rejects.
SELECT DISTINCT ON (v.fact) v.fact AS claim, v.words, v.action, v.reviewer, v.given_at, v.note,
    won.fact AS winner, won.words AS winning_words,
    won.stated_as IS NOT NULL AND v.id = (SELECT min(id) FROM verdict WHERE action = v.action AND kind = 'reject') AS is_corrected
FROM verdict v LEFT JOIN LATERAL (
    SELECT w.* FROM verdict w WHERE w.action = v.action AND w.kind = 'accept'
    ORDER BY coalesce((SELECT status FROM statement WHERE id = w.fact), (SELECT status FROM fact WHERE id = w.fact)), w.id LIMIT 1
) won ON true
WHERE v.kind = 'reject' AND v.undone_at IS NULL ORDER BY v.fact, v.id DESC;

-- open_in --
-- The rejected statements that the sources state, but for archives, each with when it was last deprecated.
SELECT DISTINCT f.source, e.statement, (SELECT max(at) FROM transition WHERE fact = s.id) AS opened_at
FROM statement s JOIN statement_evidence e ON e.statement = s.id JOIN fragment f ON f.id = e.fragment
WHERE s.status = 'deprecated' AND e.standing <> 'archived' AND f.source = ANY (%(ids)s::bigint[]);

-- has_rejections --
SELECT EXISTS (SELECT FROM verdict WHERE kind = 'reject' AND undone_at IS NULL);

-- rejected_words --
SELECT fact, words FROM verdict WHERE fact = ANY (%(ids)s::bigint[]) AND kind = 'reject' AND undone_at IS NULL AND words IS NOT NULL;

-- close --
INSERT INTO closed_fix (run, source, statement, successor, opened_at)
SELECT %(run)s, source, statement, nullif(successor, 0), opened_at
FROM unnest(%(c0)s::bigint[], %(c1)s::bigint[], %(c2)s::bigint[], %(c3)s::timestamptz[]) new (source, statement, successor, opened_at)
ON CONFLICT DO NOTHING;

-- closed_between --
SELECT DISTINCT statement, successor FROM closed_fix WHERE run > %(since)s AND run <= %(until)s ORDER BY 1, 2;
