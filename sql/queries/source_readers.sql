-- How sources get and keep their readers, and the log of each change. sql/migrations/0010_readers.sql describes the tables.

-- restricted_sources --
SELECT id, audience FROM restricted WHERE is_source;

-- count_restricted --
SELECT count(*) FROM restricted WHERE is_source AND id IN (SELECT unnest(%(ids)s::bigint[]));

-- withheld_sources --
SELECT source, audience FROM withheld_source;

-- withhold --
INSERT INTO withheld_source SELECT * FROM unnest(%(c0)s::bigint[], %(c1)s::integer[])
ON CONFLICT (source) DO UPDATE SET audience = excluded.audience;

-- stop_withholding --
DELETE FROM withheld_source WHERE source = ANY (%(ids)s::bigint[]);

-- restricted_folders --
SELECT pattern, audience FROM restricted_folder;

-- restrict_folders --
INSERT INTO restricted_folder SELECT * FROM unnest(%(c0)s::text[], %(c1)s::integer[]) ON CONFLICT DO NOTHING;

-- release_folders --
DELETE FROM restricted_folder WHERE pattern = ANY (%(patterns)s::text[]);

-- renames --
SELECT source, former FROM renamed_source;

-- note_renames --
INSERT INTO renamed_source SELECT * FROM unnest(%(c0)s::bigint[], %(c1)s::bigint[]) ON CONFLICT DO NOTHING;

-- log_changes --
INSERT INTO readers_change (source, path, before, after, actor, is_lifted)
SELECT *, %(actor)s, %(is_lifted)s FROM unnest(%(c0)s::bigint[], %(c1)s::text[], %(c2)s::text[], %(c3)s::text[]);

-- logged_changes --
SELECT at, path, before, after, actor, is_lifted FROM readers_change ORDER BY at DESC, path, is_lifted DESC LIMIT %(most)s;

-- erase_logged_paths --
UPDATE readers_change SET source = NULL, path = NULL WHERE source = ANY (%(ids)s::bigint[]);
