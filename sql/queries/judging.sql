-- Which judge a store has, and what its models have said. sql/migrations/0006_judges.sql describes the tables.

-- judge --
SELECT coalesce((SELECT value FROM setting WHERE key = 'judge'), 'words');

-- set_judge --
INSERT INTO setting VALUES ('judge', %(name)s) ON CONFLICT (key) DO UPDATE SET value = excluded.value;

-- rivalries_of_models --
-- All, or those with one of the statements.
SELECT one, other, judge, kind, one_start, one_end, other_start, other_end, is_sure, score, needs_distance, later, opinion
FROM (
    SELECT * FROM rivalry WHERE %(everything)s
    UNION SELECT * FROM rivalry WHERE one = ANY (%(ids)s::bigint[]) OR other = ANY (%(ids)s::bigint[])
) r WHERE judge <> 'words';

-- drop_rivalries_of_models --
DELETE FROM rivalry r USING unnest(%(c0)s::bigint[], %(c1)s::bigint[]) gone (one, other)
WHERE r.judge <> 'words' AND r.one = gone.one AND r.other = gone.other;

-- unread --
-- The statements that no reading has covered, and that no request is about, each with how often it has been away.
SELECT i.id, (SELECT count(*) FROM away WHERE statement = i.id) FROM pending_statement i
WHERE (SELECT true FROM reading WHERE statement = i.id) IS NULL
    AND (SELECT true FROM statement_evidence WHERE statement = i.id AND standing < 'draft' LIMIT 1)
    AND i.id NOT IN (SELECT unnest(own) FROM model_request WHERE purpose = 'read');

-- drop_read_from_pending --
-- And those that are not in force, which become pending again with their next evidence.
DELETE FROM pending_statement p
WHERE (SELECT true FROM statement_evidence WHERE statement = p.id AND standing < 'draft' LIMIT 1) IS NULL
    OR (SELECT true FROM reading WHERE statement = p.id)
        AND (SELECT true FROM away WHERE statement = p.id AND back_at IS NULL) IS NULL;

-- returned --
SELECT statement FROM away WHERE back_at IS NULL AND statement IN (SELECT id FROM indexed_statement);

-- never_met --
-- Of each pair, the one that was read later was shown the other only if that was not away then. Returns the first of
-- each pair for which it was.
WITH asked AS (
    SELECT statement, asked_at, answered_at FROM reading
    UNION ALL SELECT unnest(own), asked_at, 'infinity' FROM model_request WHERE purpose = 'read'
)
SELECT DISTINCT p.one FROM unnest(%(c0)s::bigint[], %(c1)s::bigint[]) p (one, other)
    JOIN asked a ON a.statement = p.one JOIN asked b ON b.statement = p.other,
    LATERAL (SELECT p.one, b.* WHERE a.asked_at <= b.asked_at UNION ALL SELECT p.other, a.* WHERE b.asked_at <= a.asked_at)
        later (earlier, statement, asked_at, answered_at)
    JOIN away ON away.statement = later.earlier
WHERE away.left_at < later.answered_at AND later.asked_at < coalesce(away.back_at, 'infinity');

-- check_in --
-- Ends the statements' time away, and takes back the readings of those that are `due` another.
WITH again AS (DELETE FROM reading WHERE statement = ANY (%(due)s::bigint[]))
UPDATE away SET back_at = clock_timestamp() WHERE back_at IS NULL AND statement = ANY (%(ids)s::bigint[]);

-- drop_readings_of_retired --
-- While only drafts and archives state it, a statement is shown beside nothing new. So it is read again if it returns.
DELETE FROM reading r WHERE statement IN (SELECT statement FROM statement_evidence WHERE standing >= 'draft')
    AND NOT EXISTS (SELECT FROM statement_evidence WHERE statement = r.statement AND standing < 'draft');

-- read_among --
SELECT statement FROM reading WHERE statement = ANY (%(ids)s::bigint[]);

-- live_among --
SELECT id FROM indexed_statement WHERE id = ANY (%(ids)s::bigint[]);

-- statements_of_sources --
SELECT DISTINCT e.statement FROM fragment f JOIN statement_evidence e ON e.fragment = f.id
WHERE f.source = ANY (%(ids)s::bigint[]);

-- statements_beside --
-- All in the sections that have one of the statements.
SELECT DISTINCT statement FROM statement_evidence
WHERE fragment = ANY (ARRAY(SELECT fragment FROM statement_evidence WHERE statement = ANY (%(ids)s::bigint[])));

-- restricted_statements --
SELECT id FROM restricted JOIN indexed_statement USING (id);

-- occurrences --
-- Every place of the statements, or of all, in the order of the pages, but for drafts and archives. `date` is a term.
SELECT e.statement, e.source, e.fragment, s.relative, coalesce(f.date, CASE WHEN s.date_is_stated THEN s.date END) AS date,
    f.standing, f.edition, f.is_latest, f.translation, f.as_of
FROM statement_evidence e JOIN fragment f ON f.id = e.fragment JOIN source s ON s.id = e.source
WHERE (%(everything)s OR e.statement = ANY (%(ids)s::bigint[])) AND e.standing < 'draft'
ORDER BY NOT f.is_latest, f.translation COLLATE "C" NULLS FIRST, s.relative COLLATE "C", s.path COLLATE "C", e.char_start, e.statement;

-- sections --
-- `edition` lists all those that have the statement, in sources that are open or have the section's readers.
SELECT w.id, own.digest, f.title, f.text, s.relative, coalesce(f.date, CASE WHEN s.date_is_stated THEN s.date END) AS date,
    f.standing, f.as_of, (
        SELECT string_agg(DISTINCT p.edition, ', ') FROM statement_evidence e JOIN fragment p ON p.id = e.fragment
        WHERE e.statement = w.id AND NOT EXISTS (
            SELECT FROM restricted WHERE id = e.source AND audience IS DISTINCT FROM (SELECT audience FROM restricted WHERE id = s.id)
        )
    ) AS edition
FROM unnest(%(ids)s::bigint[]) w (id), section_of(w.id) own
    JOIN fragment f ON f.id = own.fragment JOIN source s ON s.id = f.source
ORDER BY s.relative COLLATE "C", f.char_start, w.id;

-- sources_of_sections --
SELECT w.id, f.source FROM unnest(%(ids)s::bigint[]) w (id), section_of(w.id) own JOIN fragment f ON f.id = own.fragment;

-- note_shown_sources --
-- Adds to each challenge that waits the sources whose sections it shows now.
UPDATE model_request r SET shown = r.shown || new.sources
FROM (
    SELECT q.id, array_agg(DISTINCT f.source) AS sources
    FROM model_request q, unnest(q.own) w (id), section_of(w.id) own JOIN fragment f ON f.id = own.fragment
    WHERE q.purpose = 'challenge' AND f.source <> ALL (q.shown) GROUP BY q.id
) new WHERE new.id = r.id;

-- follow_renames --
-- Takes each source's old id and its new one. A model that was shown the one has seen the other.
WITH renamed AS (SELECT * FROM unnest(%(c0)s::bigint[], %(c1)s::bigint[]) renamed (old, new)), asked AS (
    UPDATE model_request SET shown = shown || ARRAY(SELECT new FROM renamed WHERE old = ANY (shown) AND new <> ALL (shown))
    WHERE EXISTS (SELECT FROM unnest(shown) part WHERE part IN (SELECT old FROM renamed))
)
UPDATE challenge SET shown = shown || ARRAY(SELECT new FROM renamed WHERE old = ANY (shown) AND new <> ALL (shown))
WHERE EXISTS (SELECT FROM unnest(shown) part WHERE part IN (SELECT old FROM renamed));

-- note_choices --
UPDATE challenge c SET choice = choice_of_sections(one, other)
WHERE choice IS DISTINCT FROM choice_of_sections(one, other)
    AND sections = (SELECT ARRAY[a.digest, b.digest] FROM section_of(c.one) a, section_of(c.other) b);

-- add_readings --
INSERT INTO reading (statement, asked_at, model)
SELECT id, %(asked_at)s, %(model)s FROM indexed_statement WHERE id = ANY (%(ids)s::bigint[]) ON CONFLICT DO NOTHING;

-- add_findings --
INSERT INTO finding SELECT * FROM unnest(%(c0)s::bigint[], %(c1)s::bigint[]) new (one, other)
WHERE EXISTS (SELECT FROM statement WHERE id = new.one) AND EXISTS (SELECT FROM statement WHERE id = new.other)
ON CONFLICT DO NOTHING;

-- unchallenged --
SELECT one, other, sections FROM raised_pairs() WHERE NOT is_challenged ORDER BY one, other;

-- add_challenges --
-- The first verdict on a pair in its sections stands.
INSERT INTO challenge
SELECT one, other, ARRAY[ours, theirs], %(asked_at)s, %(shown)s::bigint[], rivalry
FROM unnest(%(c0)s::bigint[], %(c1)s::bigint[], %(c2)s::bigint[], %(c3)s::bigint[], %(c4)s::text[])
    new (one, other, ours, theirs, rivalry)
ON CONFLICT DO NOTHING;

-- verdicts_of_models --
-- Each pair that a model has raised or challenged, with the verdict on its sections as they are, or else the latest.
SELECT p.one, p.other, c.rivalry FROM raised_pairs() p LEFT JOIN LATERAL (
    SELECT rivalry FROM challenge WHERE (one, other) = (p.one, p.other)
    ORDER BY sections = p.sections DESC, (sections = p.sections OR choice = choice_of_sections(one, other)) IS TRUE DESC, asked_at DESC
    LIMIT 1
) c ON true
WHERE c.rivalry IS NOT NULL OR EXISTS (SELECT FROM finding WHERE (one, other) = (p.one, p.other));

-- discard_judgements --
WITH readings AS (DELETE FROM reading), findings AS (DELETE FROM finding), challenges AS (DELETE FROM challenge)
DELETE FROM model_request WHERE purpose <> 'extract';

-- progress --
-- A statement whose follow-up waits is not read yet.
WITH RECURSIVE done AS NOT MATERIALIZED (
    SELECT * FROM reading WHERE answered_at <= coalesce(%(at)s::timestamptz, 'infinity') AND statement NOT IN (
        SELECT unnest(own) FROM model_request WHERE purpose = 'read' AND asked_at <= coalesce(%(at)s::timestamptz, 'infinity')
    )
), named (model) AS (
    -- Each model once, by skipping through the index.
    SELECT min(model) FROM reading
    UNION ALL SELECT (SELECT min(model) FROM reading WHERE model > named.model) FROM named WHERE model IS NOT NULL
)
SELECT (
    SELECT count(*) FROM maybe_uncompared(%(at)s::timestamptz IS NOT NULL) s
    WHERE (SELECT true FROM done WHERE statement = s.id) IS NULL
        OR %(at)s::timestamptz IS NULL AND (SELECT true FROM away WHERE statement = s.id AND back_at IS NULL)
) AS unread, (
    SELECT count(*) FROM raised_pairs() p WHERE CASE WHEN %(at)s::timestamptz IS NULL THEN NOT is_challenged ELSE
        EXISTS (SELECT FROM done WHERE statement IN (p.one, p.other))
        AND NOT EXISTS (SELECT FROM challenge c WHERE (c.one, c.other) = (p.one, p.other) AND c.answered_at <= %(at)s)
    END
) AS unchallenged, ARRAY(
    SELECT model FROM named WHERE (
        SELECT true FROM done WHERE model = named.model AND (SELECT true FROM indexed_statement WHERE id = done.statement) LIMIT 1
    ) ORDER BY 1
) AS models;

-- first_uncompared --
-- The first source with a statement that the judge has yet to compare, or else the first of all.
SELECT s.path FROM source s WHERE profile IS NOT NULL ORDER BY NOT EXISTS (
    SELECT FROM fragment f JOIN statement_evidence e ON e.fragment = f.id
    WHERE f.source = s.id AND e.standing < 'draft' AND NOT EXISTS (SELECT FROM reading WHERE statement = e.statement)
), path COLLATE "C" LIMIT 1;
