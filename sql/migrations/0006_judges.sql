-- Three judges, conflicts that are one disagreement each, and requests that wait for a model's reply.

-- The setting `judge` used to mark a semantic store, and held the name of the judge's model.
UPDATE setting SET key = 'semantic' WHERE key = 'judge';
INSERT INTO setting SELECT 'judge', CASE value WHEN 'local models' THEN 'local' ELSE 'llm' END
FROM setting WHERE key = 'semantic';

-- `opinion` is the JSON of what an LLM said of the pair: see riverbank/model/statements.py.
ALTER TABLE rivalry ADD judge text, ADD opinion text;
UPDATE rivalry SET judge = CASE WHEN by_meaning THEN coalesce((SELECT value FROM setting WHERE key = 'judge'), 'local')
    ELSE 'words' END;
ALTER TABLE rivalry DROP by_meaning, ADD PRIMARY KEY (one, other, judge), ADD CHECK (judge IN ('words', 'local', 'llm'));
CREATE INDEX ON rivalry (judge) WHERE judge <> 'words';

-- With `overrules`, the words prove a conflict and the LLM has reconciled it. Earlier disputes name no judge.
ALTER TABLE dispute ADD judge text, ADD opinion text, ADD overrules boolean NOT NULL DEFAULT false;
ALTER TABLE past_dispute ADD judge text, ADD opinion text, ADD overrules boolean NOT NULL DEFAULT false;

-- These are terms. `rebuttal_fails` says why the model's best reconciliation, in `rebuttal`, does not hold.
ALTER TABLE argument ADD question bigint, ADD position bigint, ADD rebuttal_fails bigint, ADD edit bigint, ADD model bigint;
ALTER TABLE past_argument
    ADD question bigint, ADD position bigint, ADD rebuttal_fails bigint, ADD edit bigint, ADD model bigint;


-- The words judge. Statements with one frame are the same but for a value: see riverbank/judge/words/frames.py.

CREATE TABLE frame (
    key bigint NOT NULL,
    statement bigint NOT NULL,
    PRIMARY KEY (statement, key)
);
CREATE INDEX ON frame (key) INCLUDE (statement);

-- A statement is crowded if most of its keys are too common to search by.
ALTER TABLE indexed_statement ADD is_crowded boolean NOT NULL DEFAULT false;
CREATE INDEX ON indexed_statement (id) WHERE is_crowded;

-- Every statement is indexed and judged again when the store is opened: see riverbank/compiler/upgrade.py.
INSERT INTO setting SELECT 'reindex', '' WHERE EXISTS (SELECT FROM indexed_statement);


-- Requests that wait. A judge's request holds ids alone, and its text is written from the live statements when it is sent.

CREATE TABLE model_batch (
    id text PRIMARY KEY,
    receipt text NOT NULL -- JSON: see riverbank/llm/batches.py
);

CREATE TABLE model_request (
    id text PRIMARY KEY,
    asked_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    purpose text NOT NULL CHECK (purpose IN ('extract', 'read', 'challenge')),
    plan text NOT NULL, -- JSON: an extraction's whole request, or what a judge is to be shown
    own bigint[] NOT NULL DEFAULT '{}', -- the statements that it is about
    shown bigint[] NOT NULL DEFAULT '{}', -- every statement that it has ever shown
    batch text REFERENCES model_batch ON DELETE SET NULL,
    failure text, -- why the last try gave no reply
    reply text -- JSON. Only an extraction's is kept here: a judge's becomes readings, findings and challenges
);

-- The requests for whose replies a source's extraction waits.
CREATE TABLE awaited (
    source bigint NOT NULL REFERENCES source ON DELETE CASCADE,
    request text NOT NULL,
    PRIMARY KEY (source, request)
);
CREATE INDEX ON awaited (request);


-- What the llm judge has said.

-- A statement that has been read against its neighbours, by a request that was out between these times.
CREATE TABLE reading (
    statement bigint PRIMARY KEY,
    asked_at timestamptz NOT NULL,
    answered_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    model text NOT NULL
);

-- A time during which a statement was in no source, so that no request could show it. It ends once its return is checked.
CREATE TABLE away (
    statement bigint NOT NULL,
    left_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    back_at timestamptz
);
CREATE INDEX ON away (statement);
CREATE UNIQUE INDEX away_now ON away (statement) WHERE back_at IS NULL;

-- A pair that a reading took for a contradiction.
CREATE TABLE finding (
    one bigint NOT NULL,
    other bigint NOT NULL CHECK (one < other),
    PRIMARY KEY (one, other)
);

-- The verdict on a pair, given its two sections, whose hashes `sections` has. `shown` is all that the model saw.
CREATE TABLE challenge (
    one bigint NOT NULL,
    other bigint NOT NULL CHECK (one < other),
    sections bigint[] NOT NULL,
    asked_at timestamptz NOT NULL,
    shown bigint[] NOT NULL,
    rivalry text NOT NULL, -- its JSON
    answered_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (one, other, sections)
);

-- The section that stands for a statement in a challenge, whatever the files are called. No row if no source states it.
CREATE FUNCTION section_of(bigint) RETURNS TABLE (fragment bigint, digest bigint) LANGUAGE sql STABLE AS $$
    SELECT f.id, hashtextextended(f.text, 0) FROM statement_evidence e JOIN fragment f ON f.id = e.fragment
    WHERE e.statement = $1 ORDER BY 2, 1 LIMIT 1
$$;

-- The pairs that a reading or the words have raised. `sections` changes with the text around either statement.
CREATE FUNCTION raised_pairs() RETURNS TABLE (one bigint, other bigint, sections bigint[], is_challenged boolean)
LANGUAGE sql STABLE AS $$
    SELECT p.one, p.other, s.sections,
        EXISTS (SELECT FROM challenge c WHERE (c.one, c.other, c.sections) = (p.one, p.other, s.sections))
    FROM (
        SELECT one, other FROM finding UNION SELECT one, other FROM challenge
        UNION SELECT one, other FROM dispute WHERE judge = 'words' AND is_sure AND is_reported
    ) p, section_of(p.one) a, section_of(p.other) b, LATERAL (SELECT ARRAY[a.digest, b.digest] AS sections) s
$$;

-- The requests that a reply would be of use to.
CREATE FUNCTION waiting_requests() RETURNS TABLE (id text) LANGUAGE sql STABLE AS $$
    SELECT id FROM model_request r WHERE reply IS NULL AND CASE purpose
        WHEN 'extract' THEN EXISTS (SELECT FROM awaited WHERE request = r.id)
        ELSE EXISTS (SELECT FROM setting WHERE key = 'judge' AND value = 'llm')
            AND EXISTS (SELECT FROM indexed_statement WHERE id = ANY (r.own))
    END
$$;
