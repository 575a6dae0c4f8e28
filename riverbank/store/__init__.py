"""PostgreSQL: the private cluster, migrations, tables and their RDF mapping."""
