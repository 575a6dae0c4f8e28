-- Checks, replays, and what is kept of answers.

-- facts_on --
SELECT id FROM fact WHERE subject = %(subject)s AND predicate = ANY (%(predicates)s::bigint[]);

-- rejected --
-- Of the deprecated facts, those that a reviewer made so.
SELECT DISTINCT fact FROM verdict WHERE fact = ANY (%(ids)s::bigint[]) AND kind = 'reject' AND undone_at IS NULL;

-- reproduced_traces --
SELECT r.trace FROM evidence e JOIN fragment f ON f.id = e.fragment JOIN replay r ON r.extraction = ANY (f.extractions)
WHERE e.fact = %(fact)s AND r.reproduced AND r.extractor = (SELECT lexical FROM term WHERE id = e.extractor)
    AND r.model = coalesce((SELECT lexical FROM term WHERE id = e.model), '')
ORDER BY r.trace LIMIT 1;

-- fragments_by_id --
SELECT f.id, s.path, f.title, f.char_start, f.text, s.complete, s.unsearched
FROM fragment f JOIN source s ON s.id = f.source WHERE f.id = ANY (%(ids)s::bigint[]);

-- source_to_replay --
SELECT path, text, profile, (SELECT lexical FROM term WHERE id = s.extractors) AS extractors
FROM source s WHERE id = %(id)s AND profile IS NOT NULL;

-- fragments_to_replay --
SELECT id, char_start, line, extractions FROM fragment WHERE source = %(id)s ORDER BY char_start;

-- save_replays --
INSERT INTO replay
SELECT * FROM unnest(%(c0)s::text[], %(c1)s::text[], %(c2)s::text[], %(c3)s::text[], %(c4)s::boolean[]) new (key)
WHERE EXISTS (SELECT FROM extraction WHERE key = new.key)
ON CONFLICT (extraction) DO UPDATE SET trace = excluded.trace, reproduced = excluded.reproduced;

-- may_count --
-- A count is not worth a wait for the disk.
SELECT has_table_privilege('outcome', 'INSERT') AND NOT current_setting('transaction_read_only')::boolean
FROM set_config('synchronous_commit', 'off', true);

-- count_outcome --
INSERT INTO outcome VALUES (%(kind)s, %(state)s, %(clearance)s, 1)
ON CONFLICT (kind, state, clearance) DO UPDATE SET times = outcome.times + 1;

-- outcomes --
SELECT kind, state, clearance, times FROM outcome;

-- add_breach --
-- A claim that is no stored fact has no id to keep.
INSERT INTO breach (operation, boundary, refused, facts, fragments, actor)
VALUES (
    %(operation)s, %(boundary)s, %(refused)s, ARRAY(SELECT id FROM fact WHERE id = ANY (%(facts)s::bigint[])),
    %(fragments)s::bigint[], %(actor)s
);

-- breaches --
-- The latest first. A passage that has since been changed or forgotten has no place.
SELECT b.*, ARRAY(
    SELECT s.path || ':' || f.line FROM fragment f JOIN source s ON s.id = f.source WHERE f.id = ANY (b.fragments)
    ORDER BY s.path, f.line
) AS passages
FROM breach b ORDER BY b.id DESC LIMIT %(most)s;
