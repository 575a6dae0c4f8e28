"""Collections, by which a source is the same in every clone of a repository or copy of a folder."""
