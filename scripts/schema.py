"""Prints the schema that the migrations add up to, as PostgreSQL describes it. `make docs` saves it as sql/schema.sql.

It is read from the catalogue, since pg_dump's output differs between releases of PostgreSQL.
"""

import tempfile

import psycopg

from riverbank.server import server_url, stop_server

HEADER = (
    "-- The current schema, for reading. sql/migrations makes it and explains it, and `make docs` writes this file."
)
TYPES = """
SELECT format('CREATE TYPE %s AS ENUM (%s);', typname,
    string_agg(quote_literal(enumlabel), ', ' ORDER BY enumsortorder))
FROM pg_type t JOIN pg_enum ON enumtypid = t.oid WHERE typnamespace = 'riverbank'::regnamespace
GROUP BY typname ORDER BY typname
"""
TABLES = """
SELECT format(E'CREATE TABLE %s (\\n    %s\\n);', relname, array_to_string(columns || constraints, E',\\n    '))
    || array_to_string(indexes || triggers, '')
FROM pg_class c,
    LATERAL (SELECT ARRAY(
        SELECT concat_ws(' ', quote_ident(attname), format_type(atttypid, atttypmod),
            CASE WHEN attnotnull THEN 'NOT NULL' END,
            CASE WHEN attidentity <> '' THEN 'GENERATED ALWAYS AS IDENTITY' END,
            CASE WHEN attgenerated = '' THEN 'DEFAULT ' || pg_get_expr(adbin, adrelid)
                ELSE 'GENERATED ALWAYS AS (' || pg_get_expr(adbin, adrelid) || ') STORED' END)
        FROM pg_attribute LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
        WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum
    ) AS columns, ARRAY(
        SELECT pg_get_constraintdef(oid, true) FROM pg_constraint WHERE conrelid = c.oid AND contype <> 'n'
        ORDER BY contype DESC, conname
    ) AS constraints, ARRAY(
        SELECT E'\\n' || pg_get_indexdef(indexrelid, 0, true) || ';' FROM pg_index
        WHERE indrelid = c.oid AND indexrelid NOT IN (SELECT conindid FROM pg_constraint WHERE conrelid = c.oid)
        ORDER BY indexrelid::regclass::text COLLATE "C"
    ) AS indexes, ARRAY(
        SELECT E'\\n' || pg_get_triggerdef(oid, true) || ';' FROM pg_trigger WHERE tgrelid = c.oid AND NOT tgisinternal
        ORDER BY tgname
    ) AS triggers) parts
WHERE relnamespace = 'riverbank'::regnamespace AND relkind = 'r' ORDER BY relname
"""
SEQUENCES = """
SELECT format('CREATE SEQUENCE %s;', relname) FROM pg_class c
WHERE relnamespace = 'riverbank'::regnamespace AND relkind = 'S'
    AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = c.oid AND deptype = 'i')
ORDER BY relname
"""
FUNCTIONS = """
SELECT rtrim(pg_get_functiondef(oid), E'\\n') || ';' FROM pg_proc WHERE pronamespace = 'riverbank'::regnamespace
ORDER BY proname
"""


def describe(url: str) -> str:
    with psycopg.connect(url, options="-c search_path=riverbank") as connection:
        parts = [text for query in (TYPES, SEQUENCES, TABLES, FUNCTIONS) for (text,) in connection.execute(query)]
    return "\n\n".join([HEADER, *parts]) + "\n"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        try:
            print(describe(server_url(folder)), end="")
        finally:
            stop_server(folder)
