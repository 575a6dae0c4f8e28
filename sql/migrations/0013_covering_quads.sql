-- A pattern with a predicate and no subject is answered from this index alone, without a visit to the table.
DROP INDEX quad_by_predicate;
CREATE INDEX quad_by_predicate ON quad (predicate, object, subject, graph);
