-- What settling reads and writes. Each query is led by the ids that a change has reached.

-- stems_of_names --
SELECT stem, short FROM name WHERE id = ANY (%(ids)s::bigint[]);

-- names_by_stem --
-- The names with one of these stems, and those that define one of them as their short name.
SELECT id, written, stem, qualifier, rank, namespace, short, lookup, handle, entity,
    (SELECT true FROM mention m WHERE m.name = n.id LIMIT 1) IS NOT NULL AS live
FROM name n WHERE stem = ANY (%(stems)s::text[]) OR (short <> '' AND short = ANY (%(stems)s::text[]));

-- drop_names --
-- Returns those that went: a verdict keeps its names.
DELETE FROM name n WHERE id = ANY (%(ids)s::bigint[])
    AND NOT EXISTS (SELECT FROM verdict v WHERE v.subject_name = n.id)
    AND NOT EXISTS (SELECT FROM verdict v WHERE v.object_name = n.id)
RETURNING id;

-- move_names --
UPDATE name n SET entity = moved.entity
FROM unnest(%(c0)s::bigint[], %(c1)s::bigint[]) moved (id, entity) WHERE n.id = moved.id;

-- entity_labels --
SELECT id, label FROM entity WHERE id = ANY (%(ids)s::bigint[]);

-- relabel_entities --
UPDATE entity e SET label = new.label
FROM unnest(%(c0)s::bigint[], %(c1)s::bigint[]) new (id, label) WHERE e.id = new.id;

-- claims_with_names --
-- The evidence and the verdicts that use one of these names, each with the entities that its names now stand for.
SELECT c.is_verdict, c.id, c.fact, coalesce(s.entity, c.subject_term) AS subject, c.predicate,
    coalesce(o.entity, c.object_term) AS object, c.denied, c.modality
FROM (
    SELECT false AS is_verdict, id, fact, subject_name, NULL::bigint AS subject_term, predicate, object_name,
        object_term, denied, modality
    FROM evidence WHERE subject_name = ANY (%(ids)s::bigint[]) OR object_name = ANY (%(ids)s::bigint[])
    UNION ALL
    SELECT true, id, fact, subject_name, subject_term, predicate, object_name, object_term, denied, modality
    FROM verdict WHERE subject_name = ANY (%(ids)s::bigint[]) OR object_name = ANY (%(ids)s::bigint[])
) c
LEFT JOIN name s ON s.id = c.subject_name LEFT JOIN name o ON o.id = c.object_name;

-- move_evidence --
WITH moved (id, fact) AS (SELECT * FROM unnest(%(c0)s::bigint[], %(c1)s::bigint[])), noted AS (
    INSERT INTO testimony SELECT e.source, e.fact FROM evidence e JOIN moved USING (id) ON CONFLICT DO NOTHING
)
UPDATE evidence e SET fact = moved.fact FROM moved WHERE e.id = moved.id;

-- move_verdicts --
UPDATE verdict v SET fact = moved.fact
FROM unnest(%(c0)s::bigint[], %(c1)s::bigint[]) moved (id, fact) WHERE v.id = moved.id;

-- facts_with_predicates --
SELECT id FROM fact WHERE predicate = ANY (%(ids)s::bigint[]) OR %(everything)s;

-- facts_with_objects --
SELECT id FROM fact WHERE object = ANY (%(ids)s::bigint[]);

-- keys_by_id --
-- What the facts state. A conclusion that is withdrawn has a proof and need not be a stored fact.
SELECT id, subject, predicate, object, denied, modality FROM fact WHERE id = ANY (%(ids)s::bigint[])
UNION ALL
SELECT fact, subject, predicate, object, false, 'is' FROM proof WHERE fact = ANY (%(ids)s::bigint[]) AND depth > 0;

-- facts_by_id --
SELECT id, subject, predicate, object, denied, modality, plain, status, confidence
FROM fact WHERE id = ANY (%(ids)s::bigint[]);

-- possible_rivals --
-- What is stated or derivable for each subject and predicate that can hold a conflict: it is flagged, or has a denial.
SELECT r.*
FROM unnest(%(c0)s::bigint[], %(c1)s::bigint[], %(c2)s::boolean[]) g (subject, predicate, flagged),
    LATERAL (
        SELECT id, subject, predicate, object, denied, modality FROM fact
        WHERE subject = g.subject AND predicate = g.predicate AND status <> 'deprecated'
        UNION ALL
        SELECT fact, subject, predicate, object, false, 'is' FROM proof
        WHERE subject = g.subject AND predicate = g.predicate AND stratum = 1 AND depth > 0
        OFFSET 0 -- keeps it a lookup by index for each pair, whatever the statistics say
    ) r
WHERE g.flagged OR (SELECT true FROM fact WHERE subject = g.subject AND predicate = g.predicate AND denied LIMIT 1);

-- support --
-- The best evidence of each fact, in order.
SELECT e.* FROM unnest(%(ids)s::bigint[]) f (id), LATERAL (
    SELECT fact, id, source, grade, score, valid_from, valid_until, paragraph, undermined, standing FROM evidence
    WHERE fact = f.id ORDER BY standing = 'archived', undermined, grade, score DESC, id LIMIT %(most)s
) e
ORDER BY e.standing = 'archived', e.undermined, e.grade, e.score DESC, e.id;

-- places_of --
-- Where, when and how far each of the facts or statements is in force, once for each way in which its evidence differs.
-- In this query and the next, `claims` and `sources` pair claims with sources that don't count.
SELECT DISTINCT w.id, e.standing, f.edition, f.is_latest, f.translation, e.as_of,
    (SELECT lexical FROM term WHERE id = coalesce(f.date, CASE WHEN s.date_is_stated THEN s.date END)) AS dated
FROM unnest(%(ids)s::bigint[]) w (id), LATERAL (
    SELECT fragment, standing, as_of FROM evidence WHERE fact = w.id AND standing <> 'archived'
    UNION ALL
    SELECT fragment, standing, as_of FROM statement_evidence WHERE statement = w.id AND standing <> 'archived'
) e JOIN fragment f ON f.id = e.fragment JOIN source s ON s.id = f.source
WHERE (w.id, s.id) NOT IN (SELECT * FROM unnest(%(claims)s::bigint[], %(sources)s::bigint[]));

-- witnesses --
SELECT e.*, s.authority, CASE WHEN s.date_is_stated THEN s.date END AS date
FROM unnest(%(ids)s::bigint[]) f (id), LATERAL (
    SELECT fact, id, source, grade, score, paragraph, quote FROM evidence
    WHERE fact = f.id AND NOT undermined AND standing <> 'archived'
        AND (fact, source) NOT IN (SELECT * FROM unnest(%(claims)s::bigint[], %(sources)s::bigint[]))
    ORDER BY undermined, grade, score DESC, id LIMIT 64
) e JOIN source s ON s.id = e.source
ORDER BY e.grade, s.authority DESC, e.score DESC, e.id;

-- update_facts --
UPDATE fact f SET plain = new.plain, confidence = new.confidence, compiled_at = now()
FROM unnest(%(c0)s::bigint[], %(c1)s::boolean[], %(c2)s::double precision[]) new (id, plain, confidence)
WHERE f.id = new.id;

-- clear_conflicts --
WITH arguments AS (DELETE FROM argument WHERE fact = ANY (%(ids)s::bigint[])),
    departures AS (DELETE FROM departure WHERE fact = ANY (%(ids)s::bigint[]) OR norm = ANY (%(ids)s::bigint[]))
DELETE FROM conflict WHERE fact = ANY (%(ids)s::bigint[]) RETURNING fact;

-- coverage --
SELECT id, concept, level FROM coverage;

-- coverage_levels --
SELECT id, coverage_level(id) FROM unnest(%(ids)s::bigint[]) id;

-- absence_subjects --
-- Those of the entities that an absence rule could apply to, or that the text says lack something.
SELECT subject FROM fact
WHERE subject = ANY (%(ids)s::bigint[]) AND predicate = %(type)s AND object = ANY (%(classes)s::bigint[])
UNION
SELECT n.entity FROM name n JOIN gap g ON g.subject_name = n.id
WHERE n.entity = ANY (%(ids)s::bigint[]) AND g.kind = 'stated_none'
UNION
SELECT n.entity FROM name n
WHERE %(topics)s AND n.entity = ANY (%(ids)s::bigint[])
    AND EXISTS (SELECT FROM mention m WHERE m.name = n.id AND m.is_topic);

-- readings --
-- Each source that mentions an entity, with the first fragment that does. Here and in `gaps`, restricted ones come last.
SELECT n.entity, s.profile, s.complete, s.unsearched, bool_or(m.is_topic) AS is_topic,
    (array_agg(f.id ORDER BY f.char_start))[1] AS fragment
FROM name n JOIN mention m ON m.name = n.id JOIN fragment f ON f.id = m.fragment JOIN source s ON s.id = f.source
WHERE n.entity = ANY (%(ids)s::bigint[]) AND s.profile IS NOT NULL
GROUP BY n.entity, s.id ORDER BY EXISTS (SELECT FROM restricted WHERE id = s.id), s.path COLLATE "C";

-- believed_classes --
SELECT subject, object, id FROM fact
WHERE subject = ANY (%(ids)s::bigint[]) AND predicate = %(type)s AND plain AND status = ANY (%(believed)s::status[]);

-- spoken_of --
-- The predicates with a candidate for an entity, whatever became of it. One with no clear subject counts for every
-- entity that its fragment mentions, and for its source's topic.
WITH names AS (SELECT id, entity FROM name WHERE entity = ANY (%(ids)s::bigint[]))
SELECT n.entity, e.predicate FROM names n JOIN evidence e ON e.subject_name = n.id
UNION
SELECT subject, predicate FROM proof WHERE subject = ANY (%(ids)s::bigint[])
UNION
SELECT n.entity, r.predicate FROM names n JOIN rejection r ON r.subject_name = n.id
WHERE r.predicate IS NOT NULL
UNION
SELECT n.entity, r.predicate
FROM names n JOIN mention m ON m.name = n.id JOIN rejection r ON r.fragment = m.fragment
WHERE r.subject_name IS NULL AND r.predicate IS NOT NULL
UNION
SELECT n.entity, r.predicate
FROM names n JOIN mention m ON m.name = n.id AND m.is_topic JOIN fragment first ON first.id = m.fragment
    JOIN fragment f ON f.source = first.source JOIN rejection r ON r.fragment = f.id
WHERE r.subject_name IS NULL AND r.predicate IS NOT NULL;

-- gaps --
SELECT n.entity, g.predicate, g.kind, g.fragment
FROM name n JOIN gap g ON g.subject_name = n.id JOIN fragment f ON f.id = g.fragment JOIN source s ON s.id = f.source
WHERE n.entity = ANY (%(ids)s::bigint[]) ORDER BY EXISTS (SELECT FROM restricted WHERE id = s.id), s.path COLLATE "C", f.char_start;

-- fragment_extractors --
SELECT f.id, s.extractors, f.source FROM fragment f JOIN source s ON s.id = f.source WHERE f.id = ANY (%(ids)s::bigint[]);

-- absences_by_subject --
SELECT id, subject, predicate, kind, reason, fragment, extractor FROM absence WHERE subject = ANY (%(ids)s::bigint[]);

-- mark_entities --
-- An entity is in the graph while some evidence or absence is about it.
UPDATE entity SET in_graph = NOT in_graph
WHERE id = ANY (%(ids)s::bigint[]) AND in_graph <> ((
    SELECT true FROM name n
    WHERE n.entity = entity.id AND (
        (SELECT true FROM evidence e WHERE e.subject_name = n.id LIMIT 1)
        OR (SELECT true FROM evidence e WHERE e.object_name = n.id LIMIT 1)
        OR (SELECT true FROM absence a WHERE a.subject = n.entity LIMIT 1)
    ) LIMIT 1
) IS TRUE);
