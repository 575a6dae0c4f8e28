-- What settling reads and writes. Each query is led by the ids that a change has reached.

-- stems_of_names --
SELECT stem, short FROM name WHERE id = ANY (%(ids)s::bigint[]);

-- names_by_stem --
-- The names with one of these stems, and those that define one of them as their short name.
SELECT n.*, (SELECT true FROM mention m WHERE m.name = n.id LIMIT 1) IS NOT NULL AS live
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
SELECT c.is_verdict, c.id, c.fact, s.entity, c.predicate, coalesce(o.entity, c.object_term), c.denied, c.modality
FROM (
    SELECT false AS is_verdict, id, fact, subject_name, predicate, object_name, object_term, denied, modality
    FROM evidence WHERE subject_name = ANY (%(ids)s::bigint[]) OR object_name = ANY (%(ids)s::bigint[])
    UNION ALL
    SELECT true, id, fact, subject_name, predicate, object_name, object_term, denied, modality
    FROM verdict WHERE subject_name = ANY (%(ids)s::bigint[]) OR object_name = ANY (%(ids)s::bigint[])
) c
JOIN name s ON s.id = c.subject_name LEFT JOIN name o ON o.id = c.object_name;

-- move_evidence --
UPDATE evidence e SET fact = moved.fact
FROM unnest(%(c0)s::bigint[], %(c1)s::bigint[]) moved (id, fact) WHERE e.id = moved.id;

-- move_verdicts --
UPDATE verdict v SET fact = moved.fact
FROM unnest(%(c0)s::bigint[], %(c1)s::bigint[]) moved (id, fact) WHERE v.id = moved.id;

-- facts_with_predicates_or_objects --
SELECT id FROM fact
WHERE predicate = ANY (%(predicates)s::bigint[]) OR object = ANY (%(objects)s::bigint[]);

-- facts_by_id --
SELECT id, subject, predicate, object, denied, modality, plain, status, confidence
FROM fact WHERE id = ANY (%(ids)s::bigint[]);

-- possible_rivals --
-- The live facts of each subject and predicate that can hold a conflict: it is flagged, or it has a denial.
SELECT f.id, f.subject, f.predicate, f.object, f.denied, f.modality, f.plain, f.status, f.confidence
FROM unnest(%(c0)s::bigint[], %(c1)s::bigint[], %(c2)s::boolean[]) g (subject, predicate, flagged),
    LATERAL (
        SELECT * FROM fact f
        WHERE f.subject = g.subject AND f.predicate = g.predicate AND f.status <> 'deprecated'
            AND (g.flagged OR (
                SELECT true FROM fact d WHERE d.subject = g.subject AND d.predicate = g.predicate AND d.denied LIMIT 1
            ))
        OFFSET 0 -- keeps it a lookup by index for each pair, whatever the statistics say
    ) f;

-- support --
SELECT fact, id, source, grade, score, valid_from, valid_until
FROM evidence WHERE fact = ANY (%(ids)s::bigint[]) ORDER BY grade, score DESC, id;

-- standing_verdicts --
SELECT fact, kind FROM verdict WHERE fact = ANY (%(ids)s::bigint[]) AND undone_at IS NULL;

-- update_facts --
UPDATE fact f SET plain = new.plain, confidence = new.confidence, compiled_at = now()
FROM unnest(%(c0)s::bigint[], %(c1)s::boolean[], %(c2)s::double precision[]) new (id, plain, confidence)
WHERE f.id = new.id;

-- clear_conflicts --
DELETE FROM conflict WHERE fact = ANY (%(ids)s::bigint[]);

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
-- Each source that mentions an entity, with the first fragment that does.
SELECT n.entity, s.profile, s.complete, bool_or(m.is_topic) AS is_topic,
    (array_agg(f.id ORDER BY f.char_start))[1] AS fragment
FROM name n JOIN mention m ON m.name = n.id JOIN fragment f ON f.id = m.fragment JOIN source s ON s.id = f.source
WHERE n.entity = ANY (%(ids)s::bigint[])
GROUP BY n.entity, s.id ORDER BY s.path COLLATE "C";

-- believed_classes --
SELECT subject, object FROM fact
WHERE subject = ANY (%(ids)s::bigint[]) AND predicate = %(type)s AND plain AND status = ANY (%(believed)s::status[]);

-- spoken_of --
-- The predicates with a candidate for an entity, whatever became of it. One with no clear subject counts for every
-- entity that its fragment mentions, and for its source's topic.
WITH names AS (SELECT id, entity FROM name WHERE entity = ANY (%(ids)s::bigint[]))
SELECT n.entity, e.predicate FROM names n JOIN evidence e ON e.subject_name = n.id
UNION
SELECT n.entity, r.predicate FROM names n JOIN rejection r ON r.subject_name = n.id
UNION
SELECT n.entity, r.predicate
FROM names n JOIN mention m ON m.name = n.id JOIN rejection r ON r.fragment = m.fragment
WHERE r.subject_name IS NULL
UNION
SELECT n.entity, r.predicate
FROM names n JOIN mention m ON m.name = n.id AND m.is_topic JOIN fragment first ON first.id = m.fragment
    JOIN fragment f ON f.source = first.source JOIN rejection r ON r.fragment = f.id
WHERE r.subject_name IS NULL;

-- gaps --
SELECT n.entity, g.predicate, g.kind, g.fragment
FROM name n JOIN gap g ON g.subject_name = n.id JOIN fragment f ON f.id = g.fragment JOIN source s ON s.id = f.source
WHERE n.entity = ANY (%(ids)s::bigint[]) ORDER BY s.path COLLATE "C", f.char_start;

-- fragment_extractors --
SELECT f.id, s.extractors FROM fragment f JOIN source s ON s.id = f.source WHERE f.id = ANY (%(ids)s::bigint[]);

-- absences_by_subject --
SELECT id, subject, predicate, kind, reason, fragment, extractor FROM absence WHERE subject = ANY (%(ids)s::bigint[]);

-- delete_absences --
DELETE FROM absence WHERE id = ANY (%(ids)s::bigint[]);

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
