-- Reference data, on its way in and as queries ask after it.

-- stage_load --
CREATE TEMPORARY TABLE new_term (LIKE term) ON COMMIT DROP;
CREATE TEMPORARY TABLE new_quad (LIKE quad) ON COMMIT DROP;

-- prepare_load --
SET LOCAL enable_seqscan = on;
SET LOCAL work_mem = '128MB';
SET LOCAL maintenance_work_mem = '256MB';
ANALYZE new_term (id);
ANALYZE new_quad (subject);

-- colliding_terms --
-- Two terms with one id: both in the file, or one there and one in the dictionary.
SELECT one.lexical AS one, other.lexical AS other
FROM new_term one JOIN (
    SELECT * FROM new_term WHERE id IN (SELECT id FROM new_term GROUP BY id HAVING count(*) > 1) UNION ALL TABLE term
) other USING (id)
WHERE (one.kind, one.lexical, one.datatype, one.language, one.exact)
    IS DISTINCT FROM (other.kind, other.lexical, other.datatype, other.language, other.exact);

-- add_new_terms --
INSERT INTO term SELECT DISTINCT ON (id) * FROM new_term n WHERE NOT EXISTS (SELECT FROM term t WHERE t.id = n.id)
ORDER BY id;

-- empty_graphs --
WITH gone AS (DELETE FROM quad WHERE graph = ANY (%(ids)s::bigint[]) RETURNING 1) SELECT count(*) FROM gone;

-- add_graphs --
INSERT INTO graph SELECT unnest(%(ids)s::bigint[]), %(names_records)s
ON CONFLICT (id) DO UPDATE SET names_records = excluded.names_records OR (graph.names_records AND NOT %(replace)s);

-- estimated_quads --
SELECT greatest(reltuples, 0)::bigint FROM pg_class WHERE oid = 'quad'::regclass;

-- drop_quad_indexes --
LOCK TABLE quad NOWAIT;
DROP INDEX quad_by_subject, quad_by_predicate, quad_by_object, quad_by_graph;

-- add_new_quads --
-- In this order, the triples of one predicate lie together.
WITH added AS (
    INSERT INTO quad
    SELECT DISTINCT ON (predicate, subject, object, graph) * FROM new_quad n
    WHERE NOT EXISTS (
        SELECT FROM quad q WHERE (q.subject, q.predicate, q.object, q.graph) = (n.subject, n.predicate, n.object, n.graph)
    )
    ORDER BY predicate, subject, object, graph
    RETURNING 1
)
SELECT count(*) FROM added;

-- index_quads --
CREATE UNIQUE INDEX quad_by_subject ON quad (subject, predicate, object, graph);
CREATE INDEX quad_by_predicate ON quad (predicate, object, subject, graph);
CREATE INDEX quad_by_object ON quad (object);
CREATE INDEX quad_by_graph ON quad (graph) WHERE graph <> 0;

-- stored_graphs --
SELECT id FROM graph WHERE id = ANY (%(ids)s::bigint[]);
