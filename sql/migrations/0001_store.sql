-- The store. Every table is in the schema `riverbank`, which is on the search path when this runs.
-- Whatever shows in the graph, nodes and values alike, is held as the id of an RDF term: see riverbank/store/terms.py.

CREATE TYPE term_kind AS ENUM ('iri', 'literal', 'blank');
CREATE TYPE status AS ENUM (
    'observed', 'extracted', 'normative', 'inferred', 'verified', 'disputed', 'predicted', 'speculative', 'deprecated'
);
CREATE TYPE modality AS ENUM ('is', 'must', 'should', 'may');
CREATE TYPE grade AS ENUM ('firm', 'predicted', 'speculative');
CREATE TYPE attribution AS ENUM ('sourced', 'mixed', 'inferred', 'opinion');
CREATE TYPE stated_level AS ENUM ('HIGH', 'MEDIUM', 'LOW', 'SPECULATIVE');
CREATE TYPE absence_kind AS ENUM ('stated_none', 'placeholder', 'empty', 'no_section', 'not_stated');
CREATE TYPE verdict_kind AS ENUM ('accept', 'reject', 'object');

-- The id is a hash of the term, so no index holds a long literal.
CREATE TABLE term (
    id bigint PRIMARY KEY,
    kind term_kind NOT NULL,
    lexical text NOT NULL,
    datatype text NOT NULL,
    language text NOT NULL,
    exact bytea, -- the lexical form, where it has a NUL or a lone surrogate, which text can't hold
    category smallint NOT NULL, -- this and the next two are a Value: see riverbank/model/xsd.py
    number numeric,
    upper numeric
);

CREATE TYPE sort_key AS (rank integer, number numeric, upper numeric, text bytea);

-- The lexical form of a term that its id holds: see Inline in riverbank/store/terms.py.
CREATE FUNCTION inline_text(id bigint) RETURNS bytea LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
DECLARE
    held bigint := -id / 8;
BEGIN
    RETURN convert_to(CASE -id % 8
        WHEN 1 THEN held::text
        WHEN 2 THEN regexp_replace((held * 0.0001)::text, '0{1,3}$', '')
        WHEN 3 THEN to_char(to_timestamp(held) AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"')
        ELSE 'urn:riverbank:transition:' || held
    END, 'UTF8');
END $$;

-- SPARQL's arithmetic, which gives infinities and NULL where PostgreSQL's would raise an error.
CREATE FUNCTION calculate(op text, floating boolean, a numeric, b numeric) RETURNS numeric
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    largest CONSTANT numeric := 1.7976931348623157e308;
    result numeric;
BEGIN
    IF op = '/' AND b = 0 THEN
        RETURN CASE WHEN floating THEN a * 'Infinity' END;
    END IF;
    result := CASE op WHEN '+' THEN a + b WHEN '-' THEN a - b WHEN '*' THEN a * b
        WHEN '/' THEN CASE WHEN floating THEN a / b ELSE div(a * 1e18, b) * 1e-18 END END;
    IF NOT floating THEN
        RETURN result;
    ELSIF abs(result) >= largest THEN
        RETURN result * 'Infinity';
    ELSIF abs(result) < 1e-320 OR greatest(abs(a), abs(b)) > largest
        OR least(nullif(abs(a), 0), nullif(abs(b), 0)) < 2.5e-324 THEN
        RETURN CASE WHEN abs(result) < 2.5e-324 THEN 0 ELSE result END;
    END IF;
    RETURN CASE op WHEN '+' THEN a::float8 + b::float8 WHEN '-' THEN a::float8 - b::float8
        WHEN '*' THEN a::float8 * b::float8 ELSE a::float8 / b::float8 END::text::numeric;
END $$;


-- The reference data that `load` put here. The default graph has the id 0.

CREATE TABLE graph (
    id bigint PRIMARY KEY,
    names_records boolean NOT NULL -- some triple in it names a fact node or the like
);
CREATE INDEX ON graph (id) WHERE names_records;

-- A large load drops these indexes and makes them again: see `index_quads` in sql/queries/load.sql.
CREATE TABLE quad (
    subject bigint NOT NULL,
    predicate bigint NOT NULL,
    object bigint NOT NULL,
    graph bigint NOT NULL
);
CREATE UNIQUE INDEX quad_by_subject ON quad (subject, predicate, object, graph);
CREATE INDEX quad_by_predicate ON quad (predicate, object);
CREATE INDEX quad_by_object ON quad (object);
CREATE INDEX quad_by_graph ON quad (graph) WHERE graph <> 0;
CREATE STATISTICS quad_values (mcv, dependencies) ON predicate, object FROM quad;


-- What was read

CREATE TABLE setting (
    key text PRIMARY KEY,
    value text NOT NULL
);

CREATE TABLE profile (
    digest text PRIMARY KEY,
    name bigint NOT NULL,
    body jsonb NOT NULL,
    origin jsonb -- the file and lines that it was last read from, which are no part of its identity
);

-- One compile.
CREATE TABLE run (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at timestamptz NOT NULL DEFAULT now()
);

-- Saved by everything the extractor saw, and so shared by every fragment that looks the same to it.
CREATE TABLE extraction (
    key text PRIMARY KEY,
    result text NOT NULL
);

-- What `replay` found when it last made a saved extraction afresh.
CREATE TABLE replay (
    extraction text PRIMARY KEY REFERENCES extraction ON DELETE CASCADE,
    extractor text NOT NULL,
    model text NOT NULL, -- or ''
    trace text NOT NULL,
    reproduced boolean NOT NULL
);

-- What workers need beside Procrastinate's tables, which are made when they are first used. Neither is backed up.
CREATE TABLE queued_profile (
    digest text PRIMARY KEY,
    body text NOT NULL
);
CREATE TABLE job_report (
    job bigint PRIMARY KEY,
    report text NOT NULL,
    at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE source (
    id bigint PRIMARY KEY,
    path text NOT NULL, -- its identity, and what is shown
    path_term bigint NOT NULL,
    location text NOT NULL, -- the absolute path at which it was last read
    relative text NOT NULL, -- what a profile's patterns are matched against
    text text NOT NULL,
    text_digest text NOT NULL,
    profile text NOT NULL REFERENCES profile,
    extractors bigint NOT NULL,
    settings text NOT NULL, -- stands for the extractors' versions and settings
    fragments integer NOT NULL,
    complete boolean NOT NULL, -- every extractor read every fragment
    unsearched text[] NOT NULL, -- the predicates that, in some fragment, no extractor could look for
    url bigint,
    owner bigint,
    date bigint,
    date_is_stated boolean NOT NULL, -- by the source or its profile, rather than by git
    authority double precision NOT NULL,
    stale_days integer,
    compiled_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON source (profile);
CREATE INDEX ON source USING spgist (location);

-- Sources whose files have gone, so that one can still be forgotten.
CREATE TABLE former_source (
    id bigint PRIMARY KEY,
    path text NOT NULL,
    location text NOT NULL,
    text_digest text NOT NULL
);

-- Files that no compile may read again.
CREATE TABLE forgotten (
    path text NOT NULL,
    location text NOT NULL,
    text_digest text NOT NULL
);

CREATE TABLE fragment (
    id bigint PRIMARY KEY,
    source bigint NOT NULL REFERENCES source ON DELETE CASCADE,
    char_start integer NOT NULL,
    char_end integer NOT NULL,
    line integer NOT NULL,
    heading bigint,
    title text NOT NULL, -- the topic and the headings above it
    text text NOT NULL,
    extractions text[] NOT NULL,
    words integer[] NOT NULL, -- hashes of its stems: see riverbank/index/words.py
    repeats smallint[] NOT NULL -- how often it has each
);
CREATE INDEX ON fragment (source);
CREATE INDEX fragment_by_word ON fragment USING gin (words);

-- How many fragments have each word. The id 0 counts them all.
CREATE TABLE word (
    id integer PRIMARY KEY,
    fragments integer NOT NULL
);

-- A way to name what a fragment is about: see riverbank/index/handles.py.
CREATE TABLE handle (
    handle text COLLATE "C" NOT NULL,
    fragment bigint NOT NULL REFERENCES fragment ON DELETE CASCADE,
    source bigint NOT NULL,
    strength real NOT NULL,
    name bigint
);
CREATE INDEX ON handle (handle, strength DESC, fragment);
CREATE INDEX ON handle (fragment);


-- Names as they were written, and the entities that they stand for

CREATE TABLE entity (
    id bigint PRIMARY KEY,
    label bigint NOT NULL,
    in_graph boolean NOT NULL DEFAULT false -- some evidence or absence is about it
);
CREATE INDEX ON entity (label);

CREATE TABLE name (
    id bigint PRIMARY KEY,
    written text NOT NULL,
    stem text NOT NULL,
    qualifier text NOT NULL,
    rank smallint NOT NULL,
    namespace text NOT NULL,
    short text NOT NULL, -- the stem of a short name defined for it, or ''
    lookup text NOT NULL, -- what a person types to find it
    handle text COLLATE "C" NOT NULL, -- the same, as a question's words give it
    entity bigint NOT NULL
);
CREATE INDEX ON name (stem);
CREATE INDEX ON name (short) WHERE short <> '';
CREATE INDEX ON name (lookup);
CREATE INDEX ON name (handle, entity);
CREATE INDEX ON name (entity);

CREATE TABLE mention (
    name bigint NOT NULL,
    fragment bigint NOT NULL REFERENCES fragment ON DELETE CASCADE,
    is_topic boolean NOT NULL,
    PRIMARY KEY (name, fragment)
);
CREATE INDEX ON mention (fragment);
CREATE INDEX ON mention (name) WHERE is_topic;


-- What the fragments say. These rows go when their text does.

CREATE TABLE evidence (
    id bigint PRIMARY KEY,
    fact bigint NOT NULL,
    fragment bigint NOT NULL REFERENCES fragment ON DELETE CASCADE,
    source bigint NOT NULL,
    subject_name bigint NOT NULL,
    predicate bigint NOT NULL,
    object_name bigint,
    object_term bigint,
    denied boolean NOT NULL,
    modality modality NOT NULL,
    char_start integer NOT NULL,
    char_end integer NOT NULL,
    line integer NOT NULL,
    page integer,
    quote bigint NOT NULL,
    extractor bigint NOT NULL,
    model bigint,
    score double precision NOT NULL CHECK (score BETWEEN 0 AND 1),
    grade grade NOT NULL,
    attribution attribution NOT NULL,
    level stated_level,
    basis bigint,
    reasoning bigint,
    valid_from bigint,
    valid_until bigint,
    paragraph bigint NOT NULL, -- a hash of the paragraph around the quote, by which a copy is known
    undermined boolean NOT NULL, -- it rests on an invalidated assumption
    CHECK (num_nonnulls(object_name, object_term) = 1),
    CHECK (0 <= char_start AND char_start < char_end)
);
CREATE INDEX ON evidence (fact, undermined, grade, score DESC, id);
CREATE INDEX ON evidence (fragment);
CREATE INDEX ON evidence (subject_name);
CREATE INDEX ON evidence (object_name) WHERE object_name IS NOT NULL;

-- The facts that a source used to state, so that forgetting it can find them.
CREATE TABLE testimony (
    source bigint NOT NULL,
    fact bigint NOT NULL,
    PRIMARY KEY (source, fact)
);

CREATE TABLE reliance (
    evidence bigint NOT NULL REFERENCES evidence ON DELETE CASCADE,
    assumption bigint NOT NULL,
    PRIMARY KEY (evidence, assumption)
);
CREATE INDEX ON reliance (assumption);

-- Words that speak of a predicate and gave no fact. With no subject, they could be about anything near them.
-- A model's claim may also have no predicate that we know.
CREATE TABLE rejection (
    fragment bigint NOT NULL REFERENCES fragment ON DELETE CASCADE,
    subject_name bigint,
    predicate bigint,
    char_start integer NOT NULL,
    char_end integer NOT NULL,
    line integer NOT NULL,
    extractor bigint NOT NULL,
    model bigint,
    claim text NOT NULL, -- what was proposed, in words, or ''
    reason text NOT NULL,
    warn boolean NOT NULL
);
CREATE INDEX ON rejection (fragment);
CREATE INDEX ON rejection (subject_name) WHERE subject_name IS NOT NULL;

-- A place made for a value, with none in it.
CREATE TABLE gap (
    fragment bigint NOT NULL REFERENCES fragment ON DELETE CASCADE,
    subject_name bigint NOT NULL,
    predicate bigint NOT NULL,
    kind absence_kind NOT NULL
);
CREATE INDEX ON gap (fragment);
CREATE INDEX ON gap (subject_name);


-- What settling makes of it

CREATE TABLE fact (
    id bigint PRIMARY KEY,
    subject bigint NOT NULL,
    predicate bigint NOT NULL,
    object bigint NOT NULL,
    denied boolean NOT NULL,
    modality modality NOT NULL,
    plain boolean NOT NULL, -- it is a plain triple whenever it is believed
    status status NOT NULL,
    confidence double precision NOT NULL CHECK (confidence BETWEEN 0 AND 1),
    compiled_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON fact (subject, predicate);
CREATE INDEX ON fact (predicate, object);
CREATE INDEX ON fact (object, predicate);
CREATE INDEX ON fact (status);
CREATE INDEX ON fact (predicate) WHERE modality <> 'is';

-- How many facts have each status. The triggers below keep it.
CREATE TABLE tally (
    status status PRIMARY KEY,
    facts bigint NOT NULL DEFAULT 0
);
INSERT INTO tally SELECT unnest(enum_range(NULL::status));

-- The rules that the proofs were made with, compiled from the profiles' ontologies. It has one row at most.
CREATE TABLE theory (
    digest text PRIMARY KEY,
    body text NOT NULL
);

-- The best proof of each triple that a rule can use or give. A believed, stated one has depth 0.
-- Stratum 1 has all that can be derived. Stratum 2 leaves out what follows from a conclusion that is in conflict.
CREATE TABLE proof (
    stratum smallint NOT NULL,
    fact bigint NOT NULL,
    subject bigint NOT NULL,
    predicate bigint NOT NULL,
    object bigint NOT NULL,
    depth integer NOT NULL,
    confidence double precision NOT NULL,
    usable boolean NOT NULL, -- it may be a premise
    rule text NOT NULL,
    premises bigint[] NOT NULL,
    PRIMARY KEY (fact, stratum)
);
CREATE INDEX ON proof (subject, predicate);
CREATE INDEX ON proof (predicate, object);
CREATE INDEX ON proof USING gin (premises) WITH (fastupdate = off);

-- One row for each fact in each open conflict.
CREATE TABLE conflict (
    id bigint NOT NULL,
    kind text NOT NULL,
    fact bigint NOT NULL REFERENCES fact,
    PRIMARY KEY (id, fact)
);
CREATE INDEX ON conflict (fact);

-- What is so, against what ought to be.
CREATE TABLE departure (
    fact bigint NOT NULL REFERENCES fact,
    norm bigint NOT NULL REFERENCES fact,
    PRIMARY KEY (fact, norm)
);
CREATE INDEX ON departure (norm);

CREATE TABLE argument (
    id bigint PRIMARY KEY,
    fact bigint NOT NULL REFERENCES fact,
    kind text NOT NULL, -- of the conflict that it belongs to
    objection bigint NOT NULL,
    rebuttal bigint,
    strength double precision NOT NULL CHECK (strength BETWEEN 0 AND 1),
    actor bigint -- the person who objected
);
CREATE INDEX ON argument (fact);

-- The assumptions in play: those of the profiles, those that people added, and those that the compiler made.
CREATE TABLE assumption (
    id bigint PRIMARY KEY,
    key bigint NOT NULL,
    text bigint NOT NULL,
    impact bigint,
    scope bigint NOT NULL,
    origin bigint NOT NULL,
    status text NOT NULL CHECK (status IN ('active', 'invalidated'))
);

CREATE TABLE coverage (
    id bigint PRIMARY KEY,
    concept bigint NOT NULL,
    level text NOT NULL CHECK (level IN ('covered', 'partial', 'uncovered'))
);

CREATE TABLE absence (
    id bigint PRIMARY KEY,
    subject bigint NOT NULL,
    predicate bigint NOT NULL,
    kind absence_kind NOT NULL,
    reason bigint NOT NULL,
    fragment bigint NOT NULL,
    extractor bigint NOT NULL,
    compiled_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON absence (subject);
CREATE INDEX ON absence (fragment);
CREATE INDEX ON absence (predicate, id);

CREATE TABLE absence_change (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    run bigint NOT NULL,
    subject bigint NOT NULL,
    predicate bigint NOT NULL,
    opened boolean NOT NULL
);
CREATE INDEX ON absence_change (run);


-- What people decided, and the history of each fact

-- It holds names as they were written, and `fact` follows them. Verdicts with one `action` are undone together.
CREATE SEQUENCE verdict_action;
CREATE TABLE verdict (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    action bigint NOT NULL,
    kind verdict_kind NOT NULL,
    fact bigint NOT NULL,
    subject_name bigint REFERENCES name,
    subject_term bigint, -- for what a rule names and no text does
    predicate bigint NOT NULL,
    object_name bigint REFERENCES name,
    object_term bigint,
    denied boolean NOT NULL,
    modality modality NOT NULL,
    reviewer text NOT NULL,
    note text,
    objection text CHECK ((kind = 'object') = (objection IS NOT NULL)),
    rebuttal text,
    strength double precision CHECK (strength BETWEEN 0 AND 1),
    given_at timestamptz NOT NULL DEFAULT now(),
    undone_at timestamptz,
    undone_by text,
    undone_note text,
    CHECK (num_nonnulls(subject_name, subject_term) = 1),
    CHECK (num_nonnulls(object_name, object_term) = 1)
);
CREATE INDEX ON verdict (fact);
CREATE INDEX ON verdict (subject_name);
CREATE INDEX ON verdict (object_name);

-- A hash of each verdict that came from Label Studio, so that one which was since undone is not applied again.
CREATE TABLE imported_verdict (
    key text PRIMARY KEY
);

-- A verdict that two names stand for one thing, or don't.
CREATE TABLE identity_verdict (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    action bigint NOT NULL,
    same boolean NOT NULL,
    one_stem text NOT NULL,
    one_qualifier text NOT NULL,
    other_stem text NOT NULL,
    other_qualifier text NOT NULL,
    reviewer text NOT NULL,
    note text,
    given_at timestamptz NOT NULL DEFAULT now(),
    undone_at timestamptz,
    undone_by text
);

CREATE TABLE added_assumption (
    key text PRIMARY KEY,
    text text NOT NULL,
    impact text,
    scope text,
    author text NOT NULL,
    added_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE invalidation (
    assumption bigint NOT NULL,
    reviewer text NOT NULL,
    note text,
    given_at timestamptz NOT NULL DEFAULT now(),
    undone_at timestamptz,
    undone_by text
);

-- How many answers and checks have come out in each state.
CREATE TABLE outcome (
    kind text NOT NULL,
    state text NOT NULL,
    clearance text NOT NULL,
    times bigint NOT NULL,
    PRIMARY KEY (kind, state, clearance)
);

-- Each time that a boundary was breached. It holds ids, and no text.
CREATE TABLE breach (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at timestamptz NOT NULL DEFAULT now(),
    operation text NOT NULL,
    boundary text NOT NULL,
    refused boolean NOT NULL,
    facts bigint[] NOT NULL,
    fragments bigint[] NOT NULL,
    actor text NOT NULL
);

-- Filled from riverbank/model/transitions.py. The first entry of a history has no origin.
CREATE TABLE legal_transition (
    origin status,
    target status NOT NULL,
    cause text NOT NULL,
    UNIQUE NULLS NOT DISTINCT (origin, target, cause)
);

CREATE TABLE transition (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    fact bigint NOT NULL,
    origin status,
    target status NOT NULL,
    cause text NOT NULL,
    actor bigint NOT NULL,
    evidence bigint,
    run bigint, -- the compile that made it, if one did
    at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON transition (run);
CREATE INDEX ON transition (fact, id);

-- Logging a transition is the only way to change a status. The triggers run once a statement, so that COPY stays quick.
CREATE FUNCTION apply_transitions() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    bad record;
BEGIN
    SELECT a.* INTO bad FROM added a
    WHERE NOT EXISTS (
        SELECT FROM legal_transition l
        WHERE l.target = a.target AND l.cause = a.cause AND l.origin IS NOT DISTINCT FROM a.origin
    ) LIMIT 1;
    IF FOUND THEN
        RAISE check_violation USING MESSAGE = format(
            'illegal transition from %s to %s (%s); legal: %s', coalesce(bad.origin::text, 'nothing'), bad.target,
            bad.cause, (
                SELECT string_agg(format('%s (%s)', target, cause), ', ' ORDER BY target, cause)
                FROM legal_transition WHERE origin IS NOT DISTINCT FROM bad.origin
            )
        );
    END IF;

    SELECT a.* INTO bad
    FROM (SELECT *, lag(target) OVER (PARTITION BY fact ORDER BY id) AS previous FROM added) a
    WHERE a.origin IS DISTINCT FROM coalesce(a.previous, (SELECT status FROM fact WHERE id = a.fact)) LIMIT 1;
    IF FOUND THEN
        RAISE check_violation USING MESSAGE = format('illegal transition: the fact is not %s', bad.origin);
    END IF;

    PERFORM FROM added a
    WHERE a.target = 'verified'
        AND NOT EXISTS (SELECT FROM verdict v WHERE v.fact = a.fact AND v.kind = 'accept' AND v.undone_at IS NULL);
    IF FOUND THEN
        RAISE check_violation USING MESSAGE = 'illegal transition: nothing is verified without a verdict';
    END IF;

    UPDATE fact f SET status = last.target
    FROM (SELECT DISTINCT ON (fact) fact, target FROM added ORDER BY fact, id DESC) last
    WHERE f.id = last.fact;

    UPDATE tally t SET facts = t.facts + net.change
    FROM (
        SELECT status, sum(change) AS change FROM added, LATERAL (VALUES (target, 1), (origin, -1)) v (status, change)
        GROUP BY status
    ) net
    WHERE t.status = net.status;
    RETURN NULL;
END $$;

CREATE FUNCTION count_erased() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    UPDATE tally t SET facts = facts - (SELECT count(*) FROM erased e WHERE e.status = t.status);
    RETURN NULL;
END $$;

CREATE FUNCTION check_statuses() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    PERFORM FROM written w
    WHERE w.status IS DISTINCT FROM (SELECT target FROM transition t WHERE t.fact = w.id ORDER BY t.id DESC LIMIT 1);
    IF FOUND THEN
        RAISE check_violation USING MESSAGE = 'a status changes only by a row in the transition log';
    END IF;
    RETURN NULL;
END $$;

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE check_violation USING MESSAGE = 'the transition log is append-only';
END $$;

CREATE TRIGGER apply AFTER INSERT ON transition REFERENCING NEW TABLE AS added EXECUTE FUNCTION apply_transitions();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON transition EXECUTE FUNCTION refuse_change();
CREATE TRIGGER inserted AFTER INSERT ON fact REFERENCING NEW TABLE AS written EXECUTE FUNCTION check_statuses();
CREATE TRIGGER updated AFTER UPDATE ON fact REFERENCING NEW TABLE AS written EXECUTE FUNCTION check_statuses();
CREATE TRIGGER erased AFTER DELETE ON fact REFERENCING OLD TABLE AS erased EXECUTE FUNCTION count_erased();


-- What a query needs to know of the store before it is planned, so that it reads only the tables that can answer it.
-- Each predicate is sought as the least one not below it, since a plan for equality might scan the table and hope.
CREATE FUNCTION survey(predicates bigint[]) RETURNS TABLE (subject text, id bigint)
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_generic_plan SET enable_seqscan = off AS $$
BEGIN
    RETURN QUERY
    SELECT 'compiled', 0::bigint
    WHERE EXISTS (SELECT FROM profile) OR EXISTS (SELECT FROM assumption) OR EXISTS (SELECT FROM tally WHERE facts > 0)
    UNION ALL SELECT 'norms', 0 WHERE (SELECT min(predicate) FROM fact WHERE modality <> 'is') IS NOT NULL
    UNION ALL SELECT 'loaded', 0 WHERE (SELECT min(predicate) FROM quad) IS NOT NULL
    UNION ALL SELECT 'records', 0 WHERE EXISTS (SELECT FROM graph WHERE names_records)
    UNION ALL SELECT found.* FROM unnest(predicates) p, LATERAL (
        SELECT 'stated', p WHERE p = (SELECT min(predicate) FROM fact WHERE predicate >= p)
        UNION ALL SELECT 'norm', p WHERE p = (SELECT min(predicate) FROM fact WHERE predicate >= p AND modality <> 'is')
        UNION ALL SELECT 'quad', p WHERE p = (SELECT min(predicate) FROM quad WHERE predicate >= p)
    ) found;
END $$;
