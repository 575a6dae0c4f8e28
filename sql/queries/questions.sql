-- The questions that people asked, and how far the documents answer them.

-- may_store --
SELECT has_table_privilege('asking', 'INSERT') AND NOT current_setting('transaction_read_only')::boolean;

-- askings --
SELECT wording, sum(times)::bigint FROM asking GROUP BY wording;

-- not_yet_counted --
-- What `add_askings` would add to each wording's count.
SELECT given.wording, sum(greatest(given.times - coalesce(a.times, 0), 0))::bigint
FROM unnest(%(c0)s::text[], %(c1)s::text[], %(c2)s::bigint[]) given (wording, occasion, times)
LEFT JOIN asking a ON md5(a.wording) = md5(given.wording) AND a.occasion = given.occasion
GROUP BY given.wording;

-- add_askings --
INSERT INTO asking SELECT * FROM unnest(%(c0)s::text[], %(c1)s::text[], %(c2)s::bigint[])
ON CONFLICT (md5(wording), occasion) DO UPDATE SET times = excluded.times WHERE excluded.times > asking.times;

-- drop_askings --
DELETE FROM asking WHERE wording = ANY (%(wordings)s::text[]);

-- counts --
SELECT t.lexical, q.times FROM asked_question q JOIN term t ON t.id = q.question;

-- levels --
SELECT t.lexical AS question, q.level, q.judge, s.path, q.line, q.owner, q.judged_at::date = current_date AS is_from_today
FROM asked_question q JOIN term t ON t.id = q.question LEFT JOIN source s ON s.id = q.source
WHERE q.level IS NOT NULL;

-- keep_only --
DELETE FROM asked_question WHERE id NOT IN (SELECT unnest(%(ids)s::bigint[]));

-- set_times --
INSERT INTO asked_question (id, question, times)
SELECT * FROM unnest(%(c0)s::bigint[], %(c1)s::bigint[], %(c2)s::bigint[])
ON CONFLICT (id) DO UPDATE SET times = excluded.times WHERE excluded.times <> asked_question.times;

-- set_levels --
UPDATE asked_question q
SET level = new.level, judge = new.judge, judged_at = now(), source = s.id, line = new.line, owner = new.owner
FROM unnest(%(c0)s::bigint[], %(c1)s::text[], %(c2)s::text[], %(c3)s::bigint[], %(c4)s::integer[], %(c5)s::text[])
    new (question, level, judge, source, line, owner)
LEFT JOIN source s ON s.id = new.source
WHERE q.question = new.question;

-- revision --
SELECT coalesce(max(number), 0) FROM revision;

-- outdate --
WITH counted AS (UPDATE revision SET number = number + 1)
UPDATE asked_question SET level = NULL, judge = NULL, judged_at = NULL, source = NULL, line = NULL, owner = NULL
WHERE level IS NOT NULL;

-- hide --
-- Questions have no history, so a transaction that looks back sees none.
CREATE TEMPORARY VIEW asked_question AS SELECT * FROM riverbank.asked_question WHERE false;
