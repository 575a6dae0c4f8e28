-- The store's past. sql/migrations/0004_history.sql says how it is kept.

-- history_from --
-- When an older store was upgraded, if this is one.
SELECT to_timestamp(value::double precision) FROM setting WHERE key = 'history_from';

-- look_back --
SELECT look_back(%(at)s);

-- run_at --
SELECT coalesce(max(id), 0) FROM run WHERE at <= %(at)s;

-- former_evidence --
-- Each quote that a fact or a statement has lost, at its last place, the latest first.
WITH versions AS (
    SELECT source, quote, line, page, born, died FROM past_evidence WHERE fact = %(fact)s
    UNION ALL SELECT source, quote, line, page, born, died FROM past_statement_evidence WHERE statement = %(fact)s
), lost AS (
    SELECT DISTINCT ON (source, quote) *, min(born) OVER (PARTITION BY source, quote) AS since FROM versions v
    WHERE died <= coalesce(%(at)s, 'infinity'::timestamptz)
        AND NOT EXISTS (SELECT FROM evidence WHERE fact = %(fact)s AND source = v.source AND quote = v.quote)
        AND NOT EXISTS (
            SELECT FROM statement_evidence WHERE statement = %(fact)s AND source = v.source AND quote = v.quote
        )
    ORDER BY source, quote, died DESC
)
SELECT s.path, l.line, l.page, (SELECT lexical FROM term WHERE id = l.quote) AS quote, s.last_commit[1] AS commit,
    (SELECT lexical FROM term WHERE id = s.url) AS url, l.since, l.died AS until
FROM lost l, LATERAL (
    SELECT * FROM (
        SELECT path, last_commit, url, born FROM past_source WHERE id = l.source
        UNION ALL SELECT path, last_commit, url, born FROM riverbank.source WHERE id = l.source
    ) versions WHERE born < l.died ORDER BY born DESC LIMIT 1
) s
ORDER BY l.died DESC, s.path COLLATE "C", l.line;

-- note_moves --
INSERT INTO moved_source SELECT %(run)s, * FROM unnest(%(c0)s::bigint[], %(c1)s::bigint[]) ON CONFLICT DO NOTHING;

-- moves_between --
WITH known AS NOT MATERIALIZED (SELECT id, path FROM source UNION ALL SELECT id, path FROM former_source)
SELECT DISTINCT m.run, old.path, new.path FROM moved_source m JOIN known old ON old.id = m.former JOIN known new ON new.id = m.source
WHERE m.run > %(since)s AND m.run <= %(until)s ORDER BY 1, 2, 3;

-- places_between --
-- One place of each claim during some compiles, at best in a file that gained or lost it then.
WITH period AS (
    SELECT coalesce(max(at) FILTER (WHERE id <= %(since)s), '-infinity') AS start, max(at) AS stop FROM run WHERE id <= %(until)s
), versions AS (
    SELECT fact AS claim, source, line, born, timestamptz 'infinity' AS died FROM evidence
    UNION ALL SELECT fact, source, line, born, died FROM past_evidence
    UNION ALL SELECT statement, source, line, born, 'infinity' FROM statement_evidence
    UNION ALL SELECT statement, source, line, born, died FROM past_statement_evidence
), places AS (
    SELECT claim, source, (array_agg(line ORDER BY died DESC, line))[1] AS line, max(died) AS died,
        bool_and(born > start) OR bool_and(died <= stop) AS has_changed
    FROM versions, period WHERE claim = ANY (%(ids)s::bigint[]) AND born <= stop AND died > start GROUP BY claim, source
)
SELECT DISTINCT ON (claim) claim, s.path, line FROM places p, LATERAL (
    SELECT path FROM source WHERE id = p.source UNION ALL SELECT path FROM past_source WHERE id = p.source LIMIT 1
) s
ORDER BY claim, has_changed DESC, died DESC, s.path COLLATE "C";

-- now --
SELECT clock_timestamp();

-- sources_ever --
-- Each file that the store has had, with its latest owner, and when it first came.
SELECT DISTINCT ON (id) id, path, (SELECT lexical FROM term WHERE id = owner) AS owner, min(born) OVER (PARTITION BY id) AS born
FROM (SELECT id, path, owner, profile, born FROM source UNION ALL SELECT id, path, owner, profile, born FROM past_source) versions
WHERE profile IS NOT NULL ORDER BY id, versions.born DESC;

-- conflict_periods --
-- When each claim was in each conflict, with the sources that stated it then.
SELECT id AS conflict, fact AS claim, born, nullif(died, 'infinity') AS died, ARRAY(
    SELECT source FROM evidence WHERE fact = c.fact AND born < c.died
    UNION SELECT source FROM past_evidence WHERE fact = c.fact AND born < c.died AND died > c.born
    UNION SELECT source FROM statement_evidence WHERE statement = c.fact AND born < c.died
    UNION SELECT source FROM past_statement_evidence WHERE statement = c.fact AND born < c.died AND died > c.born
) AS sources
FROM (SELECT id, fact, born, timestamptz 'infinity' AS died FROM conflict UNION ALL SELECT id, fact, born, died FROM past_conflict) c;

-- overruled_periods --
-- When each place stated a deprecated claim, which only a verdict can bring about. As for the open fixes, a fact counts
-- only if it lost to another claim, and was not read from a statement.
WITH deprecated AS (
    SELECT fact AS claim, at AS born,
        coalesce((SELECT min(at) FROM transition WHERE fact = t.fact AND id > t.id), 'infinity') AS died
    FROM transition t WHERE target = 'deprecated' AND EXISTS (SELECT FROM verdict WHERE kind = 'reject')
), sentences AS NOT MATERIALIZED (
    SELECT statement AS claim, source, fragment, char_start, char_end, standing, born, timestamptz 'infinity' AS died
    FROM statement_evidence
    UNION ALL SELECT statement, source, fragment, char_start, char_end, standing, born, died FROM past_statement_evidence
), quotes AS (
    SELECT * FROM (
        SELECT fact AS claim, source, fragment, char_start, char_end, standing, born, timestamptz 'infinity' AS died FROM evidence
        UNION ALL SELECT fact, source, fragment, char_start, char_end, standing, born, died FROM past_evidence
    ) versions
    WHERE claim IN (SELECT v.fact FROM verdict v JOIN verdict w USING (action) WHERE v.kind = 'reject' AND w.kind = 'accept')
), places AS (
    SELECT * FROM sentences WHERE claim IN (SELECT claim FROM deprecated)
    UNION ALL
    SELECT * FROM quotes WHERE claim NOT IN (
        SELECT q.claim FROM quotes q JOIN sentences s ON s.fragment = q.fragment AND s.born < q.died AND q.born < s.died
            AND q.char_end BETWEEN s.char_start + 1 AND s.char_end + 2 AND q.char_start < s.char_end
    )
)
SELECT claim, p.source, p.char_start, greatest(p.born, d.born) AS born, nullif(least(p.died, d.died), 'infinity') AS died
FROM deprecated d JOIN places p USING (claim) WHERE p.standing <> 'archived' AND greatest(p.born, d.born) < least(p.died, d.died);

-- entities_once_in --
-- Each entity that a name in the sources' earlier evidence has ever stood for.
WITH used AS (SELECT unnest(ARRAY[subject_name, object_name]) FROM past_evidence WHERE source = ANY (%(ids)s::bigint[]))
SELECT entity FROM name WHERE id IN (TABLE used) UNION SELECT entity FROM past_name WHERE id IN (TABLE used);

-- erase_past_of_sources --
-- An argument quotes the evidence of the other side.
WITH pieces AS (DELETE FROM past_evidence WHERE source = ANY (%(ids)s::bigint[]) RETURNING quote),
    sentences AS (DELETE FROM past_statement_evidence WHERE source = ANY (%(ids)s::bigint[]) RETURNING quote),
    arguments AS (DELETE FROM past_argument WHERE objection IN (TABLE pieces UNION TABLE sentences)),
    fragments AS (DELETE FROM past_fragment WHERE source = ANY (%(ids)s::bigint[]) RETURNING id),
    absences AS (DELETE FROM past_absence WHERE fragment IN (TABLE fragments)),
    moves AS (DELETE FROM moved_source WHERE ARRAY[former, source] && %(ids)s::bigint[])
DELETE FROM past_source WHERE id = ANY (%(ids)s::bigint[]);

-- erase_past_of_claims --
-- All that refers to the erased facts and statements.
WITH erased AS (SELECT unnest(%(ids)s::bigint[]) AS id),
    facts AS (DELETE FROM past_fact WHERE id IN (TABLE erased)),
    statements AS (DELETE FROM past_statement WHERE id IN (TABLE erased)),
    pieces AS (DELETE FROM past_evidence WHERE fact IN (TABLE erased)),
    sentences AS (DELETE FROM past_statement_evidence WHERE statement IN (TABLE erased)),
    quantities AS (DELETE FROM past_quantity WHERE statement IN (TABLE erased)),
    contested AS (DELETE FROM past_contested_evidence WHERE statement IN (TABLE erased)),
    conflicts AS (
        DELETE FROM past_conflict WHERE id IN (SELECT id FROM past_conflict WHERE fact IN (TABLE erased))
        RETURNING fact, born, died
    ),
    disputes AS (DELETE FROM past_dispute WHERE one IN (TABLE erased) OR other IN (TABLE erased)),
    departures AS (DELETE FROM past_departure WHERE fact IN (TABLE erased) OR norm IN (TABLE erased)),
    proofs AS (DELETE FROM past_proof WHERE fact IN (TABLE erased) OR premises && %(ids)s::bigint[]),
    arguments AS (
        DELETE FROM past_argument a WHERE fact IN (TABLE erased)
            OR (actor IS NULL AND EXISTS (SELECT FROM conflicts c WHERE c.fact = a.fact AND c.born < a.died AND a.born < c.died))
    ),
    pairs AS (DELETE FROM past_pair_verdict WHERE id NOT IN (SELECT id FROM pair_verdict))
DELETE FROM past_verdict WHERE id NOT IN (SELECT id FROM verdict);

-- erase_past_of_names --
-- The names that nothing has used but the erased sources, and the labels that were taken from them.
WITH names AS (
    DELETE FROM past_name n WHERE entity NOT IN (SELECT id FROM entity) OR id NOT IN (
        SELECT id FROM name
        UNION SELECT subject_name FROM past_evidence
        UNION SELECT object_name FROM past_evidence WHERE object_name IS NOT NULL
    ) RETURNING id
), kept AS (
    SELECT entity, written FROM name UNION SELECT entity, written FROM past_name WHERE id NOT IN (TABLE names)
), proofs AS (
    DELETE FROM past_proof WHERE ARRAY[subject, object] && ARRAY(SELECT id FROM past_entity EXCEPT SELECT id FROM entity)
), absences AS (
    DELETE FROM past_absence WHERE subject NOT IN (SELECT id FROM entity)
)
DELETE FROM past_entity e WHERE id NOT IN (SELECT id FROM entity) OR (
    label NOT IN (SELECT label FROM entity)
    AND NOT EXISTS (SELECT FROM kept k JOIN term t ON t.id = e.label WHERE k.entity = e.id AND k.written = t.lexical)
);
