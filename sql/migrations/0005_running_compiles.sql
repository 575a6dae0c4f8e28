-- What workers know of each distributed compile: whether it still runs, and what it has spent. `tokens` and `cost`
-- include the most that its requests in progress can use, and `requests` has the time at which each of those began.
CREATE TABLE running_compile (
    id text PRIMARY KEY,
    seen_at timestamptz NOT NULL DEFAULT now(),
    tokens bigint NOT NULL DEFAULT 0,
    cost double precision NOT NULL DEFAULT 0,
    requests timestamptz[] NOT NULL DEFAULT '{}'
);
