-- The schema, the term dictionary, profiles and saved extractions.

-- server_state --
-- Read from the catalogue's tables, since a cached answer can predate a wait for the writer's turn.
SELECT current_setting('server_version_num')::integer AS version,
    current_setting('server_encoding') AS encoding,
    EXISTS (SELECT FROM pg_namespace WHERE nspname = 'riverbank') AS has_schema,
    EXISTS (SELECT FROM pg_tables WHERE schemaname = 'riverbank' AND tablename = 'migration') AS has_store;

-- backend_pid --
SELECT pg_backend_pid();

-- store_owner --
SELECT tableowner FROM pg_tables WHERE schemaname = 'riverbank' AND tablename = 'migration';

-- create_schema --
CREATE SCHEMA riverbank;

-- create_migration_table --
CREATE TABLE riverbank.migration (number integer PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now());

-- stored_format --
SELECT max(number) FROM riverbank.migration;

-- record_migration --
INSERT INTO migration (number) VALUES (%(number)s);

-- grants_to_extend --
-- Whoever could read or write the facts can do the same to the tables that a migration has added.
SELECT format('GRANT %%s ON %%I TO %%s', a.privilege_type, added, coalesce(quote_ident(r.rolname), 'PUBLIC'))
FROM pg_class f, aclexplode(f.relacl) a LEFT JOIN pg_roles r ON r.oid = a.grantee, unnest(%(tables)s::text[]) added
WHERE f.oid = 'fact'::regclass AND a.grantee <> f.relowner;

-- clear_legal_transitions --
DELETE FROM legal_transition;

-- analyze --
-- Joins over freshly loaded tables are planned badly until this has run.
ANALYZE term, source, fragment, entity, name, mention, evidence, rejection, gap, fact, conflict, absence, transition,
    proof, reliance, argument, word, handle, statement, statement_evidence, quantity, posting, indexed_statement;

-- estimated_fragments --
SELECT greatest(reltuples, 0)::bigint FROM pg_class WHERE oid = 'fragment'::regclass;

-- terms --
SELECT id, kind, lexical, datatype, language, exact FROM term WHERE id = ANY (%(ids)s::bigint[]);

-- profile_digests --
SELECT digest, (SELECT true FROM source s WHERE s.profile = p.digest LIMIT 1) IS NOT NULL AS in_use,
    ARRAY(SELECT boundary FROM lifted_boundary WHERE profile = p.digest) AS lifted
FROM profile p;

-- profiles --
SELECT digest, body FROM profile WHERE digest = ANY (%(digests)s::text[]);

-- add_profile --
WITH restored AS (DELETE FROM lifted_boundary WHERE profile = %(digest)s)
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

-- objects_to_drop --
-- A statement for each kind of thing in the schema whose name fits, in an order that needs no CASCADE.
WITH named (turn, kind, name, written) AS (
    SELECT CASE relkind WHEN 'r' THEN 2 ELSE 4 END, CASE relkind WHEN 'r' THEN 'TABLE' ELSE 'SEQUENCE' END, relname,
        oid::regclass::text
    FROM pg_class WHERE relnamespace = 'riverbank'::regnamespace AND relkind IN ('r', 'S')
    UNION ALL
    SELECT CASE prorettype WHEN 'trigger'::regtype THEN 3 ELSE 1 END, 'FUNCTION', proname, oid::regprocedure::text
    FROM pg_proc WHERE pronamespace = 'riverbank'::regnamespace
    UNION ALL
    SELECT 5, 'TYPE', typname, t.oid::regtype::text FROM pg_type t LEFT JOIN pg_class c ON c.oid = t.typrelid
    WHERE typnamespace = 'riverbank'::regnamespace AND (typtype = 'e' OR relkind = 'c')
)
SELECT format('DROP %%s IF EXISTS %%s', kind, string_agg(written, ', ')) FROM named WHERE name ^@ %(prefix)s
GROUP BY turn, kind ORDER BY turn;

-- tables --
SELECT tablename FROM pg_tables WHERE schemaname = 'riverbank';

-- holds_anything --
SELECT EXISTS (SELECT FROM term) OR EXISTS (SELECT FROM extraction) OR EXISTS (SELECT FROM forgotten);

-- set_sequence --
SELECT setval(%(name)s::regclass, %(value)s::bigint, %(called)s);

-- time_limits --
SELECT name, setting FROM pg_settings
WHERE name IN ('statement_timeout', 'lock_timeout', 'transaction_timeout') AND setting <> '0';

-- configure --
SELECT FROM unnest(%(c0)s::text[], %(c1)s::text[]) given (name, setting), set_config(name, setting, false);
