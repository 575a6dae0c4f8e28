-- Erasing a source. A column that holds a term's id has to be listed in erase_unused_terms.

-- forgotten --
SELECT path, location, text_digest, collection, member FROM forgotten;

-- clear_forgotten --
DELETE FROM forgotten;

-- former_sources --
SELECT path, location, text_digest, collection, member FROM former_source;

-- earlier_names --
-- The removed sources that these were before a rename: they had the same text, or these took over half of their words.
WITH quotes AS (
    SELECT quote FROM statement_evidence WHERE fragment IN (SELECT id FROM fragment WHERE source = ANY (%(ids)s::bigint[]))
    UNION SELECT quote FROM past_statement_evidence WHERE source = ANY (%(ids)s::bigint[])
), claims AS (
    SELECT fact FROM testimony WHERE source = ANY (%(ids)s::bigint[])
    UNION SELECT fact FROM evidence WHERE source = ANY (%(ids)s::bigint[])
    UNION SELECT statement FROM statement_evidence WHERE source = ANY (%(ids)s::bigint[])
), texts AS (
    SELECT text_digest FROM source WHERE id = ANY (%(ids)s::bigint[])
    UNION SELECT text_digest FROM past_source WHERE id = ANY (%(ids)s::bigint[])
    UNION SELECT text_digest FROM former_source WHERE id = ANY (%(ids)s::bigint[])
), alike AS (
    SELECT source FROM (
        SELECT source, quote, rank() OVER (PARTITION BY source ORDER BY died DESC) AS age FROM past_statement_evidence
    ) versions WHERE age = 1 GROUP BY source HAVING 2 * count(*) FILTER (WHERE quote IN (TABLE quotes)) >= count(*)
    UNION
    SELECT source FROM testimony GROUP BY source HAVING 2 * count(*) FILTER (WHERE fact IN (TABLE claims)) >= count(*)
)
SELECT path, location, text_digest, collection, member FROM former_source f
WHERE id <> ALL (%(ids)s::bigint[]) AND NOT EXISTS (SELECT FROM source WHERE id = f.id)
    AND (id IN (TABLE alike) OR (text_digest IN (TABLE texts) AND text_digest <> %(empty)s));

-- corrections_to_erase --
-- Those of the erased claims, and those about a thing that no file speaks of any more, undone ones too.
SELECT DISTINCT action FROM verdict v
WHERE stated_as IS NOT NULL AND (
    EXISTS (SELECT FROM verdict WHERE action = v.action AND fact = ANY (%(ids)s::bigint[]))
    OR EXISTS (
        SELECT FROM name own WHERE id IN (v.subject_name, v.object_name) AND entity = ANY (%(entities)s::bigint[])
            AND NOT EXISTS (
                SELECT FROM name n JOIN mention m ON m.name = n.id JOIN fragment f ON f.id = m.fragment
                    JOIN source s ON s.id = f.source
                WHERE n.entity = own.entity AND s.profile IS NOT NULL
            )
    )
);

-- erase_actions --
DELETE FROM verdict WHERE action = ANY (%(ids)s::bigint[]) RETURNING fact;

-- entities_of_names --
SELECT DISTINCT entity FROM name WHERE id = ANY (%(ids)s::bigint[]);

-- facts_to_erase --
-- What the sources once stated and nothing supports now, with the fallen conclusions about the same things,
-- and what others stated under a name that only these sources had.
WITH dead AS (
    SELECT * FROM fact f
    WHERE status = 'deprecated' AND NOT EXISTS (SELECT FROM evidence WHERE fact = f.id)
        AND NOT EXISTS (SELECT FROM proof WHERE fact = f.id)
), stated AS (
    SELECT * FROM dead WHERE id IN (SELECT fact FROM testimony WHERE source = ANY (%(ids)s::bigint[]))
), things AS (
    SELECT subject AS id FROM stated UNION SELECT object FROM stated
), nameless AS (
    SELECT id FROM unnest(%(entities)s::bigint[]) was (id)
    WHERE NOT EXISTS (SELECT FROM name n JOIN mention m ON m.name = n.id WHERE n.entity = was.id)
)
SELECT id FROM stated
UNION
SELECT id FROM dead WHERE subject IN (TABLE nameless) OR object IN (TABLE nameless)
UNION
SELECT id FROM dead d
WHERE NOT EXISTS (SELECT FROM testimony WHERE fact = d.id) AND (subject IN (TABLE things) OR object IN (TABLE things));

-- erase_verdicts --
-- Those on the erased facts, and those that have followed the sources' names to something that was never stated.
-- A rejection that came with the acceptance of an erased fact goes too: it has the same note, and no ground left.
WITH direct AS (
    SELECT id, action, kind FROM verdict v
    WHERE fact = ANY (%(ids)s::bigint[])
        OR (ARRAY[subject_name, object_name] && %(names)s::bigint[] AND NOT EXISTS (SELECT FROM fact WHERE id = v.fact))
)
DELETE FROM verdict WHERE id IN (SELECT id FROM direct) OR action IN (SELECT action FROM direct WHERE kind = 'accept')
RETURNING fact;

-- erase_facts --
-- Their transitions stay: those hold ids, and no text.
WITH said AS (DELETE FROM testimony WHERE fact = ANY (%(ids)s::bigint[]))
DELETE FROM fact WHERE id = ANY (%(ids)s::bigint[]);

-- statements_to_erase --
SELECT id FROM statement s WHERE id IN (SELECT fact FROM testimony WHERE source = ANY (%(ids)s::bigint[]))
    AND NOT EXISTS (SELECT FROM statement_evidence WHERE statement = s.id);

-- erase_pair_verdicts --
-- A dismissal of several statements goes whole, as they share its note.
DELETE FROM pair_verdict
WHERE action IN (SELECT action FROM pair_verdict WHERE one = ANY (%(ids)s::bigint[]) OR other = ANY (%(ids)s::bigint[]))
RETURNING action, one, other;

-- erase_statements --
-- An embedding can be turned back into much of its text.
WITH said AS (DELETE FROM testimony WHERE fact = ANY (%(ids)s::bigint[])),
    vectors AS (DELETE FROM embedding WHERE statement = ANY (%(ids)s::bigint[])),
    near AS (DELETE FROM neighbourhood WHERE statement = ANY (%(ids)s::bigint[]) OR others && %(ids)s::bigint[]),
    readings AS (DELETE FROM reading WHERE statement = ANY (%(ids)s::bigint[])),
    absences AS (DELETE FROM away WHERE statement = ANY (%(ids)s::bigint[])),
    findings AS (DELETE FROM finding WHERE one = ANY (%(ids)s::bigint[]) OR other = ANY (%(ids)s::bigint[])),
    reworded AS (DELETE FROM rewording WHERE ARRAY[statement, earlier] && %(ids)s::bigint[]),
    judged AS (DELETE FROM judgement WHERE one = ANY (%(ids)s::bigint[]) OR other = ANY (%(ids)s::bigint[]))
DELETE FROM statement WHERE id = ANY (%(ids)s::bigint[]);

-- erase_challenges --
-- A model's words can repeat anything that it was shown, so all that it said with one of the sources in view goes,
-- and so do the requests whose replies could. Returns the statements that those words were about.
WITH stated AS (SELECT ARRAY(SELECT fact FROM testimony WHERE source = ANY (%(ids)s::bigint[])) AS ids),
    asked AS (DELETE FROM model_request WHERE purpose = 'challenge' AND shown && (TABLE stated))
DELETE FROM challenge WHERE shown && (TABLE stated) RETURNING one, other;

-- erase_past_opinions --
-- Those on the statements, and those of which nothing says any more what the model was shown.
WITH disputes AS (
    UPDATE past_dispute d SET opinion = NULL
    WHERE opinion IS NOT NULL AND (
        ARRAY[one, other] <@ %(ids)s::bigint[] OR NOT EXISTS (SELECT FROM challenge c WHERE (c.one, c.other) = (d.one, d.other))
    ) RETURNING one, other
)
DELETE FROM past_argument
WHERE model IS NOT NULL AND (fact = ANY (%(ids)s::bigint[]) OR fact IN (SELECT unnest(ARRAY[one, other]) FROM disputes));

-- erase_unused_requests --
-- As with extractions, nothing says which source an answered request was made for. A failure can quote a reply.
WITH unused AS (
    DELETE FROM model_request r WHERE CASE purpose
        WHEN 'extract' THEN NOT EXISTS (SELECT FROM awaited WHERE request = r.id)
        ELSE NOT EXISTS (SELECT FROM indexed_statement WHERE id = ANY (r.own))
    END RETURNING id
)
UPDATE model_request SET failure = NULL WHERE failure IS NOT NULL AND id NOT IN (TABLE unused);

-- erase_former_sources --
WITH said AS (DELETE FROM testimony WHERE source = ANY (%(ids)s::bigint[]))
DELETE FROM former_source WHERE id = ANY (%(ids)s::bigint[]);

-- erase_unused_names --
-- A merge or a split goes too, if one of its names is in no text any more.
WITH rulings AS (
    DELETE FROM identity_verdict v
    WHERE EXISTS (
        SELECT FROM (VALUES (v.one_stem), (v.other_stem)) ruled (stem)
        WHERE NOT EXISTS (
            SELECT FROM name n JOIN mention m ON m.name = n.id WHERE n.stem = ruled.stem OR n.lookup = ruled.stem
        )
    )
), splits AS (
    DELETE FROM source_split s WHERE EXISTS (
        SELECT FROM unnest(stems) ruled (stem)
        WHERE NOT EXISTS (SELECT FROM name n JOIN mention m ON m.name = n.id WHERE split_part(n.stem, %(mark)s, 1) = ruled.stem)
    )
)
DELETE FROM name n
WHERE NOT EXISTS (SELECT FROM mention WHERE name = n.id) AND NOT EXISTS (SELECT FROM verdict WHERE subject_name = n.id)
    AND NOT EXISTS (SELECT FROM verdict WHERE object_name = n.id);

-- erase_unused_entities --
WITH erased AS (
    DELETE FROM entity e
    WHERE NOT EXISTS (SELECT FROM name WHERE entity = e.id) AND NOT EXISTS (SELECT FROM fact WHERE subject = e.id)
        AND NOT EXISTS (SELECT FROM fact WHERE object = e.id)
    RETURNING id
)
DELETE FROM absence_change WHERE subject IN (TABLE erased);

-- erase_unused_extractions --
-- Nothing says which source an old extraction was made for, so all that no fragment uses go.
DELETE FROM extraction WHERE key IN (SELECT key FROM extraction EXCEPT SELECT unnest(extractions) FROM fragment);

-- erase_unused_terms --
DELETE FROM term WHERE id IN (
    SELECT id FROM term
    EXCEPT
    SELECT unnest(held) FROM (
        SELECT ARRAY[name] FROM profile
        UNION ALL SELECT ARRAY[id, path_term, extractors, url, owner, date, edition, language] FROM source
        UNION ALL SELECT ARRAY[id, heading, url, owner, date] FROM fragment
        UNION ALL SELECT ARRAY[id, label] FROM entity
        UNION ALL SELECT ARRAY[entity] FROM name
        UNION ALL SELECT ARRAY[id, quote, extractor, model, basis, reasoning, valid_from, valid_until] FROM evidence
        UNION ALL SELECT ARRAY[predicate, extractor, model] FROM rejection
        UNION ALL SELECT ARRAY[predicate] FROM gap
        UNION ALL SELECT ARRAY[id, subject, predicate, object] FROM fact
        UNION ALL SELECT ARRAY[subject, predicate, object] FROM proof
        UNION ALL SELECT ARRAY[id, objection, rebuttal, actor, rebutter, question, position, rebuttal_fails, edit, model]
            FROM argument
        UNION ALL SELECT ARRAY[id, key, text, impact, scope, origin] FROM assumption
        UNION ALL SELECT ARRAY[id, concept] FROM coverage
        UNION ALL SELECT ARRAY[id, question] FROM asked_question
        UNION ALL SELECT ARRAY[id, predicate, reason, extractor] FROM absence
        UNION ALL SELECT ARRAY[subject, predicate] FROM absence_change
        UNION ALL SELECT ARRAY[subject_term, predicate, object_term] FROM verdict
        UNION ALL SELECT ARRAY[fact, actor] FROM transition
        UNION ALL SELECT ARRAY[id, text, scope, scope_parts] FROM statement
        UNION ALL SELECT ARRAY[id, quote] FROM statement_evidence
        UNION ALL SELECT ARRAY[id, value, unit] FROM quantity
        UNION ALL SELECT ARRAY[id] FROM graph
        UNION ALL SELECT ARRAY[subject, predicate, object] FROM quad
        UNION ALL SELECT ARRAY[name] FROM past_profile
        UNION ALL SELECT ARRAY[id, path_term, extractors, url, owner, date, edition, language] FROM past_source
        UNION ALL SELECT ARRAY[id, heading, url, owner, date] FROM past_fragment
        UNION ALL SELECT ARRAY[id, label] FROM past_entity
        UNION ALL SELECT ARRAY[entity] FROM past_name
        UNION ALL SELECT ARRAY[id, quote, extractor, model, basis, reasoning, valid_from, valid_until] FROM past_evidence
        UNION ALL SELECT ARRAY[id, subject, predicate, object] FROM past_fact
        UNION ALL SELECT ARRAY[subject, predicate, object] FROM past_proof
        UNION ALL SELECT ARRAY[id, objection, rebuttal, actor, rebutter, question, position, rebuttal_fails, edit, model]
            FROM past_argument
        UNION ALL SELECT ARRAY[id, key, text, impact, scope, origin] FROM past_assumption
        UNION ALL SELECT ARRAY[id, concept] FROM past_coverage
        UNION ALL SELECT ARRAY[id, predicate, reason, extractor] FROM past_absence
        UNION ALL SELECT ARRAY[subject_term, predicate, object_term] FROM past_verdict
        UNION ALL SELECT ARRAY[id, text, scope, scope_parts] FROM past_statement
        UNION ALL SELECT ARRAY[id, quote] FROM past_statement_evidence
        UNION ALL SELECT ARRAY[id, value, unit] FROM past_quantity
    ) used (held)
);
