-- Collections, and which sources are in them.

-- collections --
SELECT id, name, is_named, root, marks, head, head_at FROM collection ORDER BY id;

-- add_collection --
INSERT INTO collection (name, is_named, root, marks) VALUES (%(name)s, %(is_named)s, %(root)s, %(marks)s::text[])
RETURNING id;

-- set_collection --
UPDATE collection SET name = %(name)s, is_named = %(is_named)s, root = %(root)s, marks = %(marks)s::text[],
    head = %(head)s, head_at = %(head_at)s
WHERE id = %(id)s;

-- drop_empty_collections --
DELETE FROM collection c
WHERE NOT EXISTS (SELECT FROM source WHERE collection = c.id)
    AND NOT EXISTS (SELECT FROM former_source WHERE collection = c.id)
    AND NOT EXISTS (SELECT FROM forgotten WHERE collection = c.id);

-- members_of --
SELECT member FROM source WHERE collection = %(id)s LIMIT 200;

-- loose_sources --
-- Those in no collection, removed and forgotten ones too.
SELECT path, location FROM source WHERE collection IS NULL AND profile IS NOT NULL
UNION SELECT path, location FROM former_source WHERE collection IS NULL
UNION SELECT path, location FROM forgotten WHERE collection IS NULL;

-- enrol --
-- Gives each source, stored or removed, a collection and its path in that.
WITH given (id, collection, member) AS (SELECT * FROM unnest(%(c0)s::bigint[], %(c1)s::bigint[], %(c2)s::text[])),
former AS (
    UPDATE former_source s SET collection = g.collection, member = g.member FROM given g WHERE s.id = g.id
)
UPDATE source s SET collection = g.collection, member = g.member FROM given g WHERE s.id = g.id;
