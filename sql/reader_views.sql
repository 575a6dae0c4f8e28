-- Each table as a reader sees it. A reader's transaction has these views first on its search path, so every query obeys
-- them. A table that is not listed here is empty for a reader.
--
-- {name} is the table itself, or its rows at the time that is asked about, and a bare name is a view above.
-- riverbank/store/reader_views.py expands these:
--
--   admits(audience)  the reader is in the audience
--   may_read(id)      `restricted` doesn't have the id, or has it with an audience that admits the reader
--   is_open(id)       the same as a function, which costs more for each row and less for each query
--   sees_claim(id)    the reader sees a fact or a statement that is not deprecated


-- What belongs to no source: settings, profiles and reference data. A term is reached only by its id, which is a hash
-- of it, and which a reader gets from the rows that they see.

-- migration --
TABLE {migration}

-- setting --
TABLE {setting}

-- legal_transition --
TABLE {legal_transition}

-- profile --
-- Its file may lie in a restricted folder.
SELECT digest, name, body, NULL::jsonb AS origin, born FROM {profile}

-- lifted_boundary --
TABLE {lifted_boundary}

-- followed_folder --
TABLE {followed_folder}

-- theory --
TABLE {theory}

-- graph --
TABLE {graph}

-- quad --
TABLE {quad}

-- term --
TABLE {term}

-- outcome --
TABLE {outcome}

-- imported_verdict --
TABLE {imported_verdict}

-- audience --
SELECT * FROM {audience} t WHERE admits(t.id)

-- restricted --
SELECT * FROM {restricted} t WHERE admits(t.audience)


-- Sources, and what was read in them

-- source --
SELECT * FROM {source} t WHERE may_read(t.id)

-- past_source --
SELECT * FROM {past_source} t WHERE may_read(t.id)

-- former_source --
SELECT * FROM {former_source} t WHERE may_read(t.id)

-- collection --
SELECT * FROM {collection} t WHERE EXISTS (SELECT FROM source WHERE collection = t.id)

-- fragment --
SELECT * FROM {fragment} t WHERE may_read(t.source)

-- handle --
SELECT * FROM {handle} t WHERE may_read(t.source)

-- acronym --
SELECT * FROM {acronym} t WHERE may_read(t.source)

-- guard --
SELECT * FROM {guard} t WHERE may_read(t.source)

-- awaited --
SELECT * FROM {awaited} t WHERE may_read(t.source)

-- source_reliance --
SELECT * FROM {source_reliance} t WHERE may_read(t.source)

-- surroundings --
-- What a source was told of its site may name others.
SELECT source, '[]'::text AS refers_to, '[]'::text AS given FROM {surroundings} t WHERE may_read(t.source)

-- mention --
SELECT * FROM {mention} t WHERE (SELECT true FROM fragment WHERE id = t.fragment)

-- rejection --
SELECT * FROM {rejection} t WHERE (SELECT true FROM fragment WHERE id = t.fragment)

-- gap --
SELECT * FROM {gap} t WHERE (SELECT true FROM fragment WHERE id = t.fragment)

-- replay --
SELECT * FROM {replay} t WHERE EXISTS (SELECT FROM fragment WHERE t.extraction = ANY (extractions))

-- word --
SELECT id, fragments - hidden AS fragments FROM {word} t, LATERAL (
    SELECT coalesce(sum(w.fragments), 0)::integer AS hidden FROM {restricted_word} w WHERE w.id = t.id AND NOT admits(w.audience)
) others WHERE fragments > hidden

-- evidence --
-- A claim that an open archive shares with a restricted page in force is restricted.
SELECT * FROM {evidence} t WHERE may_read(t.source) AND (t.standing <> 'archived' OR is_open(t.fact))

-- statement_evidence --
SELECT * FROM {statement_evidence} t WHERE may_read(t.source) AND (t.standing <> 'archived' OR is_open(t.statement))

-- past_evidence --
SELECT * FROM {past_evidence} t WHERE may_read(t.source) AND may_read(t.fact)

-- past_statement_evidence --
SELECT * FROM {past_statement_evidence} t WHERE may_read(t.source) AND may_read(t.statement)

-- reliance --
SELECT * FROM {reliance} t WHERE (SELECT true FROM evidence WHERE id = t.evidence)

-- assumption --
SELECT * FROM {assumption} t
WHERE EXISTS (SELECT FROM source_reliance WHERE assumption = t.id) OR EXISTS (SELECT FROM reliance WHERE assumption = t.id)

-- invalidation --
-- Only the owner invalidates, with every source in view.
SELECT assumption, reviewer, NULL::text AS note, given_at, undone_at, undone_by, born
FROM {invalidation} t WHERE t.assumption IN (SELECT id FROM assumption)

-- source_split --
-- Its pattern is only compared with the paths of the reader's own sources.
SELECT action, stems, pattern, ''::text AS reviewer, NULL::text AS note, given_at, undone_at, NULL::text AS undone_by
FROM {source_split}


-- Claims, names and entities. `restricted` says who may read them today. At an earlier time, the reader's own sources
-- must have given them then.

-- proof --
SELECT * FROM {proof} t
WHERE (t.audience IS NULL OR admits(t.audience))
    AND NOT EXISTS (SELECT FROM unnest(t.premises || t.fact || t.subject || t.object) part WHERE NOT is_open(part))

-- past_proof --
SELECT * FROM {past_proof} t
WHERE (t.audience IS NULL OR admits(t.audience))
    AND NOT EXISTS (SELECT FROM unnest(t.premises || t.fact || t.subject || t.object) part WHERE NOT is_open(part))

-- fact --
-- A deprecated fact may be about an entity that has since lost all its open names.
SELECT * FROM {fact} t
WHERE may_read(t.id) AND ((t.status <> 'deprecated' AND NOT {looking_back}) OR (is_open(t.subject) AND is_open(t.object)))
    AND (
        NOT {looking_back} OR EXISTS (SELECT FROM evidence WHERE fact = t.id) OR EXISTS (SELECT FROM proof WHERE fact = t.id)
        OR (t.status = 'deprecated' AND EXISTS (SELECT FROM past_evidence WHERE fact = t.id AND born < t.born))
    )

-- statement --
SELECT * FROM {statement} t
WHERE may_read(t.id) AND (
    NOT {looking_back} OR EXISTS (SELECT FROM statement_evidence WHERE statement = t.id)
    OR (t.status = 'deprecated' AND EXISTS (SELECT FROM past_statement_evidence WHERE statement = t.id AND born < t.born))
)

-- claim --
SELECT id FROM fact UNION ALL SELECT id FROM statement

-- quantity --
SELECT * FROM {quantity} t WHERE sees_claim(t.statement)

-- testimony --
SELECT * FROM {testimony} t WHERE may_read(t.source) AND may_read(t.fact)

-- rewording --
SELECT * FROM {rewording} t WHERE may_read(t.statement) AND may_read(t.earlier)

-- tally --
SELECT status, (SELECT count(*) FROM fact WHERE status = t.status) AS facts,
    (SELECT count(*) FROM statement WHERE status = t.status) AS statements
FROM riverbank.tally t

-- name --
SELECT * FROM {name} t
WHERE may_read(t.id) AND may_read(t.entity) AND (
    NOT {looking_back} OR EXISTS (SELECT FROM mention WHERE name = t.id)
    OR EXISTS (SELECT FROM evidence WHERE t.id IN (subject_name, object_name))
)

-- identity_verdict --
SELECT id, action, same, one_stem, one_qualifier, other_stem, other_qualifier, ''::text AS reviewer, NULL::text AS note,
    given_at, undone_at, NULL::text AS undone_by
FROM {identity_verdict} t
WHERE EXISTS (SELECT FROM name WHERE (stem, qualifier) = (t.one_stem, t.one_qualifier))
    AND EXISTS (SELECT FROM name WHERE (stem, qualifier) = (t.other_stem, t.other_qualifier))

-- absence --
SELECT * FROM {absence} t WHERE may_read(t.id) AND may_read(t.subject) AND (SELECT true FROM fragment WHERE id = t.fragment)

-- entity --
-- An earlier label may have come from a source that is restricted by now, so each has today's.
SELECT id, label, born, in_graph AND (
    SELECT true FROM name n WHERE n.entity = t.id AND (
        (SELECT true FROM evidence WHERE subject_name = n.id LIMIT 1)
        OR (SELECT true FROM evidence WHERE object_name = n.id LIMIT 1)
        OR (SELECT true FROM absence WHERE subject = t.id LIMIT 1)
    ) LIMIT 1
) IS TRUE AS in_graph
FROM riverbank.entity t WHERE may_read(t.id) AND (NOT {looking_back} OR EXISTS (SELECT FROM name WHERE entity = t.id))

-- coverage --
SELECT id, concept, riverbank.coverage_level(concept) AS level, born FROM {coverage}


-- Conflicts

-- withheld_opinion --
-- The pairs about which a model spoke with something in view that the reader may not read. Nothing says what it
-- had in view for a past opinion whose challenge has been discarded.
SELECT one, other FROM {challenge} t WHERE EXISTS (SELECT FROM unnest(t.shown) part WHERE NOT is_open(part))
UNION ALL
SELECT one, other FROM {dispute} t WHERE {looking_back} AND opinion IS NOT NULL
    AND NOT EXISTS (SELECT FROM {challenge} c WHERE (c.one, c.other) = (t.one, t.other) AND c.answered_at <= t.born)

-- challenge --
-- It says only that a pair has been challenged. A verdict that was given in hidden sections stands for the reader's
-- own, unless the pair waits for another.
SELECT one, other, CASE
        WHEN EXISTS (SELECT FROM unnest(t.shown) part WHERE NOT is_open(part))
            AND NOT EXISTS (SELECT FROM {model_request} WHERE purpose = 'challenge' AND own @> ARRAY[t.one, t.other])
        THEN (SELECT ARRAY[a.digest, b.digest] FROM riverbank.section_of(t.one) a, riverbank.section_of(t.other) b)
        ELSE sections
    END AS sections, asked_at, '{{}}'::bigint[] AS shown, NULL::text AS rivalry, answered_at, choice
FROM {challenge} t WHERE is_open(t.one) AND is_open(t.other)

-- rivalry --
SELECT one, other, judge, kind, one_start, one_end, other_start, other_end, is_sure, score, needs_distance, later,
    CASE WHEN NOT EXISTS (SELECT FROM withheld_opinion w WHERE (w.one, w.other) = (t.one, t.other)) THEN opinion END AS opinion
FROM {rivalry} t WHERE may_read(t.one) AND may_read(t.other)

-- dispute --
SELECT one, other, kind, one_start, one_end, other_start, other_end, is_sure, score, is_reported, judge, overrules, born,
    CASE WHEN NOT EXISTS (SELECT FROM withheld_opinion w WHERE (w.one, w.other) = (t.one, t.other)) THEN opinion END AS opinion
FROM {dispute} t WHERE sees_claim(t.one) AND sees_claim(t.other)

-- conflict --
-- A claim is in a conflict only for a reader who sees one of its rivals, unless it has none.
SELECT * FROM {conflict} t WHERE sees_claim(t.fact) AND (
    (SELECT true FROM unnest(t.rivals) rival WHERE sees_claim(rival) LIMIT 1)
    OR (t.rivals IS NULL AND (
        (SELECT true FROM {conflict} c WHERE c.id = t.id AND c.fact <> t.fact LIMIT 1) IS NULL
        OR (SELECT true FROM {conflict} c WHERE c.id = t.id AND c.fact <> t.fact AND sees_claim(c.fact) LIMIT 1)
    ))
)

-- given_claim --
-- When the reader's own sources gave each claim.
SELECT fact AS claim, born, timestamptz 'infinity' AS died FROM evidence
UNION ALL SELECT fact, born, died FROM past_evidence
UNION ALL SELECT statement, born, 'infinity' FROM statement_evidence
UNION ALL SELECT statement, born, died FROM past_statement_evidence
UNION ALL SELECT fact, born, 'infinity' FROM proof
UNION ALL SELECT fact, born, died FROM past_proof

-- past_conflict --
-- As `conflict` was when the row began. A claim that is open today may have been only a restricted source's then.
SELECT * FROM {past_conflict} t
WHERE (SELECT true FROM given_claim g WHERE g.claim = t.fact AND g.born <= t.born AND g.died > t.born LIMIT 1) AND (
    SELECT coalesce(bool_or(
        EXISTS (SELECT FROM given_claim g WHERE g.claim = rival AND g.born <= t.born AND g.died > t.born)
    ), t.rivals IS NULL)
    FROM unnest(coalesce(t.rivals, ARRAY(
        SELECT fact FROM {past_conflict} WHERE id = t.id AND fact <> t.fact UNION SELECT fact FROM {conflict} WHERE id = t.id AND fact <> t.fact
    ))) rival
)

-- contested_evidence --
SELECT * FROM {contested_evidence} t
WHERE (SELECT true FROM evidence WHERE id = t.evidence)
    AND (t.rivals IS NULL OR (SELECT true FROM unnest(t.rivals) rival WHERE is_open(rival) LIMIT 1))

-- departure --
SELECT * FROM {departure} t WHERE (SELECT true FROM fact WHERE id = t.fact) AND (SELECT true FROM fact WHERE id = t.norm)

-- argument --
SELECT * FROM {argument} t
WHERE sees_claim(t.fact) AND t.about IS NOT NULL
    AND NOT EXISTS (SELECT FROM unnest(t.about) part WHERE NOT is_open(part))
    AND (t.kind = 'objection' OR (SELECT true FROM conflict WHERE fact = t.fact LIMIT 1))
    AND NOT EXISTS (
        SELECT FROM withheld_opinion w WHERE ARRAY[w.one, w.other] && (t.about || t.fact) AND is_open(w.one) AND is_open(w.other)
    )


-- What the judges keep of each statement

-- indexed_statement --
SELECT * FROM {indexed_statement} t WHERE may_read(t.id)

-- frame --
SELECT * FROM {frame} t WHERE may_read(t.statement)

-- embedding --
SELECT * FROM {embedding} t WHERE may_read(t.statement)

-- neighbourhood --
SELECT statement, settings, place, '{{}}'::bigint[] AS others, farthest, is_restricted
FROM {neighbourhood} t WHERE may_read(t.statement)

-- pending_statement --
-- With those whose follow-up waits, as that request may be hidden.
SELECT * FROM (TABLE {pending_statement} UNION SELECT unnest(own) FROM {model_request} WHERE purpose = 'read') t
WHERE may_read(t.id)

-- reading --
-- A statement whose follow-up waits is not read yet, even if that request is hidden.
SELECT * FROM {reading} t
WHERE may_read(t.statement) AND t.statement NOT IN (SELECT unnest(own) FROM {model_request} WHERE purpose = 'read')

-- away --
SELECT * FROM {away} t WHERE may_read(t.statement)

-- finding --
SELECT * FROM {finding} t WHERE may_read(t.one) AND may_read(t.other)

-- model_request --
-- A reading leaves drafts out, so the reader needs more than a draft of each statement that it shows. A failure
-- can quote the reply to a prompt that was written for someone else.
SELECT id, asked_at, purpose, plan, own, shown, batch, reply,
    CASE WHEN failure IS NOT NULL THEN 'the last try gave no usable reply' END AS failure
FROM {model_request} t WHERE CASE purpose
    WHEN 'extract' THEN EXISTS (SELECT FROM awaited WHERE request = t.id)
    ELSE NOT EXISTS (
        SELECT FROM unnest(t.own || t.shown) part
        WHERE NOT is_open(part)
            OR NOT (SELECT bool_or(is_open(e.source)) FROM {statement_evidence} e WHERE e.statement = part AND e.standing < 'draft')
    )
END


-- Verdicts and history

-- withheld_note --
-- The verdicts whose reviewers had something in view that the reader may not read.
SELECT action FROM {verdict_basis} t WHERE NOT is_open(t.seen)

-- verdict --
SELECT id, action, kind, fact, subject_name, subject_term, predicate, object_name, object_term, denied, modality, reviewer,
    strength, given_at, undone_at, undone_by, stated_as, words, born,
    CASE WHEN is_open THEN note END AS note, CASE WHEN is_open THEN undone_note END AS undone_note,
    CASE WHEN is_open OR objection IS NULL THEN objection ELSE '{withheld}' END AS objection,
    CASE WHEN is_open OR rebuttal IS NULL THEN rebuttal ELSE '{withheld}' END AS rebuttal
FROM {verdict} t, LATERAL (SELECT NOT EXISTS (SELECT FROM withheld_note WHERE action = t.action) AS is_open) note_of
WHERE (SELECT true FROM claim WHERE id = t.fact)

-- pair_verdict --
SELECT id, action, one, other, confirms, reviewer, given_at, undone_at, undone_by, born,
    CASE WHEN is_open THEN note END AS note, CASE WHEN is_open THEN undone_note END AS undone_note
FROM {pair_verdict} t, LATERAL (SELECT NOT EXISTS (SELECT FROM withheld_note WHERE action = t.action) AS is_open) note_of
WHERE may_read(t.one) AND may_read(t.other)

-- transition --
SELECT * FROM {transition} t WHERE (SELECT true FROM claim WHERE id = t.fact)

-- absence_change --
-- An absence that a restricted source has ended just goes.
SELECT * FROM {absence_change} t WHERE CASE WHEN opened
    THEN EXISTS (SELECT FROM absence WHERE subject = t.subject AND predicate = t.predicate)
    ELSE EXISTS (SELECT FROM fact WHERE subject = t.subject AND predicate = t.predicate)
END

-- closed_fix --
SELECT run, source, statement, CASE WHEN is_open(t.successor) THEN successor END AS successor, edition, opened_at, closed_at
FROM {closed_fix} t WHERE may_read(t.source) AND may_read(t.statement)

-- moved_source --
SELECT * FROM {moved_source} t WHERE may_read(t.former) AND may_read(t.source)

-- run --
SELECT * FROM {run} t
WHERE (SELECT true FROM transition WHERE run = t.id LIMIT 1) OR (SELECT true FROM absence_change WHERE run = t.id LIMIT 1)
    OR (SELECT true FROM closed_fix WHERE run = t.id LIMIT 1) OR (SELECT true FROM moved_source WHERE run = t.id LIMIT 1)
