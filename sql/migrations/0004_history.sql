-- Collections, by which a source is the same in every clone; corrections and splits by source; and history.

-- A git repository, or a folder that was given a name. `marks` are its remotes and its first commits, `root` is where
-- it was last compiled from, and `head` is the commit that was checked out then.
CREATE TABLE collection (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text NOT NULL UNIQUE,
    is_named boolean NOT NULL,
    root text NOT NULL,
    marks text[] NOT NULL,
    head text,
    head_at timestamptz
);

-- `member` is the path within the collection. `last_commit` has the id, URL, author and date of the file's last commit.
ALTER TABLE source ADD collection bigint, ADD member text, ADD last_commit text[];
CREATE INDEX ON source (collection, member text_pattern_ops) WHERE collection IS NOT NULL;
ALTER TABLE former_source ADD collection bigint, ADD member text;
ALTER TABLE forgotten ADD collection bigint, ADD member text;

-- A correction is an acceptance whose fact a reviewer states, in a source of its own that has no profile.
ALTER TABLE source ALTER profile DROP NOT NULL;
ALTER TABLE verdict ADD stated_as text CHECK (stated_as IN ('correct', 'add'));

-- In the sources that match `pattern`, the names with one of `stems` stand for a thing of their own.
CREATE TABLE source_split (
    action bigint PRIMARY KEY,
    stems text[] NOT NULL,
    pattern text NOT NULL,
    reviewer text NOT NULL,
    note text,
    given_at timestamptz NOT NULL DEFAULT now(),
    undone_at timestamptz,
    undone_by text
);

-- An argument had the name of whoever rebutted it, in the place of the objector's.
ALTER TABLE argument ADD rebutter bigint;
UPDATE argument a SET rebutter = actor, actor = coalesce((
    SELECT t.id FROM verdict v JOIN term o ON o.id = a.objection AND o.lexical = v.objection
        JOIN transition l ON l.fact = v.fact JOIN term t ON t.id = l.actor AND t.lexical = v.reviewer
    WHERE v.fact = a.fact AND v.rebuttal IS NULL AND v.undone_at IS NULL ORDER BY v.id DESC LIMIT 1
), actor)
WHERE rebuttal IS NOT NULL;

-- History. A row holds from `born`. When it is deleted or changed, a trigger copies it to past_TABLE, with the time at
-- which it `died`. A writer sets riverbank.moment once it has the write lock, so these times are in the order of the
-- writes. A migration that adds a column to one of these tables must add it to its past_ table too.

CREATE FUNCTION mark_birth() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.born := coalesce(nullif(current_setting('riverbank.moment', true), '')::timestamptz, now());
    RETURN NEW;
END $$;

-- A row that was written again unchanged extends its last version, so that compiles alone add nothing. The trigger's
-- argument lists the columns that are not kept.
CREATE FUNCTION keep_past() RETURNS trigger LANGUAGE plpgsql SET search_path = riverbank, pg_catalog AS $$
DECLARE
    moment CONSTANT timestamptz := coalesce(nullif(current_setting('riverbank.moment', true), '')::timestamptz, now());
    kept text;
    compared text;
BEGIN
    IF NOT EXISTS (SELECT FROM gone WHERE born < moment) THEN
        RETURN NULL;
    END IF;
    SELECT string_agg(quote_ident(attname), ', '),
        string_agg(quote_ident(attname), ', ' ORDER BY attnum) FILTER (WHERE attname NOT IN ('born', 'compiled_at'))
    INTO kept, compared FROM pg_attribute
    WHERE attrelid = TG_RELID AND attnum > 0 AND NOT attisdropped AND attname <> ALL (coalesce(TG_ARGV, '{}'));
    EXECUTE format(
        'WITH versions AS (SELECT %2$s, hashtextextended(ROW(%3$s)::text, 0) AS version FROM gone WHERE born < $1),
        extended AS (
            UPDATE %1$I p SET died = $1 FROM versions v WHERE p.version = v.version AND p.died = v.born RETURNING p.version
        )
        INSERT INTO %1$I (%2$s, version, died) SELECT *, $1 FROM (
            SELECT * FROM versions v WHERE NOT EXISTS (SELECT FROM extended e WHERE e.version = v.version)
        ) new', 'past_' || TG_TABLE_NAME, kept, compared
    ) USING moment;
    RETURN NULL;
END $$;

-- Hides each table that has a history behind a temporary view of its rows at that time. Roll back to end it.
CREATE FUNCTION look_back(at timestamptz) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    one record;
BEGIN
    FOR one IN
        SELECT c.relname, string_agg(quote_ident(a.attname), ', ' ORDER BY a.attnum) AS columns
        FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
        WHERE c.relnamespace = 'riverbank'::regnamespace AND c.relkind = 'r'
            AND to_regclass(format('riverbank.%I', 'past_' || c.relname)) IS NOT NULL
        GROUP BY c.relname
    LOOP
        EXECUTE format(
            'CREATE TEMPORARY VIEW %1$I AS SELECT %2$s FROM (
                SELECT %2$s, timestamptz ''infinity'' AS died FROM riverbank.%1$I
                UNION ALL SELECT %2$s, died FROM riverbank.%3$I
            ) versions WHERE born <= %4$L AND died > %4$L', one.relname, one.columns, 'past_' || one.relname, at
        );
    END LOOP;
    EXECUTE format('CREATE TEMPORARY VIEW transition AS SELECT * FROM riverbank.transition t WHERE t.at <= %L', at);
    CREATE TEMPORARY VIEW tally AS
    SELECT status, (SELECT count(*) FROM pg_temp.fact WHERE status = t.status) AS facts,
        (SELECT count(*) FROM pg_temp.statement WHERE status = t.status) AS statements
    FROM riverbank.tally t;
END $$;

INSERT INTO setting SELECT 'history_from', extract(epoch FROM now()) WHERE EXISTS (SELECT FROM transition);

DO $$
DECLARE
    moment CONSTANT text := $e$coalesce(nullif(current_setting('riverbank.moment', true), '')::timestamptz, now())$e$;
    one record;
    item text;
BEGIN
    EXECUTE format('ALTER TABLE transition ALTER at SET DEFAULT %s', moment);
    -- `born` is the best time known for the rows that are there already. `indexed` are columns of the past_ table.
    FOR one IN SELECT * FROM (VALUES
        ('source', 'compiled_at', '{id}', '{text, settings, unsearched}'),
        ('fragment', '(SELECT compiled_at FROM source WHERE id = t.source)', '{id, source}',
            '{title, text, extractions, words, repeats}'),
        ('evidence', '(SELECT compiled_at FROM source WHERE id = t.source)', '{id, fact, fragment}', '{}'),
        ('statement_evidence', '(SELECT compiled_at FROM source WHERE id = t.source)', '{id, statement, fragment}', '{}'),
        ('fact', '(SELECT max(at) FROM transition WHERE fact = t.id)', '{id, subject, predicate, object}', '{}'),
        ('statement', '(SELECT max(at) FROM transition WHERE fact = t.id)', '{id}', '{}'),
        ('verdict', 'coalesce(undone_at, given_at)', '{fact}', '{}'),
        ('pair_verdict', 'coalesce(undone_at, given_at)', '{one, other}', '{}'),
        ('invalidation', 'coalesce(undone_at, given_at)', '{}', '{}'),
        ('absence', 'compiled_at', '{id, subject}', '{}'),
        ('conflict', 'now()', '{id, fact}', '{}'),
        ('dispute', 'now()', '{one, other}', '{}'),
        ('argument', 'now()', '{fact}', '{}'),
        ('departure', 'now()', '{fact}', '{}'),
        ('contested_evidence', 'now()', '{evidence, statement}', '{}'),
        ('proof', 'now()', '{fact}', '{}'),
        ('coverage', 'now()', '{}', '{}'),
        ('entity', NULL, '{id}', '{}'),
        ('name', NULL, '{id, lookup, entity}', '{}'),
        ('quantity', NULL, '{statement}', '{}'),
        ('reliance', NULL, '{evidence}', '{}'),
        ('source_reliance', NULL, '{source}', '{}'),
        ('assumption', NULL, '{}', '{}'),
        ('profile', NULL, '{}', '{}')
    ) t (name, born, indexed, dropped) LOOP
        EXECUTE format('ALTER TABLE %I ADD born timestamptz NOT NULL DEFAULT ''-infinity''', one.name);
        EXECUTE format('ALTER TABLE %I ALTER born SET DEFAULT %s', one.name, moment);
        IF one.born IS NOT NULL THEN
            EXECUTE format('UPDATE %I t SET born = %s', one.name, one.born);
        END IF;
        EXECUTE format('CREATE TABLE %I (LIKE %I)', 'past_' || one.name, one.name);
        EXECUTE format('ALTER TABLE %I ADD died timestamptz NOT NULL, ADD version bigint', 'past_' || one.name);
        EXECUTE format('CREATE INDEX ON %I (version)', 'past_' || one.name);
        FOREACH item IN ARRAY one.indexed::text[] LOOP
            EXECUTE format('CREATE INDEX ON %I (%I)', 'past_' || one.name, item);
        END LOOP;
        FOREACH item IN ARRAY one.dropped::text[] LOOP
            EXECUTE format('ALTER TABLE %I ALTER %I SET DEFAULT %L', 'past_' || one.name, item,
                CASE WHEN item IN ('unsearched', 'extractions', 'words', 'repeats') THEN '{}' ELSE '' END);
        END LOOP;
        FOREACH item IN ARRAY CASE WHEN one.name IN ('source', 'profile') THEN '{delete}' ELSE '{delete, update}' END::text[]
        LOOP
            EXECUTE format(
                'CREATE TRIGGER %I AFTER %s ON %I REFERENCING OLD TABLE AS gone FOR EACH STATEMENT '
                'EXECUTE FUNCTION keep_past(%s)', 'past_on_' || item, item, one.name, btrim(one.dropped, '{}')
            );
        END LOOP;
        -- An update of a source or a profile only says where its file is.
        IF one.name NOT IN ('source', 'profile') THEN
            EXECUTE format(
                'CREATE TRIGGER birth BEFORE UPDATE ON %I FOR EACH ROW EXECUTE FUNCTION mark_birth()', one.name
            );
        END IF;
    END LOOP;
END $$;

-- The log has every earlier status.
WITH held AS (SELECT fact, target, at, lead(at) OVER (PARTITION BY fact ORDER BY id) AS until FROM transition), facts AS (
    INSERT INTO past_fact (id, subject, predicate, object, denied, modality, plain, status, confidence, compiled_at, born, died)
    SELECT id, subject, predicate, object, denied, modality, plain OR (status = 'deprecated' AND modality = 'is' AND NOT denied),
        target, confidence, at, at, until
    FROM held JOIN fact ON id = held.fact WHERE until > at
)
INSERT INTO past_statement (id, text, scope, scope_parts, form, modality, status, confidence, compiled_at, born, died)
SELECT id, text, scope, scope_parts, form, modality, target, confidence, at, at, until
FROM held JOIN statement ON id = held.fact WHERE until > at;
