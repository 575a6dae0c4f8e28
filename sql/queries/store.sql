-- The schema, the term dictionary, profiles and saved extractions.

-- server_state --
-- Read from the catalogue's tables, since a cached answer can predate a wait for the writer's turn.
SELECT current_setting('server_version_num')::integer AS version,
    current_setting('server_encoding') AS encoding,
    EXISTS (SELECT FROM pg_namespace WHERE nspname = 'riverbank') AS has_schema,
    EXISTS (SELECT FROM pg_tables WHERE schemaname = 'riverbank' AND tablename = 'migration') AS has_store;

-- create_schema --
CREATE SCHEMA riverbank;

-- create_migration_table --
CREATE TABLE riverbank.migration (number integer PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now());

-- stored_format --
SELECT max(number) FROM riverbank.migration;

-- record_migration --
INSERT INTO migration (number) VALUES (%(number)s);

-- clear_legal_transitions --
DELETE FROM legal_transition;

-- analyze --
-- Joins over freshly loaded tables are planned badly until this has run.
ANALYZE term, source, fragment, entity, name, mention, evidence, rejection, gap, fact, conflict, absence, transition,
    proof, reliance, argument, word, handle;

-- estimated_sources --
SELECT greatest(reltuples, 0)::bigint FROM pg_class WHERE oid = 'source'::regclass;

-- terms --
SELECT id, kind, lexical, datatype, language, exact FROM term WHERE id = ANY (%(ids)s::bigint[]);

-- profile_digests --
SELECT digest, (SELECT true FROM source s WHERE s.profile = p.digest LIMIT 1) IS NOT NULL AS in_use FROM profile p;

-- profiles --
SELECT digest, body FROM profile WHERE digest = ANY (%(digests)s::text[]);

-- add_profile --
INSERT INTO profile VALUES (%(digest)s, %(name)s, %(body)s::jsonb) ON CONFLICT DO NOTHING;

-- drop_replaced_profiles --
-- A profile that nothing has replaced stays when its last source goes, to give deprecated facts their prefixes.
DELETE FROM profile p
WHERE name = %(name)s AND digest <> %(digest)s AND NOT EXISTS (SELECT FROM source s WHERE s.profile = p.digest);

-- extractions --
SELECT key, result FROM extraction WHERE key = ANY (%(keys)s::text[]);

-- saved_keys --
SELECT key FROM extraction WHERE key = ANY (%(keys)s::text[]);

-- save_extractions --
INSERT INTO extraction SELECT * FROM unnest(%(c0)s::text[], %(c1)s::text[]) ON CONFLICT DO NOTHING;
