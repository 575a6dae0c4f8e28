-- Statements, and the conflicts between them. They share the transition log, verdicts, conflicts and arguments with
-- facts: in those tables, `fact` holds the id of either.

CREATE TYPE statement_form AS ENUM ('sentence', 'item', 'row', 'field');
CREATE TYPE difference AS ENUM ('quantity', 'name', 'negation', 'permission', 'change', 'wording');

-- A source from before this migration gains its statements from its stored text: see riverbank/compiler/upgrade.py.
ALTER TABLE source ADD has_statements boolean NOT NULL DEFAULT false;
CREATE INDEX ON source (id) WHERE NOT has_statements;

CREATE TABLE statement (
    id bigint PRIMARY KEY,
    text bigint NOT NULL,
    scope bigint NOT NULL,
    scope_parts bigint NOT NULL, -- the JSON of a Scope: see riverbank/model/statements.py
    form statement_form NOT NULL,
    modality modality NOT NULL,
    status status NOT NULL,
    confidence double precision NOT NULL CHECK (confidence BETWEEN 0 AND 1),
    compiled_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON statement (status);

CREATE TABLE quantity (
    id bigint PRIMARY KEY,
    statement bigint NOT NULL REFERENCES statement ON DELETE CASCADE,
    position smallint NOT NULL,
    value bigint NOT NULL,
    unit bigint NOT NULL,
    bound text NOT NULL CHECK (bound IN ('exact', 'min', 'max'))
);
CREATE INDEX ON quantity (statement);

CREATE TABLE statement_evidence (
    id bigint PRIMARY KEY,
    statement bigint NOT NULL,
    fragment bigint NOT NULL REFERENCES fragment ON DELETE CASCADE,
    source bigint NOT NULL,
    char_start integer NOT NULL,
    char_end integer NOT NULL,
    line integer NOT NULL,
    page integer,
    quote bigint NOT NULL,
    grade grade NOT NULL,
    attribution attribution NOT NULL,
    paragraph bigint NOT NULL,
    CHECK (0 <= char_start AND char_start < char_end)
);
CREATE INDEX ON statement_evidence (statement, grade, id);
CREATE INDEX ON statement_evidence (fragment, char_end);
DROP INDEX evidence_fragment_idx;
CREATE INDEX evidence_by_place ON evidence (fragment, char_end);

-- The assumptions that all of a source's statements rest on.
CREATE TABLE source_reliance (
    source bigint NOT NULL REFERENCES source ON DELETE CASCADE,
    assumption bigint NOT NULL,
    PRIMARY KEY (source, assumption)
);
CREATE INDEX ON source_reliance (assumption);


-- Finding the pairs worth comparing: see riverbank/compare/keys.py. These hold each statement that has evidence.

CREATE TABLE indexed_statement (
    id bigint PRIMARY KEY,
    keys integer[] NOT NULL
);
CREATE TABLE posting (
    key integer NOT NULL,
    statement bigint NOT NULL,
    needed smallint NOT NULL
);
CREATE INDEX ON posting (key, statement) INCLUDE (needed);

-- What a judge found between two statements that have evidence. Each span is in a statement's text.
CREATE TABLE rivalry (
    one bigint NOT NULL,
    other bigint NOT NULL CHECK (one < other),
    by_meaning boolean NOT NULL, -- a model found it, and not the words alone
    kind difference NOT NULL,
    one_start integer NOT NULL,
    one_end integer NOT NULL,
    other_start integer NOT NULL,
    other_end integer NOT NULL,
    is_sure boolean NOT NULL,
    score double precision NOT NULL,
    needs_distance boolean NOT NULL,
    later smallint NOT NULL,
    PRIMARY KEY (one, other, by_meaning)
);
CREATE INDEX ON rivalry (other);

-- The rivalries that stand, given evidence and verdicts. One that is not sure is suspected, and changes no status.
CREATE TABLE dispute (
    one bigint NOT NULL,
    other bigint NOT NULL CHECK (one < other),
    kind difference NOT NULL,
    one_start integer NOT NULL,
    one_end integer NOT NULL,
    other_start integer NOT NULL,
    other_end integer NOT NULL,
    is_sure boolean NOT NULL,
    score double precision NOT NULL,
    is_reported boolean NOT NULL, -- it is no conflict of facts already
    PRIMARY KEY (one, other)
);
CREATE INDEX ON dispute (other);

-- A fact's evidence that was read from the words on which a statement is disputed.
CREATE TABLE contested_evidence (
    evidence bigint NOT NULL REFERENCES evidence ON DELETE CASCADE,
    statement bigint NOT NULL,
    PRIMARY KEY (evidence, statement)
);
CREATE INDEX ON contested_evidence (statement);

-- A verdict that two statements conflict, or that both hold. Its `action` is from the sequence of other verdicts.
CREATE TABLE pair_verdict (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    action bigint NOT NULL,
    one bigint NOT NULL,
    other bigint NOT NULL CHECK (one < other),
    confirms boolean NOT NULL,
    reviewer text NOT NULL,
    note text,
    given_at timestamptz NOT NULL DEFAULT now(),
    undone_at timestamptz,
    undone_by text,
    undone_note text
);
CREATE INDEX ON pair_verdict (one);
CREATE INDEX ON pair_verdict (other);
CREATE INDEX ON verdict (action);


-- What the models of `compile --semantic` gave. `settings` stands for a model and all that we do around it.

CREATE TABLE embedding (
    statement bigint NOT NULL,
    settings text NOT NULL,
    vector bytea NOT NULL,
    traits integer NOT NULL,
    PRIMARY KEY (statement, settings)
);

-- The statements that are nearest in meaning to one: see riverbank/semantic/nearest.py.
CREATE TABLE neighbourhood (
    statement bigint PRIMARY KEY,
    settings text NOT NULL,
    place bigint NOT NULL,
    others bigint[] NOT NULL,
    farthest integer NOT NULL
);

CREATE TABLE judgement (
    one bigint NOT NULL,
    other bigint NOT NULL,
    settings text NOT NULL,
    rivalry text NOT NULL, -- its JSON, which is null for none
    PRIMARY KEY (one, other, settings)
);
CREATE INDEX ON judgement (settings) WHERE rivalry <> 'null';

-- Two statements have one place if they are under the same scope in the same sources.
CREATE FUNCTION statement_places() RETURNS TABLE (id bigint, place bigint) LANGUAGE sql STABLE AS $$
    SELECT s.id, bit_xor(hashint8extended(e.source, s.scope))
    FROM statement s JOIN (SELECT DISTINCT statement, source FROM statement_evidence) e ON e.statement = s.id GROUP BY s.id
$$;


-- One lifecycle for both

ALTER TABLE conflict DROP CONSTRAINT conflict_fact_fkey;
ALTER TABLE argument DROP CONSTRAINT argument_fact_fkey, ADD is_statement boolean NOT NULL DEFAULT false;
ALTER TABLE transition ADD is_statement boolean NOT NULL DEFAULT false;
ALTER TABLE tally ADD statements bigint NOT NULL DEFAULT 0;

CREATE OR REPLACE FUNCTION apply_transitions() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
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
END $$;

CREATE FUNCTION count_erased_statements() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    UPDATE tally t SET statements = statements - (SELECT count(*) FROM erased e WHERE e.status = t.status);
    RETURN NULL;
END $$;

CREATE TRIGGER inserted AFTER INSERT ON statement REFERENCING NEW TABLE AS written EXECUTE FUNCTION check_statuses();
CREATE TRIGGER updated AFTER UPDATE ON statement REFERENCING NEW TABLE AS written EXECUTE FUNCTION check_statuses();
CREATE TRIGGER erased AFTER DELETE ON statement REFERENCING OLD TABLE AS erased
    EXECUTE FUNCTION count_erased_statements();
