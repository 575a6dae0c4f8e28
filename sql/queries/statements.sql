-- What settling reads and writes of statements. A fact was read from a statement if its evidence ends in that one's,
-- give or take the markup that closes there.

-- retract_statements --
-- Notes what the sources state, before their evidence goes, and returns those statements.
WITH stated AS (
    SELECT DISTINCT f.source, e.statement
    FROM fragment f JOIN statement_evidence e ON e.fragment = f.id WHERE f.source = ANY (%(ids)s::bigint[])
), noted AS (
    INSERT INTO testimony TABLE stated ON CONFLICT DO NOTHING
)
SELECT statement FROM stated;

-- sources_without_statements --
SELECT id, path, relative, text, profile FROM source WHERE NOT has_statements ORDER BY id LIMIT %(most)s;

-- lacks_statements --
SELECT EXISTS (SELECT FROM source WHERE NOT has_statements);

-- fragment_places --
SELECT source, id, char_start FROM fragment WHERE source = ANY (%(ids)s::bigint[]) ORDER BY source, char_start;

-- mark_statements_read --
UPDATE source SET has_statements = true WHERE id = ANY (%(ids)s::bigint[]);

-- statement_words --
SELECT id, text, scope_parts, form FROM statement WHERE id = ANY (%(ids)s::bigint[]);

-- index_states --
-- Those of the statements that have evidence and are not indexed, or the other way round, and those to be `reread`.
SELECT s.id, i.keys FROM unnest(%(ids)s::bigint[]) s (id) LEFT JOIN indexed_statement i USING (id)
WHERE (i.id IS NULL) = ((SELECT true FROM statement_evidence WHERE statement = s.id LIMIT 1) IS NOT NULL)
    OR s.id IN (SELECT unnest(%(reread)s::bigint[]));

-- postings --
-- Up to `most` of those who hold each key.
SELECT k.key, found.* FROM unnest(%(keys)s::integer[]) k (key), LATERAL (
    SELECT array_agg(statement) AS statements, array_agg(needed) AS needs
    FROM (SELECT statement, needed FROM posting WHERE key = k.key ORDER BY key, statement LIMIT %(most)s) some_of
) found
WHERE found.statements IS NOT NULL;

-- add_postings --
INSERT INTO posting SELECT * FROM unnest(%(keys)s::integer[], %(ids)s::bigint[], %(needs)s::smallint[]) ORDER BY 1, 2;

-- unindex_statements --
-- Returns their rivals, and the statements that shared a frame with them. What models said of those that are `staying`
-- is kept.
WITH gone AS (
    DELETE FROM indexed_statement WHERE id = ANY (%(ids)s::bigint[]) RETURNING id, keys
), unposted AS (
    DELETE FROM posting p USING (SELECT id, unnest(keys) AS key FROM gone) g WHERE p.key = g.key AND p.statement = g.id
), unframed AS (
    DELETE FROM frame WHERE statement = ANY (%(ids)s::bigint[]) RETURNING key
), absent AS (
    INSERT INTO away SELECT id FROM gone
    WHERE id <> ALL (%(staying)s::bigint[]) AND (
        EXISTS (SELECT FROM setting WHERE key = 'judge' AND value = 'llm') OR EXISTS (SELECT FROM reading WHERE statement = id)
    )
    ON CONFLICT DO NOTHING
), rivals AS (
    DELETE FROM rivalry WHERE (one = ANY (%(ids)s::bigint[]) OR other = ANY (%(ids)s::bigint[]))
        AND (judge = 'words' OR EXISTS (SELECT FROM gone WHERE id IN (one, other) AND id <> ALL (%(staying)s::bigint[])))
    RETURNING one, other
)
SELECT unnest(ARRAY[one, other]) FROM rivals UNION SELECT statement FROM frame WHERE key = ANY (ARRAY(TABLE unframed));

-- acronyms --
SELECT DISTINCT short, long FROM acronym
WHERE (%(within)s::bigint[] IS NULL OR source = ANY (%(within)s::bigint[])) AND source <> ALL (%(without)s::bigint[]);

-- open_acronyms --
SELECT DISTINCT short, long FROM acronym WHERE NOT EXISTS (SELECT FROM restricted WHERE id = source);

-- indexed_with_words --
-- The indexed statements of the fragments that have all the words of one of the groups.
SELECT DISTINCT e.statement FROM unnest(%(groups)s::text[]) g (words), LATERAL (
    SELECT id FROM fragment WHERE words @> g.words::integer[] OFFSET 0
) f JOIN statement_evidence e ON e.fragment = f.id JOIN indexed_statement i ON i.id = e.statement;

-- drop_word_rivalries --
DELETE FROM rivalry WHERE judge = 'words' AND (one = ANY (%(ids)s::bigint[]) OR other = ANY (%(ids)s::bigint[]))
RETURNING one, other;

-- mark_crowded --
UPDATE indexed_statement SET is_crowded = NOT is_crowded
WHERE id = ANY (%(ids)s::bigint[]) AND is_crowded <> (id IN (SELECT unnest(%(crowded)s::bigint[])));

-- needs_reindexing --
SELECT EXISTS (SELECT FROM setting WHERE key = 'reindex');

-- clear_index --
-- Returns the statements that were in it.
WITH done AS (DELETE FROM setting WHERE key = 'reindex'), postings AS (DELETE FROM posting), frames AS (DELETE FROM frame),
    rivals AS (DELETE FROM rivalry WHERE judge = 'words')
DELETE FROM indexed_statement RETURNING id;

-- all_quantities --
SELECT id, statement, position, value, unit, bound FROM quantity;

-- all_statements --
SELECT id, text, scope, scope_parts, form, modality, status, confidence FROM statement;

-- frames_of --
-- The frames that the statements share with others, each with all its members.
SELECT key, members FROM (SELECT DISTINCT key FROM frame WHERE statement = ANY (%(ids)s::bigint[])) own, LATERAL (
    SELECT array_agg(statement) AS members FROM frame WHERE key = own.key
) every WHERE cardinality(members) > 1;

-- rivalries_of --
SELECT one, other, judge, kind, one_start, one_end, other_start, other_end, is_sure, score, needs_distance, later, opinion
FROM rivalry WHERE one = ANY (%(ids)s::bigint[]) OR other = ANY (%(ids)s::bigint[]);

-- pair_verdicts_of --
-- Those that stand, the latest last.
SELECT one, other, confirms, action FROM pair_verdict
WHERE (one = ANY (%(ids)s::bigint[]) OR other = ANY (%(ids)s::bigint[])) AND undone_at IS NULL ORDER BY action, id;

-- disputes_of --
SELECT one, other, kind, one_start, one_end, other_start, other_end, is_sure, score, is_reported, judge, opinion, overrules
FROM dispute WHERE one = ANY (%(ids)s::bigint[]) OR other = ANY (%(ids)s::bigint[]);

-- statements_by_id --
SELECT id, modality, status, confidence FROM statement WHERE id = ANY (%(ids)s::bigint[]);

-- statement_support --
-- The best evidence of each statement, in order.
SELECT e.*, s.path, s.relative, s.authority, CASE WHEN s.date_is_stated THEN s.date END AS date, (
    SELECT true FROM source_reliance r JOIN invalidation i ON i.assumption = r.assumption AND i.undone_at IS NULL
    WHERE r.source = s.id LIMIT 1
) IS NOT NULL AS undermined
FROM unnest(%(ids)s::bigint[]) w (id), LATERAL (
    SELECT statement, id, source, grade, paragraph, quote, standing FROM statement_evidence
    WHERE statement = w.id ORDER BY grade, standing, id LIMIT %(most)s
) e JOIN source s ON s.id = e.source
ORDER BY e.standing = 'archived', undermined, e.grade, e.id;

-- facts_read_from --
-- With what became of each: whether it was rejected, and then whether in favour of a rival, and its open conflicts.
SELECT s.statement, e.id AS evidence, e.source, e.fact, e.predicate, e.object_term, subject.entity AS subject,
    subject.written AS subject_name,
    (SELECT written FROM name WHERE id = e.object_name) AS object_name,
    EXISTS (SELECT FROM verdict WHERE fact = e.fact AND kind = 'reject' AND undone_at IS NULL) AS is_rejected,
    EXISTS (
        SELECT FROM verdict lost JOIN verdict won ON won.action = lost.action AND won.kind = 'accept'
        WHERE lost.fact = e.fact AND lost.kind = 'reject' AND lost.undone_at IS NULL
            AND EXISTS (SELECT FROM fact WHERE id = won.fact)
    ) AS has_lost
FROM unnest(%(ids)s::bigint[]) w (id), LATERAL (SELECT * FROM statement_evidence WHERE statement = w.id OFFSET 0) s
    JOIN evidence e ON e.fragment = s.fragment AND e.char_end BETWEEN s.char_start + 1 AND s.char_end + 2
        AND e.char_start < s.char_end
    JOIN name subject ON subject.id = e.subject_name
WHERE s.standing <> 'archived';

-- statements_giving --
SELECT DISTINCT e.fact, s.statement
FROM unnest(%(ids)s::bigint[]) w (id), LATERAL (SELECT * FROM evidence WHERE fact = w.id OFFSET 0) e
    JOIN statement_evidence s ON s.fragment = e.fragment AND e.char_end BETWEEN s.char_start + 1 AND s.char_end + 2
        AND e.char_start < s.char_end;

-- rival_facts --
-- The conflicts of rival facts that each is in.
SELECT c.fact, c.id, f.status = 'disputed' AS is_disputed FROM conflict c JOIN fact f ON f.id = c.fact
WHERE c.fact = ANY (%(ids)s::bigint[]) AND c.kind IN ('functional', 'denial', 'disjoint');

-- troubled_facts_in --
SELECT DISTINCT e.fact FROM fragment f JOIN evidence e ON e.fragment = f.id JOIN fact ON fact.id = e.fact
WHERE f.source = ANY (%(ids)s::bigint[]) AND fact.status IN ('disputed', 'deprecated');

-- drop_contested --
-- Returns the facts of the evidence whose rows changed statuses.
WITH dropped AS (
    DELETE FROM contested_evidence c USING evidence e WHERE c.statement = ANY (%(ids)s::bigint[]) AND e.id = c.evidence
    RETURNING e.fact, c.evidence, c.statement, c.rivals
)
SELECT fact, evidence, statement FROM dropped WHERE rivals IS NULL;

-- contested_facts --
-- Those whose firm evidence is all contested. `claims` and `sources` pair facts with sources that don't count.
WITH left_out AS (SELECT * FROM unnest(%(claims)s::bigint[], %(sources)s::bigint[]))
SELECT DISTINCT e.fact FROM contested_evidence c JOIN evidence e ON e.id = c.evidence
WHERE e.fact = ANY (%(ids)s::bigint[]) AND c.rivals IS NULL AND (e.fact, e.source) NOT IN (TABLE left_out) AND NOT EXISTS (
    SELECT FROM evidence other WHERE other.fact = e.fact AND other.grade = 'firm' AND NOT other.undermined
        AND (other.fact, other.source) NOT IN (TABLE left_out)
        AND NOT EXISTS (SELECT FROM contested_evidence WHERE evidence = other.id AND rivals IS NULL)
);

-- clear_disputes --
DELETE FROM dispute WHERE one = ANY (%(ids)s::bigint[]) OR other = ANY (%(ids)s::bigint[]);

-- update_statements --
UPDATE statement s SET confidence = new.confidence, compiled_at = now()
FROM unnest(%(c0)s::bigint[], %(c1)s::double precision[]) new (id, confidence) WHERE s.id = new.id;

-- add_source_reliances --
INSERT INTO source_reliance SELECT unnest(%(ids)s::bigint[]), %(assumption)s;

-- statements_in_disputes --
-- Both sides of every rivalry, whether or not it is in force, and a member of each frame that has several.
SELECT one FROM rivalry UNION SELECT other FROM rivalry
UNION SELECT min(statement) FROM frame GROUP BY key HAVING count(*) > 1;

-- statements_depending_on --
SELECT DISTINCT e.statement FROM source_reliance r JOIN fragment f ON f.source = r.source
    JOIN statement_evidence e ON e.fragment = f.id
WHERE r.assumption = %(assumption)s;

-- add_statement_verdict --
INSERT INTO verdict (
    action, kind, fact, subject_term, predicate, object_term, denied, modality, reviewer, note, objection, rebuttal,
    strength
)
SELECT %(action)s, %(kind)s, id, id, id, id, false, modality, %(reviewer)s, %(note)s, %(objection)s, %(rebuttal)s,
    %(strength)s
FROM statement WHERE id = %(fact)s;

-- add_pair_verdict --
INSERT INTO pair_verdict (action, one, other, confirms, reviewer, note)
VALUES (%(action)s, %(one)s, %(other)s, %(confirms)s, %(reviewer)s, %(note)s);

-- facts_resting_on --
-- The live facts that have no evidence outside the statements.
SELECT f.id, f.status FROM fact f, LATERAL (
    SELECT bool_and(EXISTS (
        SELECT FROM statement_evidence s WHERE s.fragment = e.fragment AND s.statement = ANY (%(ids)s::bigint[])
            AND e.char_end BETWEEN s.char_start + 1 AND s.char_end + 2 AND e.char_start < s.char_end
    )) AS has_no_other FROM evidence e WHERE e.fact = f.id
) own
WHERE f.id = ANY (%(facts)s::bigint[]) AND f.status NOT IN ('deprecated', 'verified') AND own.has_no_other ORDER BY f.id;
