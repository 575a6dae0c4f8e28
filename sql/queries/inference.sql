-- The theory, and the proofs made with it.

-- theory --
SELECT body FROM theory;

-- theory_digest --
SELECT digest FROM theory;

-- clear_theory --
DELETE FROM theory;

-- add_theory --
INSERT INTO theory VALUES (%(digest)s, %(body)s);

-- clear_proofs --
DELETE FROM proof RETURNING fact, subject;

-- any_proof --
SELECT true FROM proof WHERE stratum = %(stratum)s LIMIT 1;

-- proofs_of_subjects --
-- In this query and the next two, 0 is any term. OFFSET 0 keeps each pattern a lookup by index.
SELECT found.* FROM unnest(%(s)s::bigint[], %(p)s::bigint[], %(o)s::bigint[]) wanted (s, p, o), LATERAL (
    SELECT stratum, fact, subject, predicate, object, depth, confidence, usable, rule, premises, audience FROM proof
    WHERE subject = s AND predicate BETWEEN p AND coalesce(nullif(p, 0), 9223372036854775807) AND o IN (0, object)
    OFFSET 0
) found
WHERE stratum = %(stratum)s;

-- proofs_of_values --
SELECT found.* FROM unnest(%(p)s::bigint[], %(o)s::bigint[]) wanted (p, o), LATERAL (
    SELECT stratum, fact, subject, predicate, object, depth, confidence, usable, rule, premises, audience FROM proof
    WHERE predicate = p AND object = o OFFSET 0
) found
WHERE stratum = %(stratum)s;

-- proofs_by_scan --
SELECT found.* FROM unnest(%(p)s::bigint[], %(o)s::bigint[]) wanted (p, o), LATERAL (
    SELECT stratum, fact, subject, predicate, object, depth, confidence, usable, rule, premises, audience FROM proof
    WHERE predicate BETWEEN p AND coalesce(nullif(p, 0), 9223372036854775807) AND o IN (0, object)
    OFFSET 0
) found
WHERE stratum = %(stratum)s;

-- proofs_resting_on --
SELECT p.* FROM unnest(%(ids)s::bigint[]) premise (id), LATERAL (
    SELECT stratum, fact, subject, predicate, object, depth, confidence, usable, rule, premises, audience FROM proof
    WHERE premises @> ARRAY[premise.id] OFFSET 0
) p
WHERE p.stratum = %(stratum)s;

-- delete_proofs --
DELETE FROM proof WHERE fact = ANY (%(ids)s::bigint[]) AND stratum = %(stratum)s;

-- derived_confidence --
SELECT fact, stratum, confidence, audience FROM proof WHERE fact = ANY (%(ids)s::bigint[]) AND depth > 0;

-- proof_trees --
-- The live proofs of these facts, and of their premises all the way down.
WITH RECURSIVE tree AS (
    SELECT fact, rule, premises FROM proof WHERE fact = ANY (%(ids)s::bigint[]) AND stratum = 2 AND depth > 0
    UNION
    SELECT p.fact, p.rule, p.premises
    FROM tree t JOIN proof p ON p.fact = ANY (t.premises) AND p.stratum = 2 AND p.depth > 0
)
SELECT * FROM tree;

-- count_consequences --
-- How many conclusions rest on each fact.
WITH RECURSIVE resting (root, fact) AS (
    SELECT id, id FROM unnest(%(ids)s::bigint[]) given (id)
    UNION
    SELECT r.root, p.fact FROM resting r JOIN proof p ON p.premises @> ARRAY[r.fact] AND p.stratum = 1
)
SELECT root, count(*) - 1 FROM resting GROUP BY root;

-- needs_translating --
SELECT EXISTS (SELECT FROM setting WHERE key = 'translate');

-- mark_translated --
DELETE FROM setting WHERE key = 'translate';
