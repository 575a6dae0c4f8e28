-- A theory's digest began with "v2:" if its axioms were translated as they are today. The upgrade translates any other
-- theory again, and derives its conclusions anew.
INSERT INTO setting SELECT 'translate', '' WHERE EXISTS (SELECT FROM theory WHERE digest NOT LIKE 'v2:%');
UPDATE theory SET digest = CASE WHEN digest LIKE 'v2:%' THEN substr(digest, 4) ELSE '' END;
