-- The requests that wait for a model's reply, and the batches that some of them were sent in.

-- add_request --
INSERT INTO model_request (id, purpose, plan, own, shown)
VALUES (%(id)s, %(purpose)s, %(plan)s, %(own)s::bigint[], %(shown)s::bigint[]) ON CONFLICT DO NOTHING;

-- add_extraction_requests --
WITH new AS (SELECT * FROM unnest(%(c0)s::bigint[], %(c1)s::text[], %(c2)s::text[]) new (source, id, plan)), added AS (
    INSERT INTO model_request (id, purpose, plan) SELECT id, 'extract', plan FROM new ON CONFLICT DO NOTHING
)
INSERT INTO awaited SELECT source, id FROM new WHERE source IN (SELECT id FROM source) ON CONFLICT DO NOTHING;

-- stop_waiting --
DELETE FROM awaited WHERE source = ANY (%(sources)s::bigint[]);

-- narrow_request --
UPDATE model_request SET plan = %(plan)s, own = %(own)s::bigint[] WHERE id = %(id)s;

-- drop_requests --
DELETE FROM model_request WHERE id = ANY (%(ids)s::text[]);

-- drop_unwanted_requests --
-- One in a batch is paid for, so it stays until the batch is collected.
DELETE FROM model_request WHERE reply IS NULL AND batch IS NULL AND id NOT IN (SELECT id FROM waiting_requests());

-- has_unwanted_requests --
SELECT EXISTS (SELECT FROM model_request WHERE reply IS NULL AND batch IS NULL AND id NOT IN (SELECT id FROM waiting_requests()));

-- waiting --
-- Those that have failed come last, so that they can't hold up the others.
SELECT id, asked_at, purpose, plan, own, shown, batch, failure FROM model_request
WHERE id IN (SELECT id FROM waiting_requests()) AND purpose = ANY (%(purposes)s::text[])
ORDER BY failure IS NOT NULL, asked_at, id;

-- unanswered --
SELECT id, asked_at, purpose, plan, own, shown, batch, failure FROM model_request
WHERE id = ANY (%(ids)s::text[]) AND reply IS NULL;

-- request_counts --
SELECT purpose, count(*) AS waiting, count(batch) AS in_batches, count(failure) AS failed
FROM model_request WHERE id IN (SELECT id FROM waiting_requests()) GROUP BY purpose;

-- paths_of_request --
SELECT path FROM source WHERE id IN (
    SELECT source FROM awaited WHERE request = %(id)s
    UNION SELECT source FROM statement_evidence WHERE statement = ANY (%(own)s::bigint[])
) ORDER BY path COLLATE "C";

-- note_failure --
UPDATE model_request SET failure = %(failure)s WHERE id = %(id)s;

-- save_reply --
UPDATE model_request SET reply = %(reply)s, failure = NULL WHERE id = %(id)s;

-- saved_reply --
SELECT reply FROM model_request WHERE id = %(id)s AND reply IS NOT NULL;

-- answered_sources --
-- The sources for which a reply has come since they were recorded.
SELECT id, path, location, relative, text_digest, profile, settings, fragments, complete,
    (SELECT lexical FROM term WHERE id = s.extractors) AS extractors, collection, member, to_json(last_commit)::text AS commit,
    overrides_file, encoding, code_owners
FROM source s WHERE id IN (SELECT source FROM awaited a JOIN model_request r ON r.id = a.request WHERE r.reply IS NOT NULL)
ORDER BY path COLLATE "C";

-- a_plan_of --
SELECT min(plan) FROM awaited a JOIN model_request r ON r.id = a.request WHERE a.source = %(source)s;

-- waiting_sources --
SELECT DISTINCT s.path FROM awaited a JOIN source s ON s.id = a.source;

-- add_batch --
WITH added AS (INSERT INTO model_batch VALUES (%(id)s, %(receipt)s))
UPDATE model_request SET batch = %(id)s, failure = NULL WHERE id = ANY (%(requests)s::text[]);

-- batches --
SELECT id, receipt, ARRAY(SELECT id FROM model_request WHERE batch = b.id AND reply IS NULL ORDER BY asked_at) AS requests
FROM model_batch b ORDER BY id;

-- is_held --
SELECT EXISTS (SELECT FROM model_request WHERE id = %(id)s AND (batch IS NOT NULL OR NOT %(only_in_a_batch)s));

-- drop_batch --
DELETE FROM model_batch WHERE id = %(id)s;

-- drop_batches --
DELETE FROM model_batch RETURNING id;

-- has_used --
-- Whether a compile of this store has sent the model a request.
SELECT EXISTS (SELECT FROM setting WHERE key = 'used ' || %(model)s);

-- note_use --
INSERT INTO setting VALUES ('used ' || %(model)s, '') ON CONFLICT DO NOTHING;
