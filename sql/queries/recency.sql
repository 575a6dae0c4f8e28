-- When the sides of conflicts were last changed.

-- page_dates --
-- `files` counts the sources that have the same last commit.
WITH commits AS (SELECT last_commit[1] AS id, count(*) AS files FROM source WHERE last_commit IS NOT NULL GROUP BY 1)
SELECT f.id AS fragment,
    (SELECT lexical FROM term WHERE id = coalesce(f.date, CASE WHEN s.date_is_stated THEN s.date END)) AS stated,
    s.last_commit[4] AS committed, coalesce(c.files, 0) AS files
FROM fragment f JOIN source s ON s.id = f.source LEFT JOIN commits c ON c.id = s.last_commit[1]
WHERE f.id = ANY (%(ids)s::bigint[]);

-- arrivals --
-- For each place of the statements, since when its source has had the statement without a break, and the compile that
-- wrote it then. `is_an_edit` if the store had the source before that, with another text.
SELECT e.statement, e.source, e.quote, (SELECT lexical FROM term WHERE id = e.quote) AS words, a.since,
    (SELECT min(id) FROM run WHERE at >= a.since) AS run,
    EXISTS (
        SELECT FROM past_source old, (
            SELECT text_digest FROM source WHERE id = e.source AND born = a.since
            UNION ALL SELECT text_digest FROM past_source WHERE id = e.source AND born = a.since
        ) new WHERE old.id = e.source AND old.died = a.since AND old.text_digest <> new.text_digest
    ) AS is_an_edit
FROM statement_evidence e, LATERAL (
    WITH past AS (
        SELECT born, died FROM past_statement_evidence WHERE statement = e.statement AND source = e.source AND born <= e.born
    )
    SELECT max(born) AS since FROM (SELECT born FROM past UNION SELECT e.born) versions
    WHERE born NOT IN (SELECT died FROM past)
) a
WHERE e.statement = ANY (%(ids)s::bigint[]) AND e.standing <> 'archived';

-- forerunners --
-- What each arrival may be a copy or a rewording of: its words at any earlier place, and the sentences that its source
-- lost just then.
WITH arrival AS (
    SELECT * FROM unnest(%(sources)s::bigint[], %(quotes)s::bigint[], %(times)s::timestamptz[]) a (source, quote, since)
), found AS (
    SELECT a.source, a.quote, p.quote AS earlier
    FROM arrival a JOIN past_statement_evidence p ON p.quote = a.quote AND p.born < a.since
    UNION
    SELECT a.source, a.quote, p.quote FROM arrival a JOIN past_statement_evidence p ON p.source = a.source AND p.died = a.since
    WHERE NOT EXISTS (SELECT FROM statement_evidence WHERE statement = p.statement AND source = p.source AND born = a.since)
        AND NOT EXISTS (SELECT FROM past_statement_evidence WHERE statement = p.statement AND source = p.source AND born = a.since)
)
SELECT source, quote, (SELECT lexical FROM term WHERE id = earlier) FROM found;
