-- The text that a verdict has overruled and a page still states.

-- mark_words --
UPDATE verdict v SET words = ARRAY[marked.start, marked.stop]
FROM unnest(%(c0)s::bigint[], %(c1)s::integer[], %(c2)s::integer[]) marked (claim, start, stop)
WHERE v.action = %(action)s AND v.fact = marked.claim;

-- carry_words --
-- Marks them in the copies that an edited statement has taken of the old one's verdicts.
UPDATE verdict SET words = ARRAY[%(start)s, %(end)s]::integer[]
WHERE fact = %(new)s AND words IS NULL AND action IN (SELECT action FROM verdict WHERE fact = %(old)s AND words IS NOT NULL);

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
-- `edition` is null unless it is an earlier one.
SELECT f.source, s.id AS statement, (SELECT max(at) FROM transition WHERE fact = s.id) AS opened_at,
    CASE WHEN NOT bool_or(f.is_latest) THEN min(f.edition) END AS edition, array_agg(e.char_start) AS starts
FROM statement s JOIN statement_evidence e ON e.statement = s.id JOIN fragment f ON f.id = e.fragment
WHERE s.status = 'deprecated' AND e.standing <> 'archived' AND f.source = ANY (%(ids)s::bigint[])
GROUP BY 1, 2;

-- has_rejections --
SELECT EXISTS (SELECT FROM verdict WHERE kind = 'reject' AND undone_at IS NULL);

-- rejected_words --
SELECT fact, words FROM verdict WHERE fact = ANY (%(ids)s::bigint[]) AND kind = 'reject' AND undone_at IS NULL AND words IS NOT NULL;

-- close --
INSERT INTO closed_fix (run, source, statement, successor, opened_at, edition)
SELECT %(run)s, source, statement, nullif(successor, 0), opened_at, edition
FROM unnest(%(c0)s::bigint[], %(c1)s::bigint[], %(c2)s::bigint[], %(c3)s::timestamptz[], %(c4)s::text[])
    new (source, statement, successor, opened_at, edition)
ON CONFLICT DO NOTHING;

-- closed_between --
-- `line` is where the successor stood when the fix was closed.
SELECT DISTINCT ON (c.statement, c.successor, c.source) c.statement, c.successor,
    (SELECT path FROM source WHERE id = c.source UNION ALL SELECT path FROM past_source WHERE id = c.source LIMIT 1) AS path,
    (SELECT line FROM (
        SELECT line, born FROM statement_evidence WHERE statement = c.successor AND source = c.source
        UNION ALL SELECT line, born FROM past_statement_evidence WHERE statement = c.successor AND source = c.source
    ) versions WHERE born <= r.at ORDER BY born DESC, line LIMIT 1) AS line
FROM closed_fix c JOIN run r ON r.id = c.run WHERE c.run > %(since)s AND c.run <= %(until)s
ORDER BY c.statement, c.successor, c.source, c.run DESC;

-- editions_closed --
SELECT DISTINCT statement, edition FROM closed_fix WHERE statement = ANY (%(ids)s::bigint[]);
