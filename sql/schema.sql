-- The current schema, for reading. sql/migrations makes it and explains it, and `make docs` writes this file.

CREATE TYPE absence_kind AS ENUM ('stated_none', 'placeholder', 'empty', 'no_section', 'not_stated');

CREATE TYPE attribution AS ENUM ('sourced', 'mixed', 'inferred', 'opinion');

CREATE TYPE difference AS ENUM ('quantity', 'name', 'negation', 'permission', 'change', 'wording');

CREATE TYPE grade AS ENUM ('firm', 'predicted', 'speculative');

CREATE TYPE modality AS ENUM ('is', 'must', 'should', 'may');

CREATE TYPE standing AS ENUM ('current', 'informal', 'draft', 'archived');

CREATE TYPE stated_level AS ENUM ('HIGH', 'MEDIUM', 'LOW', 'SPECULATIVE');

CREATE TYPE statement_form AS ENUM ('sentence', 'item', 'row', 'field');

CREATE TYPE status AS ENUM ('observed', 'extracted', 'normative', 'inferred', 'verified', 'disputed', 'predicted', 'speculative', 'deprecated');

CREATE TYPE term_kind AS ENUM ('iri', 'literal', 'blank');

CREATE TYPE verdict_kind AS ENUM ('accept', 'reject', 'object');

CREATE SEQUENCE verdict_action;

CREATE TABLE absence (
    id bigint NOT NULL,
    subject bigint NOT NULL,
    predicate bigint NOT NULL,
    kind absence_kind NOT NULL,
    reason bigint NOT NULL,
    fragment bigint NOT NULL,
    extractor bigint NOT NULL,
    compiled_at timestamp with time zone NOT NULL DEFAULT now(),
    born timestamp with time zone NOT NULL DEFAULT COALESCE((NULLIF(current_setting('riverbank.moment'::text, true), ''::text))::timestamp with time zone, now()),
    PRIMARY KEY (id)
);
CREATE INDEX absence_fragment_idx ON absence USING btree (fragment);
CREATE INDEX absence_predicate_id_idx ON absence USING btree (predicate, id);
CREATE INDEX absence_subject_idx ON absence USING btree (subject);
CREATE TRIGGER birth BEFORE UPDATE ON absence FOR EACH ROW EXECUTE FUNCTION mark_birth();
CREATE TRIGGER past_on_delete AFTER DELETE ON absence REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();
CREATE TRIGGER past_on_update AFTER UPDATE ON absence REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();

CREATE TABLE absence_change (
    id bigint NOT NULL GENERATED ALWAYS AS IDENTITY,
    run bigint NOT NULL,
    subject bigint NOT NULL,
    predicate bigint NOT NULL,
    opened boolean NOT NULL,
    PRIMARY KEY (id)
);
CREATE INDEX absence_change_run_idx ON absence_change USING btree (run);

CREATE TABLE acronym (
    source bigint NOT NULL,
    short text NOT NULL,
    long text NOT NULL,
    PRIMARY KEY (source, short, long),
    FOREIGN KEY (source) REFERENCES source(id) ON DELETE CASCADE
);

CREATE TABLE added_assumption (
    key text NOT NULL,
    text text NOT NULL,
    impact text,
    scope text,
    author text NOT NULL,
    added_at timestamp with time zone NOT NULL DEFAULT now(),
    PRIMARY KEY (key)
);

CREATE TABLE argument (
    id bigint NOT NULL,
    fact bigint NOT NULL,
    kind text NOT NULL,
    objection bigint NOT NULL,
    rebuttal bigint,
    strength double precision NOT NULL,
    actor bigint,
    is_statement boolean NOT NULL DEFAULT false,
    rebutter bigint,
    born timestamp with time zone NOT NULL DEFAULT COALESCE((NULLIF(current_setting('riverbank.moment'::text, true), ''::text))::timestamp with time zone, now()),
    question bigint,
    "position" bigint,
    rebuttal_fails bigint,
    edit bigint,
    model bigint,
    about bigint[],
    PRIMARY KEY (id),
    CHECK (strength >= 0::double precision AND strength <= 1::double precision)
);
CREATE INDEX argument_fact_idx ON argument USING btree (fact);
CREATE TRIGGER birth BEFORE UPDATE ON argument FOR EACH ROW EXECUTE FUNCTION mark_birth();
CREATE TRIGGER past_on_delete AFTER DELETE ON argument REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();
CREATE TRIGGER past_on_update AFTER UPDATE ON argument REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();

CREATE TABLE asked_question (
    id bigint NOT NULL,
    question bigint NOT NULL,
    times bigint NOT NULL,
    level text,
    judge text,
    judged_at timestamp with time zone,
    source bigint,
    line integer,
    owner text,
    UNIQUE (question),
    PRIMARY KEY (id),
    CHECK (level = ANY (ARRAY['covered'::text, 'partial'::text, 'uncovered'::text]))
);
CREATE INDEX asked_question_id_idx ON asked_question USING btree (id) WHERE level IS NOT NULL;

CREATE TABLE asking (
    wording text NOT NULL,
    occasion text NOT NULL,
    times bigint NOT NULL,
    CHECK (times > 0)
);
CREATE UNIQUE INDEX asking_md5_occasion_idx ON asking USING btree (md5(wording), occasion);

CREATE TABLE assumption (
    id bigint NOT NULL,
    key bigint NOT NULL,
    text bigint NOT NULL,
    impact bigint,
    scope bigint NOT NULL,
    origin bigint NOT NULL,
    status text NOT NULL,
    born timestamp with time zone NOT NULL DEFAULT COALESCE((NULLIF(current_setting('riverbank.moment'::text, true), ''::text))::timestamp with time zone, now()),
    PRIMARY KEY (id),
    CHECK (status = ANY (ARRAY['active'::text, 'invalidated'::text]))
);
CREATE TRIGGER birth BEFORE UPDATE ON assumption FOR EACH ROW EXECUTE FUNCTION mark_birth();
CREATE TRIGGER past_on_delete AFTER DELETE ON assumption REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();
CREATE TRIGGER past_on_update AFTER UPDATE ON assumption REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();

CREATE TABLE audience (
    id integer NOT NULL,
    digest bigint NOT NULL,
    passes jsonb NOT NULL,
    UNIQUE (digest),
    PRIMARY KEY (id)
);

CREATE TABLE awaited (
    source bigint NOT NULL,
    request text NOT NULL,
    PRIMARY KEY (source, request),
    FOREIGN KEY (source) REFERENCES source(id) ON DELETE CASCADE
);
CREATE INDEX awaited_request_idx ON awaited USING btree (request);

CREATE TABLE away (
    statement bigint NOT NULL,
    left_at timestamp with time zone NOT NULL DEFAULT clock_timestamp(),
    back_at timestamp with time zone
);
CREATE UNIQUE INDEX away_now ON away USING btree (statement) WHERE back_at IS NULL;
CREATE INDEX away_statement_idx ON away USING btree (statement);

CREATE TABLE breach (
    id bigint NOT NULL GENERATED ALWAYS AS IDENTITY,
    at timestamp with time zone NOT NULL DEFAULT now(),
    operation text NOT NULL,
    boundary text NOT NULL,
    refused boolean NOT NULL,
    facts bigint[] NOT NULL,
    fragments bigint[] NOT NULL,
    actor text NOT NULL,
    PRIMARY KEY (id)
);

CREATE TABLE challenge (
    one bigint NOT NULL,
    other bigint NOT NULL,
    sections bigint[] NOT NULL,
    asked_at timestamp with time zone NOT NULL,
    shown bigint[] NOT NULL,
    rivalry text NOT NULL,
    answered_at timestamp with time zone NOT NULL DEFAULT clock_timestamp(),
    choice bigint,
    PRIMARY KEY (one, other, sections),
    CHECK (one < other)
);

CREATE TABLE closed_fix (
    run bigint NOT NULL,
    source bigint NOT NULL,
    statement bigint NOT NULL,
    successor bigint,
    edition text,
    opened_at timestamp with time zone NOT NULL,
    closed_at timestamp with time zone NOT NULL DEFAULT now(),
    PRIMARY KEY (run, source, statement),
    FOREIGN KEY (statement) REFERENCES statement(id) ON DELETE CASCADE,
    FOREIGN KEY (successor) REFERENCES statement(id) ON DELETE SET NULL
);
CREATE INDEX closed_fix_statement_idx ON closed_fix USING btree (statement);
CREATE INDEX closed_fix_successor_idx ON closed_fix USING btree (successor);

CREATE TABLE collection (
    id bigint NOT NULL GENERATED ALWAYS AS IDENTITY,
    name text NOT NULL,
    is_named boolean NOT NULL,
    root text NOT NULL,
    marks text[] NOT NULL,
    head text,
    head_at timestamp with time zone,
    UNIQUE (name),
    PRIMARY KEY (id)
);

CREATE TABLE conflict (
    id bigint NOT NULL,
    kind text NOT NULL,
    fact bigint NOT NULL,
    born timestamp with time zone NOT NULL DEFAULT COALESCE((NULLIF(current_setting('riverbank.moment'::text, true), ''::text))::timestamp with time zone, now()),
    rivals bigint[],
    PRIMARY KEY (id, fact)
);
CREATE INDEX conflict_fact_idx ON conflict USING btree (fact);
CREATE INDEX conflict_fact_idx1 ON conflict USING btree (fact) WHERE rivals IS NOT NULL;
CREATE TRIGGER birth BEFORE UPDATE ON conflict FOR EACH ROW EXECUTE FUNCTION mark_birth();
CREATE TRIGGER past_on_delete AFTER DELETE ON conflict REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();
CREATE TRIGGER past_on_update AFTER UPDATE ON conflict REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();

CREATE TABLE contested_evidence (
    evidence bigint NOT NULL,
    statement bigint NOT NULL,
    born timestamp with time zone NOT NULL DEFAULT COALESCE((NULLIF(current_setting('riverbank.moment'::text, true), ''::text))::timestamp with time zone, now()),
    rivals bigint[],
    PRIMARY KEY (evidence, statement),
    FOREIGN KEY (evidence) REFERENCES evidence(id) ON DELETE CASCADE
);
CREATE INDEX contested_evidence_statement_idx ON contested_evidence USING btree (statement);
CREATE TRIGGER birth BEFORE UPDATE ON contested_evidence FOR EACH ROW EXECUTE FUNCTION mark_birth();
CREATE TRIGGER past_on_delete AFTER DELETE ON contested_evidence REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();
CREATE TRIGGER past_on_update AFTER UPDATE ON contested_evidence REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();

CREATE TABLE coverage (
    id bigint NOT NULL,
    concept bigint NOT NULL,
    level text NOT NULL,
    born timestamp with time zone NOT NULL DEFAULT COALESCE((NULLIF(current_setting('riverbank.moment'::text, true), ''::text))::timestamp with time zone, now()),
    PRIMARY KEY (id),
    CHECK (level = ANY (ARRAY['covered'::text, 'partial'::text, 'uncovered'::text]))
);
CREATE TRIGGER birth BEFORE UPDATE ON coverage FOR EACH ROW EXECUTE FUNCTION mark_birth();
CREATE TRIGGER past_on_delete AFTER DELETE ON coverage REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();
CREATE TRIGGER past_on_update AFTER UPDATE ON coverage REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();

CREATE TABLE departure (
    fact bigint NOT NULL,
    norm bigint NOT NULL,
    born timestamp with time zone NOT NULL DEFAULT COALESCE((NULLIF(current_setting('riverbank.moment'::text, true), ''::text))::timestamp with time zone, now()),
    PRIMARY KEY (fact, norm),
    FOREIGN KEY (fact) REFERENCES fact(id),
    FOREIGN KEY (norm) REFERENCES fact(id)
);
CREATE INDEX departure_norm_idx ON departure USING btree (norm);
CREATE TRIGGER birth BEFORE UPDATE ON departure FOR EACH ROW EXECUTE FUNCTION mark_birth();
CREATE TRIGGER past_on_delete AFTER DELETE ON departure REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();
CREATE TRIGGER past_on_update AFTER UPDATE ON departure REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();

CREATE TABLE dispute (
    one bigint NOT NULL,
    other bigint NOT NULL,
    kind difference NOT NULL,
    one_start integer NOT NULL,
    one_end integer NOT NULL,
    other_start integer NOT NULL,
    other_end integer NOT NULL,
    is_sure boolean NOT NULL,
    score double precision NOT NULL,
    is_reported boolean NOT NULL,
    born timestamp with time zone NOT NULL DEFAULT COALESCE((NULLIF(current_setting('riverbank.moment'::text, true), ''::text))::timestamp with time zone, now()),
    judge text,
    opinion text,
    overrules boolean NOT NULL DEFAULT false,
    PRIMARY KEY (one, other),
    CHECK (one < other)
);
CREATE INDEX dispute_other_idx ON dispute USING btree (other);
CREATE TRIGGER birth BEFORE UPDATE ON dispute FOR EACH ROW EXECUTE FUNCTION mark_birth();
CREATE TRIGGER past_on_delete AFTER DELETE ON dispute REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();
CREATE TRIGGER past_on_update AFTER UPDATE ON dispute REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();

CREATE TABLE embedding (
    statement bigint NOT NULL,
    settings text NOT NULL,
    vector bytea NOT NULL,
    traits integer NOT NULL,
    PRIMARY KEY (statement, settings)
);
CREATE TRIGGER empty_blocks_on_delete AFTER DELETE ON embedding REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION empty_blocks('statement');
CREATE TRIGGER empty_blocks_on_insert AFTER INSERT ON embedding REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION empty_blocks('statement');
CREATE TRIGGER empty_blocks_on_update AFTER UPDATE ON embedding REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION empty_blocks('statement');

CREATE TABLE entity (
    id bigint NOT NULL,
    label bigint NOT NULL,
    in_graph boolean NOT NULL DEFAULT false,
    born timestamp with time zone NOT NULL DEFAULT COALESCE((NULLIF(current_setting('riverbank.moment'::text, true), ''::text))::timestamp with time zone, now()),
    PRIMARY KEY (id)
);
CREATE INDEX entity_label_idx ON entity USING btree (label);
CREATE TRIGGER birth BEFORE UPDATE ON entity FOR EACH ROW EXECUTE FUNCTION mark_birth();
CREATE TRIGGER past_on_delete AFTER DELETE ON entity REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();
CREATE TRIGGER past_on_update AFTER UPDATE ON entity REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();

CREATE TABLE evidence (
    id bigint NOT NULL,
    fact bigint NOT NULL,
    fragment bigint NOT NULL,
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
    score double precision NOT NULL,
    grade grade NOT NULL,
    attribution attribution NOT NULL,
    level stated_level,
    basis bigint,
    reasoning bigint,
    valid_from bigint,
    valid_until bigint,
    paragraph bigint NOT NULL,
    undermined boolean NOT NULL,
    born timestamp with time zone NOT NULL DEFAULT COALESCE((NULLIF(current_setting('riverbank.moment'::text, true), ''::text))::timestamp with time zone, now()),
    standing standing NOT NULL DEFAULT 'current'::standing,
    as_of text,
    PRIMARY KEY (id),
    FOREIGN KEY (fragment) REFERENCES fragment(id) ON DELETE CASCADE,
    CHECK (num_nonnulls(object_name, object_term) = 1),
    CHECK (0 <= char_start AND char_start < char_end),
    CHECK (score >= 0::double precision AND score <= 1::double precision)
);
CREATE INDEX evidence_by_place ON evidence USING btree (fragment, char_end);
CREATE INDEX evidence_fact_undermined_grade_score_id_idx ON evidence USING btree (fact, undermined, grade, score DESC, id);
CREATE INDEX evidence_object_name_idx ON evidence USING btree (object_name) WHERE object_name IS NOT NULL;
CREATE INDEX evidence_subject_name_idx ON evidence USING btree (subject_name);
CREATE TRIGGER birth BEFORE UPDATE ON evidence FOR EACH ROW EXECUTE FUNCTION mark_birth();
CREATE TRIGGER past_on_delete AFTER DELETE ON evidence REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();
CREATE TRIGGER past_on_update AFTER UPDATE ON evidence REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();

CREATE TABLE extraction (
    key text NOT NULL,
    result text NOT NULL,
    PRIMARY KEY (key)
);

CREATE TABLE fact (
    id bigint NOT NULL,
    subject bigint NOT NULL,
    predicate bigint NOT NULL,
    object bigint NOT NULL,
    denied boolean NOT NULL,
    modality modality NOT NULL,
    plain boolean NOT NULL,
    status status NOT NULL,
    confidence double precision NOT NULL,
    compiled_at timestamp with time zone NOT NULL DEFAULT now(),
    born timestamp with time zone NOT NULL DEFAULT COALESCE((NULLIF(current_setting('riverbank.moment'::text, true), ''::text))::timestamp with time zone, now()),
    PRIMARY KEY (id),
    CHECK (confidence >= 0::double precision AND confidence <= 1::double precision)
);
CREATE INDEX fact_object_predicate_idx ON fact USING btree (object, predicate);
CREATE INDEX fact_predicate_idx ON fact USING btree (predicate) WHERE modality <> 'is'::modality;
CREATE INDEX fact_predicate_object_idx ON fact USING btree (predicate, object);
CREATE INDEX fact_status_idx ON fact USING btree (status);
CREATE INDEX fact_subject_predicate_idx ON fact USING btree (subject, predicate);
CREATE TRIGGER birth BEFORE UPDATE ON fact FOR EACH ROW EXECUTE FUNCTION mark_birth();
CREATE TRIGGER erased AFTER DELETE ON fact REFERENCING OLD TABLE AS erased FOR EACH STATEMENT EXECUTE FUNCTION count_erased();
CREATE TRIGGER inserted AFTER INSERT ON fact REFERENCING NEW TABLE AS written FOR EACH STATEMENT EXECUTE FUNCTION check_statuses();
CREATE TRIGGER past_on_delete AFTER DELETE ON fact REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();
CREATE TRIGGER past_on_update AFTER UPDATE ON fact REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();
CREATE TRIGGER updated AFTER UPDATE ON fact REFERENCING NEW TABLE AS written FOR EACH STATEMENT EXECUTE FUNCTION check_statuses();

CREATE TABLE finding (
    one bigint NOT NULL,
    other bigint NOT NULL,
    PRIMARY KEY (one, other),
    CHECK (one < other)
);

CREATE TABLE fingerprint (
    text_digest text NOT NULL,
    hashes bytea NOT NULL,
    PRIMARY KEY (text_digest)
);

CREATE TABLE followed_folder (
    boundary text NOT NULL,
    pattern text NOT NULL,
    PRIMARY KEY (boundary, pattern)
);

CREATE TABLE forgotten (
    path text NOT NULL,
    location text NOT NULL,
    text_digest text NOT NULL,
    collection bigint,
    member text
);

CREATE TABLE former_source (
    id bigint NOT NULL,
    path text NOT NULL,
    location text NOT NULL,
    text_digest text NOT NULL,
    collection bigint,
    member text,
    PRIMARY KEY (id)
);

CREATE TABLE fragment (
    id bigint NOT NULL,
    source bigint NOT NULL,
    char_start integer NOT NULL,
    char_end integer NOT NULL,
    line integer NOT NULL,
    heading bigint,
    title text NOT NULL,
    text text NOT NULL,
    extractions text[] NOT NULL,
    words integer[] NOT NULL,
    repeats smallint[] NOT NULL,
    born timestamp with time zone NOT NULL DEFAULT COALESCE((NULLIF(current_setting('riverbank.moment'::text, true), ''::text))::timestamp with time zone, now()),
    standing standing NOT NULL DEFAULT 'current'::standing,
    reason text,
    edition text,
    is_latest boolean NOT NULL DEFAULT true,
    translation text,
    as_of text,
    url bigint,
    owner bigint,
    date bigint,
    PRIMARY KEY (id),
    FOREIGN KEY (source) REFERENCES source(id) ON DELETE CASCADE
);
CREATE INDEX fragment_by_word ON fragment USING gin (words);
CREATE INDEX fragment_edition_is_latest_idx ON fragment USING btree (edition, is_latest) WHERE edition IS NOT NULL;
CREATE INDEX fragment_source_idx ON fragment USING btree (source);
CREATE INDEX fragment_source_idx1 ON fragment USING btree (source) WHERE standing <> 'current'::standing OR as_of IS NOT NULL;
CREATE TRIGGER birth BEFORE UPDATE ON fragment FOR EACH ROW EXECUTE FUNCTION mark_birth();
CREATE TRIGGER past_on_delete AFTER DELETE ON fragment REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past('title', 'text', 'extractions', 'words', 'repeats');
CREATE TRIGGER past_on_update AFTER UPDATE ON fragment REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past('title', 'text', 'extractions', 'words', 'repeats');

CREATE TABLE frame (
    key bigint NOT NULL,
    statement bigint NOT NULL,
    PRIMARY KEY (statement, key)
);
CREATE INDEX frame_key_statement_idx ON frame USING btree (key) INCLUDE (statement);

CREATE TABLE gap (
    fragment bigint NOT NULL,
    subject_name bigint NOT NULL,
    predicate bigint NOT NULL,
    kind absence_kind NOT NULL,
    FOREIGN KEY (fragment) REFERENCES fragment(id) ON DELETE CASCADE
);
CREATE INDEX gap_fragment_idx ON gap USING btree (fragment);
CREATE INDEX gap_subject_name_idx ON gap USING btree (subject_name);

CREATE TABLE graph (
    id bigint NOT NULL,
    names_records boolean NOT NULL,
    PRIMARY KEY (id)
);
CREATE INDEX graph_id_idx ON graph USING btree (id) WHERE names_records;

CREATE TABLE guard (
    source bigint NOT NULL,
    boundary text NOT NULL,
    text_digest text NOT NULL,
    PRIMARY KEY (source, boundary)
);

CREATE TABLE handle (
    handle text NOT NULL,
    fragment bigint NOT NULL,
    source bigint NOT NULL,
    strength real NOT NULL,
    name bigint,
    FOREIGN KEY (fragment) REFERENCES fragment(id) ON DELETE CASCADE
);
CREATE INDEX handle_fragment_idx ON handle USING btree (fragment);
CREATE INDEX handle_handle_strength_fragment_idx ON handle USING btree (handle, strength DESC, fragment);

CREATE TABLE identity_verdict (
    id bigint NOT NULL GENERATED ALWAYS AS IDENTITY,
    action bigint NOT NULL,
    same boolean NOT NULL,
    one_stem text NOT NULL,
    one_qualifier text NOT NULL,
    other_stem text NOT NULL,
    other_qualifier text NOT NULL,
    reviewer text NOT NULL,
    note text,
    given_at timestamp with time zone NOT NULL DEFAULT now(),
    undone_at timestamp with time zone,
    undone_by text,
    PRIMARY KEY (id)
);

CREATE TABLE imported_verdict (
    key text NOT NULL,
    PRIMARY KEY (key)
);

CREATE TABLE indexed_statement (
    id bigint NOT NULL,
    keys integer[] NOT NULL,
    is_crowded boolean NOT NULL DEFAULT false,
    PRIMARY KEY (id)
);
CREATE INDEX indexed_statement_id_idx ON indexed_statement USING btree (id) WHERE is_crowded;
CREATE TRIGGER empty_blocks_on_delete AFTER DELETE ON indexed_statement REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION empty_blocks('id');
CREATE TRIGGER empty_blocks_on_insert AFTER INSERT ON indexed_statement REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION empty_blocks('id');
CREATE TRIGGER note_pending_on_delete AFTER DELETE ON indexed_statement REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION note_pending('SELECT id FROM changed');
CREATE TRIGGER note_pending_on_insert AFTER INSERT ON indexed_statement REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION note_pending('SELECT id FROM changed');

CREATE TABLE invalidation (
    assumption bigint NOT NULL,
    reviewer text NOT NULL,
    note text,
    given_at timestamp with time zone NOT NULL DEFAULT now(),
    undone_at timestamp with time zone,
    undone_by text,
    born timestamp with time zone NOT NULL DEFAULT COALESCE((NULLIF(current_setting('riverbank.moment'::text, true), ''::text))::timestamp with time zone, now())
);
CREATE TRIGGER birth BEFORE UPDATE ON invalidation FOR EACH ROW EXECUTE FUNCTION mark_birth();
CREATE TRIGGER past_on_delete AFTER DELETE ON invalidation REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();
CREATE TRIGGER past_on_update AFTER UPDATE ON invalidation REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();

CREATE TABLE job_report (
    job bigint NOT NULL,
    report text NOT NULL,
    at timestamp with time zone NOT NULL DEFAULT now(),
    PRIMARY KEY (job)
);

CREATE TABLE judgement (
    one bigint NOT NULL,
    other bigint NOT NULL,
    settings text NOT NULL,
    rivalry text NOT NULL,
    PRIMARY KEY (one, other, settings)
);
CREATE INDEX judgement_other_idx ON judgement USING btree (other) WHERE rivalry <> 'null'::text;
CREATE INDEX judgement_settings_idx ON judgement USING btree (settings) WHERE rivalry <> 'null'::text;

CREATE TABLE legal_transition (
    origin status,
    target status NOT NULL,
    cause text NOT NULL,
    UNIQUE NULLS NOT DISTINCT (origin, target, cause)
);

CREATE TABLE lifted_boundary (
    profile text NOT NULL,
    boundary text NOT NULL,
    PRIMARY KEY (profile, boundary),
    FOREIGN KEY (profile) REFERENCES profile(digest) ON DELETE CASCADE
);

CREATE TABLE mention (
    name bigint NOT NULL,
    fragment bigint NOT NULL,
    is_topic boolean NOT NULL,
    PRIMARY KEY (name, fragment),
    FOREIGN KEY (fragment) REFERENCES fragment(id) ON DELETE CASCADE
);
CREATE INDEX mention_fragment_idx ON mention USING btree (fragment);
CREATE INDEX mention_name_idx ON mention USING btree (name) WHERE is_topic;

CREATE TABLE migration (
    number integer NOT NULL,
    applied_at timestamp with time zone NOT NULL DEFAULT now(),
    PRIMARY KEY (number)
);

CREATE TABLE model_batch (
    id text NOT NULL,
    receipt text NOT NULL,
    PRIMARY KEY (id)
);

CREATE TABLE model_request (
    id text NOT NULL,
    asked_at timestamp with time zone NOT NULL DEFAULT clock_timestamp(),
    purpose text NOT NULL,
    plan text NOT NULL,
    own bigint[] NOT NULL DEFAULT '{}'::bigint[],
    shown bigint[] NOT NULL DEFAULT '{}'::bigint[],
    batch text,
    failure text,
    reply text,
    PRIMARY KEY (id),
    FOREIGN KEY (batch) REFERENCES model_batch(id) ON DELETE SET NULL,
    CHECK (purpose = ANY (ARRAY['extract'::text, 'read'::text, 'challenge'::text]))
);

CREATE TABLE moved_source (
    run bigint NOT NULL,
    former bigint NOT NULL,
    source bigint NOT NULL,
    PRIMARY KEY (run, former, source)
);

CREATE TABLE name (
    id bigint NOT NULL,
    written text NOT NULL,
    stem text NOT NULL,
    qualifier text NOT NULL,
    rank smallint NOT NULL,
    namespace text NOT NULL,
    short text NOT NULL,
    lookup text NOT NULL,
    handle text NOT NULL,
    entity bigint NOT NULL,
    born timestamp with time zone NOT NULL DEFAULT COALESCE((NULLIF(current_setting('riverbank.moment'::text, true), ''::text))::timestamp with time zone, now()),
    PRIMARY KEY (id)
);
CREATE INDEX name_entity_idx ON name USING btree (entity);
CREATE INDEX name_handle_entity_idx ON name USING btree (handle, entity);
CREATE INDEX name_lookup_idx ON name USING btree (lookup);
CREATE INDEX name_short_idx ON name USING btree (short) WHERE short <> ''::text;
CREATE INDEX name_stem_idx ON name USING btree (stem);
CREATE TRIGGER birth BEFORE UPDATE ON name FOR EACH ROW EXECUTE FUNCTION mark_birth();
CREATE TRIGGER past_on_delete AFTER DELETE ON name REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();
CREATE TRIGGER past_on_update AFTER UPDATE ON name REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();

CREATE TABLE neighbourhood (
    statement bigint NOT NULL,
    settings text NOT NULL,
    place bigint NOT NULL,
    others bigint[] NOT NULL,
    farthest integer NOT NULL,
    is_restricted boolean NOT NULL DEFAULT false,
    PRIMARY KEY (statement)
);
CREATE INDEX neighbourhood_others_idx ON neighbourhood USING gin (others) WITH (fastupdate=off);
CREATE TRIGGER empty_blocks_on_delete AFTER DELETE ON neighbourhood REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION empty_blocks('statement');
CREATE TRIGGER empty_blocks_on_insert AFTER INSERT ON neighbourhood REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION empty_blocks('statement');
CREATE TRIGGER empty_blocks_on_update AFTER UPDATE ON neighbourhood REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION empty_blocks('statement');
CREATE TRIGGER note_pending_on_delete AFTER DELETE ON neighbourhood REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION note_pending('SELECT statement FROM changed');

CREATE TABLE outcome (
    kind text NOT NULL,
    state text NOT NULL,
    clearance text NOT NULL,
    times bigint NOT NULL,
    PRIMARY KEY (kind, state, clearance)
);

CREATE TABLE pair_verdict (
    id bigint NOT NULL GENERATED ALWAYS AS IDENTITY,
    action bigint NOT NULL,
    one bigint NOT NULL,
    other bigint NOT NULL,
    confirms boolean NOT NULL,
    reviewer text NOT NULL,
    note text,
    given_at timestamp with time zone NOT NULL DEFAULT now(),
    undone_at timestamp with time zone,
    undone_by text,
    undone_note text,
    born timestamp with time zone NOT NULL DEFAULT COALESCE((NULLIF(current_setting('riverbank.moment'::text, true), ''::text))::timestamp with time zone, now()),
    PRIMARY KEY (id),
    CHECK (one < other)
);
CREATE INDEX pair_verdict_one_idx ON pair_verdict USING btree (one);
CREATE INDEX pair_verdict_other_idx ON pair_verdict USING btree (other);
CREATE TRIGGER birth BEFORE UPDATE ON pair_verdict FOR EACH ROW EXECUTE FUNCTION mark_birth();
CREATE TRIGGER past_on_delete AFTER DELETE ON pair_verdict REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();
CREATE TRIGGER past_on_update AFTER UPDATE ON pair_verdict REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();

CREATE TABLE past_absence (
    id bigint NOT NULL,
    subject bigint NOT NULL,
    predicate bigint NOT NULL,
    kind absence_kind NOT NULL,
    reason bigint NOT NULL,
    fragment bigint NOT NULL,
    extractor bigint NOT NULL,
    compiled_at timestamp with time zone NOT NULL,
    born timestamp with time zone NOT NULL,
    died timestamp with time zone NOT NULL,
    version bigint
);
CREATE INDEX past_absence_id_idx ON past_absence USING btree (id);
CREATE INDEX past_absence_subject_idx ON past_absence USING btree (subject);
CREATE INDEX past_absence_version_idx ON past_absence USING btree (version);

CREATE TABLE past_argument (
    id bigint NOT NULL,
    fact bigint NOT NULL,
    kind text NOT NULL,
    objection bigint NOT NULL,
    rebuttal bigint,
    strength double precision NOT NULL,
    actor bigint,
    is_statement boolean NOT NULL,
    rebutter bigint,
    born timestamp with time zone NOT NULL,
    died timestamp with time zone NOT NULL,
    version bigint,
    question bigint,
    "position" bigint,
    rebuttal_fails bigint,
    edit bigint,
    model bigint,
    about bigint[]
);
CREATE INDEX past_argument_fact_idx ON past_argument USING btree (fact);
CREATE INDEX past_argument_version_idx ON past_argument USING btree (version);

CREATE TABLE past_assumption (
    id bigint NOT NULL,
    key bigint NOT NULL,
    text bigint NOT NULL,
    impact bigint,
    scope bigint NOT NULL,
    origin bigint NOT NULL,
    status text NOT NULL,
    born timestamp with time zone NOT NULL,
    died timestamp with time zone NOT NULL,
    version bigint
);
CREATE INDEX past_assumption_version_idx ON past_assumption USING btree (version);

CREATE TABLE past_conflict (
    id bigint NOT NULL,
    kind text NOT NULL,
    fact bigint NOT NULL,
    born timestamp with time zone NOT NULL,
    died timestamp with time zone NOT NULL,
    version bigint,
    rivals bigint[]
);
CREATE INDEX past_conflict_fact_idx ON past_conflict USING btree (fact);
CREATE INDEX past_conflict_id_idx ON past_conflict USING btree (id);
CREATE INDEX past_conflict_version_idx ON past_conflict USING btree (version);

CREATE TABLE past_contested_evidence (
    evidence bigint NOT NULL,
    statement bigint NOT NULL,
    born timestamp with time zone NOT NULL,
    died timestamp with time zone NOT NULL,
    version bigint,
    rivals bigint[]
);
CREATE INDEX past_contested_evidence_evidence_idx ON past_contested_evidence USING btree (evidence);
CREATE INDEX past_contested_evidence_statement_idx ON past_contested_evidence USING btree (statement);
CREATE INDEX past_contested_evidence_version_idx ON past_contested_evidence USING btree (version);

CREATE TABLE past_coverage (
    id bigint NOT NULL,
    concept bigint NOT NULL,
    level text NOT NULL,
    born timestamp with time zone NOT NULL,
    died timestamp with time zone NOT NULL,
    version bigint
);
CREATE INDEX past_coverage_version_idx ON past_coverage USING btree (version);

CREATE TABLE past_departure (
    fact bigint NOT NULL,
    norm bigint NOT NULL,
    born timestamp with time zone NOT NULL,
    died timestamp with time zone NOT NULL,
    version bigint
);
CREATE INDEX past_departure_fact_idx ON past_departure USING btree (fact);
CREATE INDEX past_departure_version_idx ON past_departure USING btree (version);

CREATE TABLE past_dispute (
    one bigint NOT NULL,
    other bigint NOT NULL,
    kind difference NOT NULL,
    one_start integer NOT NULL,
    one_end integer NOT NULL,
    other_start integer NOT NULL,
    other_end integer NOT NULL,
    is_sure boolean NOT NULL,
    score double precision NOT NULL,
    is_reported boolean NOT NULL,
    born timestamp with time zone NOT NULL,
    died timestamp with time zone NOT NULL,
    version bigint,
    judge text,
    opinion text,
    overrules boolean NOT NULL DEFAULT false
);
CREATE INDEX past_dispute_one_idx ON past_dispute USING btree (one);
CREATE INDEX past_dispute_other_idx ON past_dispute USING btree (other);
CREATE INDEX past_dispute_version_idx ON past_dispute USING btree (version);

CREATE TABLE past_entity (
    id bigint NOT NULL,
    label bigint NOT NULL,
    in_graph boolean NOT NULL,
    born timestamp with time zone NOT NULL,
    died timestamp with time zone NOT NULL,
    version bigint
);
CREATE INDEX past_entity_id_idx ON past_entity USING btree (id);
CREATE INDEX past_entity_version_idx ON past_entity USING btree (version);

CREATE TABLE past_evidence (
    id bigint NOT NULL,
    fact bigint NOT NULL,
    fragment bigint NOT NULL,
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
    score double precision NOT NULL,
    grade grade NOT NULL,
    attribution attribution NOT NULL,
    level stated_level,
    basis bigint,
    reasoning bigint,
    valid_from bigint,
    valid_until bigint,
    paragraph bigint NOT NULL,
    undermined boolean NOT NULL,
    born timestamp with time zone NOT NULL,
    died timestamp with time zone NOT NULL,
    version bigint,
    standing standing NOT NULL DEFAULT 'current'::standing,
    as_of text
);
CREATE INDEX past_evidence_fact_idx ON past_evidence USING btree (fact);
CREATE INDEX past_evidence_fragment_idx ON past_evidence USING btree (fragment);
CREATE INDEX past_evidence_id_idx ON past_evidence USING btree (id);
CREATE INDEX past_evidence_version_idx ON past_evidence USING btree (version);

CREATE TABLE past_fact (
    id bigint NOT NULL,
    subject bigint NOT NULL,
    predicate bigint NOT NULL,
    object bigint NOT NULL,
    denied boolean NOT NULL,
    modality modality NOT NULL,
    plain boolean NOT NULL,
    status status NOT NULL,
    confidence double precision NOT NULL,
    compiled_at timestamp with time zone NOT NULL,
    born timestamp with time zone NOT NULL,
    died timestamp with time zone NOT NULL,
    version bigint
);
CREATE INDEX past_fact_id_idx ON past_fact USING btree (id);
CREATE INDEX past_fact_object_idx ON past_fact USING btree (object);
CREATE INDEX past_fact_predicate_idx ON past_fact USING btree (predicate);
CREATE INDEX past_fact_subject_idx ON past_fact USING btree (subject);
CREATE INDEX past_fact_version_idx ON past_fact USING btree (version);

CREATE TABLE past_fragment (
    id bigint NOT NULL,
    source bigint NOT NULL,
    char_start integer NOT NULL,
    char_end integer NOT NULL,
    line integer NOT NULL,
    heading bigint,
    title text NOT NULL DEFAULT ''::text,
    text text NOT NULL DEFAULT ''::text,
    extractions text[] NOT NULL DEFAULT '{}'::text[],
    words integer[] NOT NULL DEFAULT '{}'::integer[],
    repeats smallint[] NOT NULL DEFAULT '{}'::smallint[],
    born timestamp with time zone NOT NULL,
    died timestamp with time zone NOT NULL,
    version bigint,
    standing standing NOT NULL DEFAULT 'current'::standing,
    reason text,
    edition text,
    is_latest boolean NOT NULL DEFAULT true,
    translation text,
    as_of text,
    url bigint,
    owner bigint,
    date bigint
);
CREATE INDEX past_fragment_id_idx ON past_fragment USING btree (id);
CREATE INDEX past_fragment_source_idx ON past_fragment USING btree (source);
CREATE INDEX past_fragment_version_idx ON past_fragment USING btree (version);

CREATE TABLE past_invalidation (
    assumption bigint NOT NULL,
    reviewer text NOT NULL,
    note text,
    given_at timestamp with time zone NOT NULL,
    undone_at timestamp with time zone,
    undone_by text,
    born timestamp with time zone NOT NULL,
    died timestamp with time zone NOT NULL,
    version bigint
);
CREATE INDEX past_invalidation_version_idx ON past_invalidation USING btree (version);

CREATE TABLE past_name (
    id bigint NOT NULL,
    written text NOT NULL,
    stem text NOT NULL,
    qualifier text NOT NULL,
    rank smallint NOT NULL,
    namespace text NOT NULL,
    short text NOT NULL,
    lookup text NOT NULL,
    handle text NOT NULL,
    entity bigint NOT NULL,
    born timestamp with time zone NOT NULL,
    died timestamp with time zone NOT NULL,
    version bigint
);
CREATE INDEX past_name_entity_idx ON past_name USING btree (entity);
CREATE INDEX past_name_id_idx ON past_name USING btree (id);
CREATE INDEX past_name_lookup_idx ON past_name USING btree (lookup);
CREATE INDEX past_name_version_idx ON past_name USING btree (version);

CREATE TABLE past_pair_verdict (
    id bigint NOT NULL,
    action bigint NOT NULL,
    one bigint NOT NULL,
    other bigint NOT NULL,
    confirms boolean NOT NULL,
    reviewer text NOT NULL,
    note text,
    given_at timestamp with time zone NOT NULL,
    undone_at timestamp with time zone,
    undone_by text,
    undone_note text,
    born timestamp with time zone NOT NULL,
    died timestamp with time zone NOT NULL,
    version bigint
);
CREATE INDEX past_pair_verdict_one_idx ON past_pair_verdict USING btree (one);
CREATE INDEX past_pair_verdict_other_idx ON past_pair_verdict USING btree (other);
CREATE INDEX past_pair_verdict_version_idx ON past_pair_verdict USING btree (version);

CREATE TABLE past_profile (
    digest text NOT NULL,
    name bigint NOT NULL,
    body jsonb NOT NULL,
    origin jsonb,
    born timestamp with time zone NOT NULL,
    died timestamp with time zone NOT NULL,
    version bigint
);
CREATE INDEX past_profile_version_idx ON past_profile USING btree (version);

CREATE TABLE past_proof (
    stratum smallint NOT NULL,
    fact bigint NOT NULL,
    subject bigint NOT NULL,
    predicate bigint NOT NULL,
    object bigint NOT NULL,
    depth integer NOT NULL,
    confidence double precision NOT NULL,
    usable boolean NOT NULL,
    rule text NOT NULL,
    premises bigint[] NOT NULL,
    born timestamp with time zone NOT NULL,
    died timestamp with time zone NOT NULL,
    version bigint,
    audience integer
);
CREATE INDEX past_proof_fact_idx ON past_proof USING btree (fact);
CREATE INDEX past_proof_version_idx ON past_proof USING btree (version);

CREATE TABLE past_quantity (
    id bigint NOT NULL,
    statement bigint NOT NULL,
    "position" smallint NOT NULL,
    value bigint NOT NULL,
    unit bigint NOT NULL,
    bound text NOT NULL,
    born timestamp with time zone NOT NULL,
    died timestamp with time zone NOT NULL,
    version bigint
);
CREATE INDEX past_quantity_statement_idx ON past_quantity USING btree (statement);
CREATE INDEX past_quantity_version_idx ON past_quantity USING btree (version);

CREATE TABLE past_reliance (
    evidence bigint NOT NULL,
    assumption bigint NOT NULL,
    born timestamp with time zone NOT NULL,
    died timestamp with time zone NOT NULL,
    version bigint
);
CREATE INDEX past_reliance_evidence_idx ON past_reliance USING btree (evidence);
CREATE INDEX past_reliance_version_idx ON past_reliance USING btree (version);

CREATE TABLE past_source (
    id bigint NOT NULL,
    path text NOT NULL,
    path_term bigint NOT NULL,
    location text NOT NULL,
    relative text NOT NULL,
    text text NOT NULL DEFAULT ''::text,
    text_digest text NOT NULL,
    profile text,
    extractors bigint NOT NULL,
    settings text NOT NULL DEFAULT ''::text,
    fragments integer NOT NULL,
    complete boolean NOT NULL,
    unsearched text[] NOT NULL DEFAULT '{}'::text[],
    url bigint,
    owner bigint,
    date bigint,
    date_is_stated boolean NOT NULL,
    authority double precision NOT NULL,
    stale_days integer,
    compiled_at timestamp with time zone NOT NULL,
    has_statements boolean NOT NULL,
    collection bigint,
    member text,
    last_commit text[],
    born timestamp with time zone NOT NULL,
    died timestamp with time zone NOT NULL,
    version bigint,
    overrides_file boolean NOT NULL DEFAULT false,
    encoding text,
    standing standing NOT NULL DEFAULT 'current'::standing,
    edition bigint,
    language bigint,
    code_owners text,
    has_code_owner boolean NOT NULL DEFAULT false
);
CREATE INDEX past_source_id_idx ON past_source USING btree (id);
CREATE INDEX past_source_version_idx ON past_source USING btree (version);

CREATE TABLE past_source_reliance (
    source bigint NOT NULL,
    assumption bigint NOT NULL,
    born timestamp with time zone NOT NULL,
    died timestamp with time zone NOT NULL,
    version bigint
);
CREATE INDEX past_source_reliance_source_idx ON past_source_reliance USING btree (source);
CREATE INDEX past_source_reliance_version_idx ON past_source_reliance USING btree (version);

CREATE TABLE past_statement (
    id bigint NOT NULL,
    text bigint NOT NULL,
    scope bigint NOT NULL,
    scope_parts bigint NOT NULL,
    form statement_form NOT NULL,
    modality modality NOT NULL,
    status status NOT NULL,
    confidence double precision NOT NULL,
    compiled_at timestamp with time zone NOT NULL,
    born timestamp with time zone NOT NULL,
    died timestamp with time zone NOT NULL,
    version bigint
);
CREATE INDEX past_statement_id_idx ON past_statement USING btree (id);
CREATE INDEX past_statement_version_idx ON past_statement USING btree (version);

CREATE TABLE past_statement_evidence (
    id bigint NOT NULL,
    statement bigint NOT NULL,
    fragment bigint NOT NULL,
    source bigint NOT NULL,
    char_start integer NOT NULL,
    char_end integer NOT NULL,
    line integer NOT NULL,
    page integer,
    quote bigint NOT NULL,
    grade grade NOT NULL,
    attribution attribution NOT NULL,
    paragraph bigint NOT NULL,
    born timestamp with time zone NOT NULL,
    died timestamp with time zone NOT NULL,
    version bigint,
    standing standing NOT NULL DEFAULT 'current'::standing,
    as_of text
);
CREATE INDEX past_statement_evidence_fragment_idx ON past_statement_evidence USING btree (fragment);
CREATE INDEX past_statement_evidence_id_idx ON past_statement_evidence USING btree (id);
CREATE INDEX past_statement_evidence_statement_idx ON past_statement_evidence USING btree (statement);
CREATE INDEX past_statement_evidence_version_idx ON past_statement_evidence USING btree (version);

CREATE TABLE past_verdict (
    id bigint NOT NULL,
    action bigint NOT NULL,
    kind verdict_kind NOT NULL,
    fact bigint NOT NULL,
    subject_name bigint,
    subject_term bigint,
    predicate bigint NOT NULL,
    object_name bigint,
    object_term bigint,
    denied boolean NOT NULL,
    modality modality NOT NULL,
    reviewer text NOT NULL,
    note text,
    objection text,
    rebuttal text,
    strength double precision,
    given_at timestamp with time zone NOT NULL,
    undone_at timestamp with time zone,
    undone_by text,
    undone_note text,
    stated_as text,
    born timestamp with time zone NOT NULL,
    died timestamp with time zone NOT NULL,
    version bigint,
    words integer[]
);
CREATE INDEX past_verdict_fact_idx ON past_verdict USING btree (fact);
CREATE INDEX past_verdict_version_idx ON past_verdict USING btree (version);

CREATE TABLE pending_statement (
    id bigint NOT NULL,
    PRIMARY KEY (id)
);

CREATE TABLE posting (
    key integer NOT NULL,
    statement bigint NOT NULL,
    needed smallint NOT NULL
);
CREATE INDEX posting_key_statement_needed_idx ON posting USING btree (key, statement) INCLUDE (needed);

CREATE TABLE profile (
    digest text NOT NULL,
    name bigint NOT NULL,
    body jsonb NOT NULL,
    origin jsonb,
    born timestamp with time zone NOT NULL DEFAULT COALESCE((NULLIF(current_setting('riverbank.moment'::text, true), ''::text))::timestamp with time zone, now()),
    PRIMARY KEY (digest)
);
CREATE TRIGGER past_on_delete AFTER DELETE ON profile REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();

CREATE TABLE proof (
    stratum smallint NOT NULL,
    fact bigint NOT NULL,
    subject bigint NOT NULL,
    predicate bigint NOT NULL,
    object bigint NOT NULL,
    depth integer NOT NULL,
    confidence double precision NOT NULL,
    usable boolean NOT NULL,
    rule text NOT NULL,
    premises bigint[] NOT NULL,
    born timestamp with time zone NOT NULL DEFAULT COALESCE((NULLIF(current_setting('riverbank.moment'::text, true), ''::text))::timestamp with time zone, now()),
    audience integer,
    PRIMARY KEY (fact, stratum)
);
CREATE INDEX proof_predicate_object_idx ON proof USING btree (predicate, object);
CREATE INDEX proof_premises_idx ON proof USING gin (premises) WITH (fastupdate=off);
CREATE INDEX proof_subject_predicate_idx ON proof USING btree (subject, predicate);
CREATE TRIGGER birth BEFORE UPDATE ON proof FOR EACH ROW EXECUTE FUNCTION mark_birth();
CREATE TRIGGER past_on_delete AFTER DELETE ON proof REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();
CREATE TRIGGER past_on_update AFTER UPDATE ON proof REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();

CREATE TABLE quad (
    subject bigint NOT NULL,
    predicate bigint NOT NULL,
    object bigint NOT NULL,
    graph bigint NOT NULL
);
CREATE INDEX quad_by_graph ON quad USING btree (graph) WHERE graph <> 0;
CREATE INDEX quad_by_object ON quad USING btree (object);
CREATE INDEX quad_by_predicate ON quad USING btree (predicate, object, subject, graph);
CREATE UNIQUE INDEX quad_by_subject ON quad USING btree (subject, predicate, object, graph);

CREATE TABLE quantity (
    id bigint NOT NULL,
    statement bigint NOT NULL,
    "position" smallint NOT NULL,
    value bigint NOT NULL,
    unit bigint NOT NULL,
    bound text NOT NULL,
    born timestamp with time zone NOT NULL DEFAULT COALESCE((NULLIF(current_setting('riverbank.moment'::text, true), ''::text))::timestamp with time zone, now()),
    PRIMARY KEY (id),
    FOREIGN KEY (statement) REFERENCES statement(id) ON DELETE CASCADE,
    CHECK (bound = ANY (ARRAY['exact'::text, 'min'::text, 'max'::text]))
);
CREATE INDEX quantity_statement_idx ON quantity USING btree (statement);
CREATE TRIGGER birth BEFORE UPDATE ON quantity FOR EACH ROW EXECUTE FUNCTION mark_birth();
CREATE TRIGGER past_on_delete AFTER DELETE ON quantity REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();
CREATE TRIGGER past_on_update AFTER UPDATE ON quantity REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();

CREATE TABLE queued_profile (
    digest text NOT NULL,
    body text NOT NULL,
    PRIMARY KEY (digest)
);

CREATE TABLE readers_change (
    at timestamp with time zone NOT NULL DEFAULT statement_timestamp(),
    source bigint,
    path text,
    before text NOT NULL,
    after text NOT NULL,
    actor text NOT NULL,
    is_lifted boolean NOT NULL
);

CREATE TABLE reading (
    statement bigint NOT NULL,
    asked_at timestamp with time zone NOT NULL,
    answered_at timestamp with time zone NOT NULL DEFAULT clock_timestamp(),
    model text NOT NULL,
    PRIMARY KEY (statement)
);
CREATE INDEX reading_model_idx ON reading USING btree (model);
CREATE TRIGGER note_pending_on_delete AFTER DELETE ON reading REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION note_pending('SELECT statement FROM changed');

CREATE TABLE rejection (
    fragment bigint NOT NULL,
    subject_name bigint,
    predicate bigint,
    char_start integer NOT NULL,
    char_end integer NOT NULL,
    line integer NOT NULL,
    extractor bigint NOT NULL,
    model bigint,
    claim text NOT NULL,
    reason text NOT NULL,
    warn boolean NOT NULL,
    FOREIGN KEY (fragment) REFERENCES fragment(id) ON DELETE CASCADE
);
CREATE INDEX rejection_fragment_idx ON rejection USING btree (fragment);
CREATE INDEX rejection_subject_name_idx ON rejection USING btree (subject_name) WHERE subject_name IS NOT NULL;

CREATE TABLE reliance (
    evidence bigint NOT NULL,
    assumption bigint NOT NULL,
    born timestamp with time zone NOT NULL DEFAULT COALESCE((NULLIF(current_setting('riverbank.moment'::text, true), ''::text))::timestamp with time zone, now()),
    PRIMARY KEY (evidence, assumption),
    FOREIGN KEY (evidence) REFERENCES evidence(id) ON DELETE CASCADE
);
CREATE INDEX reliance_assumption_idx ON reliance USING btree (assumption);
CREATE TRIGGER birth BEFORE UPDATE ON reliance FOR EACH ROW EXECUTE FUNCTION mark_birth();
CREATE TRIGGER past_on_delete AFTER DELETE ON reliance REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();
CREATE TRIGGER past_on_update AFTER UPDATE ON reliance REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();

CREATE TABLE renamed_source (
    source bigint NOT NULL,
    former bigint NOT NULL,
    PRIMARY KEY (source, former)
);

CREATE TABLE replay (
    extraction text NOT NULL,
    extractor text NOT NULL,
    model text NOT NULL,
    trace text NOT NULL,
    reproduced boolean NOT NULL,
    PRIMARY KEY (extraction),
    FOREIGN KEY (extraction) REFERENCES extraction(key) ON DELETE CASCADE
);

CREATE TABLE restricted (
    id bigint NOT NULL,
    audience integer NOT NULL,
    is_source boolean NOT NULL,
    PRIMARY KEY (id),
    FOREIGN KEY (audience) REFERENCES audience(id)
);
CREATE INDEX restricted_id_idx ON restricted USING btree (id) WHERE is_source;
CREATE TRIGGER note_pending_on_delete AFTER DELETE ON restricted REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION note_pending('SELECT e.statement FROM changed c JOIN fragment f ON f.source = c.id JOIN statement_evidence e ON e.fragment = f.id WHERE c.is_source');
CREATE TRIGGER note_pending_on_insert AFTER INSERT ON restricted REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION note_pending('SELECT e.statement FROM changed c JOIN fragment f ON f.source = c.id JOIN statement_evidence e ON e.fragment = f.id WHERE c.is_source');

CREATE TABLE restricted_folder (
    pattern text NOT NULL,
    audience integer NOT NULL,
    PRIMARY KEY (pattern, audience),
    FOREIGN KEY (audience) REFERENCES audience(id)
);

CREATE TABLE restricted_word (
    id integer NOT NULL,
    audience integer NOT NULL,
    fragments integer NOT NULL,
    PRIMARY KEY (id, audience)
);

CREATE TABLE revision (
    number bigint NOT NULL
);

CREATE TABLE rewording (
    statement bigint NOT NULL,
    earlier bigint NOT NULL,
    PRIMARY KEY (statement, earlier)
);

CREATE TABLE rivalry (
    one bigint NOT NULL,
    other bigint NOT NULL,
    kind difference NOT NULL,
    one_start integer NOT NULL,
    one_end integer NOT NULL,
    other_start integer NOT NULL,
    other_end integer NOT NULL,
    is_sure boolean NOT NULL,
    score double precision NOT NULL,
    needs_distance boolean NOT NULL,
    later smallint NOT NULL,
    judge text NOT NULL,
    opinion text,
    PRIMARY KEY (one, other, judge),
    CHECK (one < other),
    CHECK (judge = ANY (ARRAY['words'::text, 'local'::text, 'llm'::text]))
);
CREATE INDEX rivalry_judge_idx ON rivalry USING btree (judge) WHERE judge <> 'words'::text;
CREATE INDEX rivalry_other_idx ON rivalry USING btree (other);

CREATE TABLE run (
    id bigint NOT NULL GENERATED ALWAYS AS IDENTITY,
    at timestamp with time zone NOT NULL DEFAULT now(),
    PRIMARY KEY (id)
);

CREATE TABLE running_compile (
    id text NOT NULL,
    seen_at timestamp with time zone NOT NULL DEFAULT now(),
    tokens bigint NOT NULL DEFAULT 0,
    cost double precision NOT NULL DEFAULT 0,
    requests timestamp with time zone[] NOT NULL DEFAULT '{}'::timestamp with time zone[],
    PRIMARY KEY (id)
);

CREATE TABLE setting (
    key text NOT NULL,
    value text NOT NULL,
    PRIMARY KEY (key)
);

CREATE TABLE source (
    id bigint NOT NULL,
    path text NOT NULL,
    path_term bigint NOT NULL,
    location text NOT NULL,
    relative text NOT NULL,
    text text NOT NULL,
    text_digest text NOT NULL,
    profile text,
    extractors bigint NOT NULL,
    settings text NOT NULL,
    fragments integer NOT NULL,
    complete boolean NOT NULL,
    unsearched text[] NOT NULL,
    url bigint,
    owner bigint,
    date bigint,
    date_is_stated boolean NOT NULL,
    authority double precision NOT NULL,
    stale_days integer,
    compiled_at timestamp with time zone NOT NULL DEFAULT now(),
    has_statements boolean NOT NULL DEFAULT false,
    collection bigint,
    member text,
    last_commit text[],
    born timestamp with time zone NOT NULL DEFAULT COALESCE((NULLIF(current_setting('riverbank.moment'::text, true), ''::text))::timestamp with time zone, now()),
    overrides_file boolean NOT NULL DEFAULT false,
    encoding text,
    standing standing NOT NULL DEFAULT 'current'::standing,
    edition bigint,
    language bigint,
    code_owners text,
    has_code_owner boolean NOT NULL DEFAULT false,
    PRIMARY KEY (id),
    FOREIGN KEY (profile) REFERENCES profile(digest)
);
CREATE INDEX source_collection_member_idx ON source USING btree (collection, member text_pattern_ops) WHERE collection IS NOT NULL;
CREATE INDEX source_id_idx ON source USING btree (id) WHERE NOT has_statements;
CREATE INDEX source_location_idx ON source USING spgist (location);
CREATE INDEX source_profile_idx ON source USING btree (profile);
CREATE TRIGGER past_on_delete AFTER DELETE ON source REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past('text', 'settings', 'unsearched');

CREATE TABLE source_reliance (
    source bigint NOT NULL,
    assumption bigint NOT NULL,
    born timestamp with time zone NOT NULL DEFAULT COALESCE((NULLIF(current_setting('riverbank.moment'::text, true), ''::text))::timestamp with time zone, now()),
    PRIMARY KEY (source, assumption),
    FOREIGN KEY (source) REFERENCES source(id) ON DELETE CASCADE
);
CREATE INDEX source_reliance_assumption_idx ON source_reliance USING btree (assumption);
CREATE TRIGGER birth BEFORE UPDATE ON source_reliance FOR EACH ROW EXECUTE FUNCTION mark_birth();
CREATE TRIGGER past_on_delete AFTER DELETE ON source_reliance REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();
CREATE TRIGGER past_on_update AFTER UPDATE ON source_reliance REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();

CREATE TABLE source_split (
    action bigint NOT NULL,
    stems text[] NOT NULL,
    pattern text NOT NULL,
    reviewer text NOT NULL,
    note text,
    given_at timestamp with time zone NOT NULL DEFAULT now(),
    undone_at timestamp with time zone,
    undone_by text,
    PRIMARY KEY (action)
);

CREATE TABLE statement (
    id bigint NOT NULL,
    text bigint NOT NULL,
    scope bigint NOT NULL,
    scope_parts bigint NOT NULL,
    form statement_form NOT NULL,
    modality modality NOT NULL,
    status status NOT NULL,
    confidence double precision NOT NULL,
    compiled_at timestamp with time zone NOT NULL DEFAULT now(),
    born timestamp with time zone NOT NULL DEFAULT COALESCE((NULLIF(current_setting('riverbank.moment'::text, true), ''::text))::timestamp with time zone, now()),
    PRIMARY KEY (id),
    CHECK (confidence >= 0::double precision AND confidence <= 1::double precision)
);
CREATE INDEX statement_status_idx ON statement USING btree (status);
CREATE TRIGGER birth BEFORE UPDATE ON statement FOR EACH ROW EXECUTE FUNCTION mark_birth();
CREATE TRIGGER erased AFTER DELETE ON statement REFERENCING OLD TABLE AS erased FOR EACH STATEMENT EXECUTE FUNCTION count_erased_statements();
CREATE TRIGGER inserted AFTER INSERT ON statement REFERENCING NEW TABLE AS written FOR EACH STATEMENT EXECUTE FUNCTION check_statuses();
CREATE TRIGGER past_on_delete AFTER DELETE ON statement REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();
CREATE TRIGGER past_on_update AFTER UPDATE ON statement REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();
CREATE TRIGGER updated AFTER UPDATE ON statement REFERENCING NEW TABLE AS written FOR EACH STATEMENT EXECUTE FUNCTION check_statuses();

CREATE TABLE statement_evidence (
    id bigint NOT NULL,
    statement bigint NOT NULL,
    fragment bigint NOT NULL,
    source bigint NOT NULL,
    char_start integer NOT NULL,
    char_end integer NOT NULL,
    line integer NOT NULL,
    page integer,
    quote bigint NOT NULL,
    grade grade NOT NULL,
    attribution attribution NOT NULL,
    paragraph bigint NOT NULL,
    born timestamp with time zone NOT NULL DEFAULT COALESCE((NULLIF(current_setting('riverbank.moment'::text, true), ''::text))::timestamp with time zone, now()),
    standing standing NOT NULL DEFAULT 'current'::standing,
    as_of text,
    PRIMARY KEY (id),
    FOREIGN KEY (fragment) REFERENCES fragment(id) ON DELETE CASCADE,
    CHECK (0 <= char_start AND char_start < char_end)
);
CREATE INDEX statement_evidence_fragment_char_end_idx ON statement_evidence USING btree (fragment, char_end);
CREATE INDEX statement_evidence_statement_grade_id_idx ON statement_evidence USING btree (statement, grade, id);
CREATE INDEX statement_evidence_statement_idx ON statement_evidence USING btree (statement) WHERE standing >= 'draft'::standing;
CREATE TRIGGER birth BEFORE UPDATE ON statement_evidence FOR EACH ROW EXECUTE FUNCTION mark_birth();
CREATE TRIGGER note_pending_on_delete AFTER DELETE ON statement_evidence REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION note_pending('SELECT statement FROM changed');
CREATE TRIGGER note_pending_on_insert AFTER INSERT ON statement_evidence REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION note_pending('SELECT statement FROM changed');
CREATE TRIGGER past_on_delete AFTER DELETE ON statement_evidence REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();
CREATE TRIGGER past_on_update AFTER UPDATE ON statement_evidence REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();

CREATE TABLE surroundings (
    source bigint NOT NULL,
    refers_to text NOT NULL,
    given text NOT NULL,
    PRIMARY KEY (source),
    FOREIGN KEY (source) REFERENCES source(id) ON DELETE CASCADE
);

CREATE TABLE tally (
    status status NOT NULL,
    facts bigint NOT NULL DEFAULT 0,
    statements bigint NOT NULL DEFAULT 0,
    PRIMARY KEY (status)
);

CREATE TABLE term (
    id bigint NOT NULL,
    kind term_kind NOT NULL,
    lexical text NOT NULL,
    datatype text NOT NULL,
    language text NOT NULL,
    exact bytea,
    category smallint NOT NULL,
    number numeric,
    upper numeric,
    PRIMARY KEY (id)
);

CREATE TABLE testimony (
    source bigint NOT NULL,
    fact bigint NOT NULL,
    PRIMARY KEY (source, fact)
);
CREATE INDEX testimony_fact_idx ON testimony USING btree (fact);

CREATE TABLE theory (
    digest text NOT NULL,
    body text NOT NULL,
    PRIMARY KEY (digest)
);

CREATE TABLE transition (
    id bigint NOT NULL GENERATED ALWAYS AS IDENTITY,
    fact bigint NOT NULL,
    origin status,
    target status NOT NULL,
    cause text NOT NULL,
    actor bigint NOT NULL,
    evidence bigint,
    run bigint,
    at timestamp with time zone NOT NULL DEFAULT COALESCE((NULLIF(current_setting('riverbank.moment'::text, true), ''::text))::timestamp with time zone, now()),
    is_statement boolean NOT NULL DEFAULT false,
    PRIMARY KEY (id)
);
CREATE INDEX transition_fact_id_idx ON transition USING btree (fact, id);
CREATE INDEX transition_run_idx ON transition USING btree (run);
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON transition FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CREATE TRIGGER apply AFTER INSERT ON transition REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION apply_transitions();

CREATE TABLE vector_block (
    number integer NOT NULL,
    version bigint NOT NULL DEFAULT hashtextextended((gen_random_uuid())::text, (0)::bigint),
    settings text,
    points bytea,
    vectors bytea,
    PRIMARY KEY (number)
);

CREATE TABLE verdict (
    id bigint NOT NULL GENERATED ALWAYS AS IDENTITY,
    action bigint NOT NULL,
    kind verdict_kind NOT NULL,
    fact bigint NOT NULL,
    subject_name bigint,
    subject_term bigint,
    predicate bigint NOT NULL,
    object_name bigint,
    object_term bigint,
    denied boolean NOT NULL,
    modality modality NOT NULL,
    reviewer text NOT NULL,
    note text,
    objection text,
    rebuttal text,
    strength double precision,
    given_at timestamp with time zone NOT NULL DEFAULT now(),
    undone_at timestamp with time zone,
    undone_by text,
    undone_note text,
    stated_as text,
    born timestamp with time zone NOT NULL DEFAULT COALESCE((NULLIF(current_setting('riverbank.moment'::text, true), ''::text))::timestamp with time zone, now()),
    words integer[],
    PRIMARY KEY (id),
    FOREIGN KEY (object_name) REFERENCES name(id),
    FOREIGN KEY (subject_name) REFERENCES name(id),
    CHECK ((kind = 'object'::verdict_kind) = (objection IS NOT NULL)),
    CHECK (num_nonnulls(subject_name, subject_term) = 1),
    CHECK (num_nonnulls(object_name, object_term) = 1),
    CHECK (stated_as = ANY (ARRAY['correct'::text, 'add'::text])),
    CHECK (strength >= 0::double precision AND strength <= 1::double precision)
);
CREATE INDEX verdict_action_idx ON verdict USING btree (action);
CREATE INDEX verdict_fact_idx ON verdict USING btree (fact);
CREATE INDEX verdict_object_name_idx ON verdict USING btree (object_name);
CREATE INDEX verdict_subject_name_idx ON verdict USING btree (subject_name);
CREATE TRIGGER birth BEFORE UPDATE ON verdict FOR EACH ROW EXECUTE FUNCTION mark_birth();
CREATE TRIGGER past_on_delete AFTER DELETE ON verdict REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();
CREATE TRIGGER past_on_update AFTER UPDATE ON verdict REFERENCING OLD TABLE AS gone FOR EACH STATEMENT EXECUTE FUNCTION keep_past();

CREATE TABLE verdict_basis (
    action bigint NOT NULL,
    seen bigint NOT NULL,
    PRIMARY KEY (action, seen)
);

CREATE TABLE withheld_source (
    source bigint NOT NULL,
    audience integer,
    PRIMARY KEY (source),
    FOREIGN KEY (audience) REFERENCES audience(id)
);

CREATE TABLE word (
    id integer NOT NULL,
    fragments integer NOT NULL,
    PRIMARY KEY (id)
);

CREATE OR REPLACE FUNCTION riverbank.apply_transitions()
 RETURNS trigger
 LANGUAGE plpgsql
 SET search_path TO 'riverbank', 'pg_catalog'
AS $function$
DECLARE
    bad record;
BEGIN
    SELECT a.* INTO bad FROM (SELECT DISTINCT origin, target, cause FROM added) a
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
    WHERE a.origin IS DISTINCT FROM coalesce(
        a.previous, (SELECT status FROM fact WHERE id = a.fact), (SELECT status FROM statement WHERE id = a.fact)
    ) LIMIT 1;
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
    FROM (SELECT DISTINCT ON (fact) fact, target FROM added WHERE NOT is_statement ORDER BY fact, id DESC) last
    WHERE f.id = last.fact;

    UPDATE statement s SET status = last.target
    FROM (SELECT DISTINCT ON (fact) fact, target FROM added WHERE is_statement ORDER BY fact, id DESC) last
    WHERE s.id = last.fact;

    UPDATE tally t SET facts = t.facts + net.facts, statements = t.statements + net.statements
    FROM (
        SELECT status, sum(change * (NOT is_statement)::integer) AS facts, sum(change * is_statement::integer) AS statements
        FROM added, LATERAL (VALUES (target, 1), (origin, -1)) v (status, change) GROUP BY status
    ) net
    WHERE t.status = net.status;
    RETURN NULL;
END $function$;

CREATE OR REPLACE FUNCTION riverbank.block_contents(integer, text)
 RETURNS TABLE(points bytea, vectors bytea, is_whole boolean)
 LANGUAGE sql
 STABLE
AS $function$
    SELECT coalesce(string_agg(
        int8send(id) || int4send(traits) || int8send(coalesce(n.place, 0)) || boolsend(n.is_restricted IS TRUE)
            || int4send(coalesce(n.farthest, 0)),
        '' ORDER BY id
    ), ''), coalesce(string_agg(vector, '' ORDER BY id), ''), count(*) = count(vector)
    FROM riverbank.block_members($1, $2) m
        LEFT JOIN LATERAL (SELECT * FROM riverbank.neighbourhood WHERE statement = m.id OFFSET 0) n ON true
$function$;

CREATE OR REPLACE FUNCTION riverbank.block_members(integer, text)
 RETURNS TABLE(id bigint, vector bytea, traits integer)
 LANGUAGE sql
 STABLE
AS $function$
    SELECT i.id, e.vector, e.traits FROM riverbank.indexed_statement i LEFT JOIN LATERAL (
        SELECT vector, traits FROM riverbank.embedding WHERE statement = i.id AND settings = $2 OFFSET 0
    ) e ON true
    WHERE i.id BETWEEN $1::bigint << 53 AND ($1::bigint << 53) + ((1::bigint << 53) - 1) OFFSET 0
$function$;

CREATE OR REPLACE FUNCTION riverbank.block_of(bigint)
 RETURNS integer
 LANGUAGE sql
 IMMUTABLE
AS $function$ SELECT ($1 >> 53)::integer $function$;

CREATE OR REPLACE FUNCTION riverbank.calculate(op text, floating boolean, a numeric, b numeric)
 RETURNS numeric
 LANGUAGE plpgsql
 IMMUTABLE PARALLEL SAFE STRICT
AS $function$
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
END $function$;

CREATE OR REPLACE FUNCTION riverbank.check_statuses()
 RETURNS trigger
 LANGUAGE plpgsql
 SET search_path TO 'riverbank', 'pg_catalog'
AS $function$
BEGIN
    PERFORM FROM written w
    WHERE w.status IS DISTINCT FROM (SELECT target FROM transition t WHERE t.fact = w.id ORDER BY t.id DESC LIMIT 1);
    IF FOUND THEN
        RAISE check_violation USING MESSAGE = 'a status changes only by a row in the transition log';
    END IF;
    RETURN NULL;
END $function$;

CREATE OR REPLACE FUNCTION riverbank.choice_of_sections(bigint, bigint)
 RETURNS bigint
 LANGUAGE sql
 STABLE
AS $function$
    SELECT bit_xor(DISTINCT hashtextextended(
        ROW(e.standing, f.is_latest, f.translation IS NULL, e.as_of IS NULL, f.text)::text, e.statement
    ))
    FROM statement_evidence e JOIN fragment f ON f.id = e.fragment WHERE e.statement IN ($1, $2)
$function$;

CREATE OR REPLACE FUNCTION riverbank.count_erased()
 RETURNS trigger
 LANGUAGE plpgsql
 SET search_path TO 'riverbank', 'pg_catalog'
AS $function$
BEGIN
    UPDATE tally t SET facts = facts - (SELECT count(*) FROM erased e WHERE e.status = t.status);
    RETURN NULL;
END $function$;

CREATE OR REPLACE FUNCTION riverbank.count_erased_statements()
 RETURNS trigger
 LANGUAGE plpgsql
 SET search_path TO 'riverbank', 'pg_catalog'
AS $function$
BEGIN
    UPDATE tally t SET statements = statements - (SELECT count(*) FROM erased e WHERE e.status = t.status);
    RETURN NULL;
END $function$;

CREATE OR REPLACE FUNCTION riverbank.coverage_level(concept bigint)
 RETURNS text
 LANGUAGE sql
 STABLE
AS $function$
    SELECT coalesce(min(level), 'uncovered') FROM (
        VALUES ('covered', '{verified,normative,extracted,inferred}'::status[], '{f}'::boolean[]),
            ('partial', enum_range(NULL, 'speculative'::status), '{f,t}')
    ) wanted (level, statuses, polarities)
    WHERE (
            SELECT true FROM fact WHERE predicate = concept AND status = ANY (statuses) AND denied = ANY (polarities)
            ORDER BY object LIMIT 1
        )
        OR (
            SELECT true FROM fact WHERE object = concept AND status = ANY (statuses) AND denied = ANY (polarities)
            ORDER BY predicate LIMIT 1
        )
        OR (
            SELECT true FROM fact WHERE subject = concept AND status = ANY (statuses) AND denied = ANY (polarities)
            ORDER BY predicate LIMIT 1
        )
$function$;

CREATE OR REPLACE FUNCTION riverbank.empty_blocks()
 RETURNS trigger
 LANGUAGE plpgsql
 SET search_path TO 'riverbank', 'pg_catalog'
AS $function$
BEGIN
    IF TG_TABLE_NAME = 'embedding' OR EXISTS (SELECT FROM vector_block) THEN
        EXECUTE format(
            'INSERT INTO vector_block (number) SELECT DISTINCT block_of(%I) FROM changed ON CONFLICT (number) '
            'DO UPDATE SET version = excluded.version, settings = NULL, points = NULL, vectors = NULL',
            TG_ARGV[0]
        );
    END IF;
    RETURN NULL;
END $function$;

CREATE OR REPLACE FUNCTION riverbank.inline_text(id bigint)
 RETURNS bytea
 LANGUAGE plpgsql
 STABLE PARALLEL SAFE STRICT
AS $function$
DECLARE
    held bigint := -id / 8;
BEGIN
    RETURN convert_to(CASE -id % 8
        WHEN 1 THEN held::text
        WHEN 2 THEN regexp_replace((held * 0.0001)::text, '0{1,3}$', '')
        WHEN 3 THEN to_char(to_timestamp(held) AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"')
        ELSE 'urn:riverbank:transition:' || held
    END, 'UTF8');
END $function$;

CREATE OR REPLACE FUNCTION riverbank.is_in_focus(own standing, edition text, is_latest boolean, as_of text, wanted text[], is_present boolean, since text, years text[])
 RETURNS boolean
 LANGUAGE sql
 IMMUTABLE
AS $function$
    SELECT own = 'current'
        AND CASE WHEN edition IS NULL THEN is_present WHEN wanted = '{}' THEN is_latest ELSE edition = ANY (wanted) END
        AND (as_of IS NULL OR as_of >= since COLLATE "C" OR left(as_of, 4) = ANY (years))
$function$;

CREATE OR REPLACE FUNCTION riverbank.is_open(subject bigint)
 RETURNS boolean
 LANGUAGE plpgsql
 STABLE PARALLEL SAFE
AS $function$
BEGIN
    RETURN (
        SELECT substr(current_setting('riverbank.admitted'), audience, 1) = '1' FROM riverbank.restricted WHERE id = subject
    ) IS NOT FALSE;
END $function$;

CREATE OR REPLACE FUNCTION riverbank.is_rejected(claim bigint)
 RETURNS boolean
 LANGUAGE sql
 STABLE
AS $function$
    SELECT EXISTS (SELECT FROM verdict WHERE fact = claim AND kind = 'reject' AND undone_at IS NULL)
$function$;

CREATE OR REPLACE FUNCTION riverbank.keep_past()
 RETURNS trigger
 LANGUAGE plpgsql
 SET search_path TO 'riverbank', 'pg_catalog'
AS $function$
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
END $function$;

CREATE OR REPLACE FUNCTION riverbank.look_back(at timestamp with time zone)
 RETURNS void
 LANGUAGE plpgsql
AS $function$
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
END $function$;

CREATE OR REPLACE FUNCTION riverbank.mark_birth()
 RETURNS trigger
 LANGUAGE plpgsql
AS $function$
BEGIN
    NEW.born := coalesce(nullif(current_setting('riverbank.moment', true), '')::timestamptz, now());
    RETURN NEW;
END $function$;

CREATE OR REPLACE FUNCTION riverbank.maybe_uncompared(looking_back boolean)
 RETURNS TABLE(id bigint)
 LANGUAGE sql
 STABLE
AS $function$
    SELECT s.id FROM (
        SELECT id FROM pending_statement UNION SELECT id FROM statement WHERE looking_back
        UNION SELECT unnest(own) FROM model_request WHERE purpose = 'read'
    ) s
    WHERE (SELECT status <> 'deprecated' FROM statement WHERE id = s.id) AND s.id NOT IN (SELECT * FROM only_in_drafts())
$function$;

CREATE OR REPLACE FUNCTION riverbank.note_pending()
 RETURNS trigger
 LANGUAGE plpgsql
 SET search_path TO 'riverbank', 'pg_catalog'
AS $function$
BEGIN
    IF EXISTS (SELECT FROM setting WHERE key = 'judge' AND value <> 'words') THEN
        EXECUTE format('INSERT INTO pending_statement %s ON CONFLICT DO NOTHING', TG_ARGV[0]);
    END IF;
    RETURN NULL;
END $function$;

CREATE OR REPLACE FUNCTION riverbank.only_in_drafts()
 RETURNS TABLE(id bigint)
 LANGUAGE sql
 STABLE
AS $function$
    SELECT DISTINCT s.id FROM statement_evidence e JOIN statement s ON s.id = e.statement
    WHERE e.standing = 'draft' AND s.status <> 'deprecated'
        AND NOT EXISTS (SELECT FROM statement_evidence WHERE statement = s.id AND standing < 'draft')
$function$;

CREATE OR REPLACE FUNCTION riverbank.place_of(bigint)
 RETURNS TABLE(place bigint, is_restricted boolean)
 LANGUAGE sql
 STABLE
AS $function$
    SELECT coalesce(bit_xor(hash) FILTER (WHERE is_open), ~bit_xor(hash)), NOT bool_or(is_open) FROM (
        SELECT DISTINCT hashint8extended(e.source, (SELECT scope FROM statement WHERE id = $1)) AS hash,
            (SELECT true FROM restricted WHERE id = e.source AND is_source) IS NULL AS is_open
        FROM statement_evidence e WHERE e.statement = $1
    ) sources
$function$;

CREATE OR REPLACE FUNCTION riverbank.raised_pairs()
 RETURNS TABLE(one bigint, other bigint, sections bigint[], is_challenged boolean)
 LANGUAGE sql
 STABLE
AS $function$
    SELECT p.one, p.other, s.sections, EXISTS (
        SELECT FROM challenge c WHERE (c.one, c.other) = (p.one, p.other)
            AND (c.sections = s.sections OR c.choice = choice_of_sections(p.one, p.other))
    )
    FROM (
        SELECT one, other FROM finding UNION SELECT one, other FROM challenge
        UNION SELECT one, other FROM dispute WHERE judge = 'words' AND is_sure AND is_reported
    ) p, section_of(p.one) a, section_of(p.other) b, LATERAL (SELECT ARRAY[a.digest, b.digest] AS sections) s
$function$;

CREATE OR REPLACE FUNCTION riverbank.refuse_change()
 RETURNS trigger
 LANGUAGE plpgsql
AS $function$
BEGIN
    RAISE check_violation USING MESSAGE = 'the transition log is append-only';
END $function$;

CREATE OR REPLACE FUNCTION riverbank.section_of(bigint)
 RETURNS TABLE(fragment bigint, digest bigint)
 LANGUAGE sql
 STABLE
AS $function$
    SELECT f.id, hashtextextended(f.text, 0)
    FROM statement_evidence e JOIN fragment f ON f.id = e.fragment LEFT JOIN restricted r ON r.id = e.source
    WHERE e.statement = $1
    ORDER BY e.standing >= 'draft', r.id IS NOT NULL, r.audience <> (SELECT audience FROM restricted WHERE id = $1),
        e.standing, NOT f.is_latest, f.translation IS NOT NULL, e.as_of IS NOT NULL, 2, 1
    LIMIT 1
$function$;

CREATE OR REPLACE FUNCTION riverbank.survey(predicates bigint[])
 RETURNS TABLE(subject text, id bigint)
 LANGUAGE plpgsql
 STABLE
 SET plan_cache_mode TO 'force_generic_plan'
 SET enable_seqscan TO 'off'
AS $function$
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
END $function$;

CREATE OR REPLACE FUNCTION riverbank.waiting_requests()
 RETURNS TABLE(id text)
 LANGUAGE sql
 STABLE
AS $function$
    SELECT id FROM model_request r WHERE reply IS NULL AND CASE purpose
        WHEN 'extract' THEN EXISTS (SELECT FROM awaited WHERE request = r.id)
        ELSE EXISTS (SELECT FROM setting WHERE key = 'judge' AND value = 'llm')
            AND EXISTS (SELECT FROM indexed_statement WHERE id = ANY (r.own))
    END
$function$;
