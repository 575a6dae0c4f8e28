"""Stores the knowledge base in PostgreSQL: the private cluster, migrations, tables and their RDF mapping."""
