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

-- proofs_resting_on --
SELECT p.* FROM unnest(%(ids)s::bigint[]) premise (id),
    LATERAL (SELECT * FROM proof WHERE premises @> ARRAY[premise.id] OFFSET 0) p
WHERE p.stratum = %(stratum)s;

-- delete_proofs --
DELETE FROM proof WHERE fact = ANY (%(ids)s::bigint[]) AND stratum = %(stratum)s;

-- derived_confidence --
SELECT fact, stratum, confidence FROM proof WHERE fact = ANY (%(ids)s::bigint[]) AND depth > 0;

-- proof_trees --
-- The live proofs of these facts, and of their premises all the way down.
WITH RECURSIVE tree AS (
    SELECT fact, rule, premises FROM proof WHERE fact = ANY (%(ids)s::bigint[]) AND stratum = 2 AND depth > 0
    UNION
    SELECT p.fact, p.rule, p.premises FROM tree t JOIN proof p ON p.fact = ANY (t.premises) AND p.stratum = 2 AND p.depth > 0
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
