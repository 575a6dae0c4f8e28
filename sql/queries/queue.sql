-- What passes between a distributed compile and its workers.

-- queue_state --
SELECT EXISTS (SELECT FROM pg_tables WHERE schemaname = 'riverbank' AND tablename = 'procrastinate_jobs') AS is_made,
    (SELECT value FROM setting WHERE key = 'queue') AS version;

-- set_queue_version --
INSERT INTO setting VALUES ('queue', %(version)s) ON CONFLICT (key) DO UPDATE SET value = excluded.value;

-- live_workers --
SELECT count(*) FROM procrastinate_workers WHERE last_heartbeat > now() - make_interval(secs => %(seconds)s);

-- note_compile --
WITH ended AS (DELETE FROM running_compile WHERE seen_at < now() - interval '1 day' AND id <> %(id)s)
INSERT INTO running_compile (id) VALUES (%(id)s) ON CONFLICT (id) DO UPDATE SET seen_at = now();

-- compile_is_running --
SELECT EXISTS (SELECT FROM running_compile WHERE id = %(id)s AND seen_at > now() - make_interval(secs => %(seconds)s));

-- lock_spending --
SELECT tokens, cost, now() - make_interval(secs => %(seconds)s) < ANY (requests)
FROM running_compile WHERE id = %(id)s FOR UPDATE;

-- begin_request --
UPDATE running_compile
SET tokens = tokens + %(tokens)s, cost = cost + %(cost)s, requests = requests || clock_timestamp()
WHERE id = %(id)s RETURNING requests[cardinality(requests)];

-- spend --
UPDATE running_compile
SET tokens = tokens + %(tokens)s, cost = cost + %(cost)s, requests = array_remove(requests, %(ended)s::timestamptz)
WHERE id = %(id)s;

-- queue_profile --
WITH unclaimed AS (DELETE FROM job_report WHERE at < now() - interval '1 day')
INSERT INTO queued_profile VALUES (%(digest)s, %(body)s) ON CONFLICT DO NOTHING;

-- queued_profile --
SELECT body FROM queued_profile WHERE digest = %(digest)s;

-- report_job --
INSERT INTO job_report VALUES (%(job)s, %(report)s) ON CONFLICT DO NOTHING;

-- ended_jobs --
-- Takes the reports. A job that has left the queue without one comes with NULL.
WITH taken AS (DELETE FROM job_report WHERE job = ANY (%(ids)s::bigint[]) RETURNING job, report)
SELECT id, report FROM unnest(%(ids)s::bigint[]) wanted (id) LEFT JOIN taken ON job = id
WHERE report IS NOT NULL OR id NOT IN (SELECT id FROM procrastinate_jobs);

-- cancel_jobs --
DELETE FROM procrastinate_jobs WHERE id = ANY (%(ids)s::bigint[]) AND status = 'todo';

-- empty_queue --
-- Jobs hold documents' text, and a report can quote it.
WITH reports AS (DELETE FROM job_report WHERE at < now() - interval '1 minute')
DELETE FROM procrastinate_jobs;
