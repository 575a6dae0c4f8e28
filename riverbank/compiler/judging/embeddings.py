"""Embeds the statements that have no embedding yet, and saves each batch, so that a killed compile resumes."""

from collections.abc import Mapping
from dataclasses import dataclass

from riverbank.compiler.judging.models import Models, Report
from riverbank.judge.local.screen import traits
from riverbank.judge.words.analysis import analyse
from riverbank.model.terms import digest
from riverbank.semantic.models import EMBEDDING_MODEL
from riverbank.store.database import Database
from riverbank.store.statement_words import read_words

# Saved embeddings are keyed by this, so raise the number with any change to what is embedded.
EMBEDDING = digest(3, EMBEDDING_MODEL)
# The keys of vectors that a question's vector can be compared with, the best first. A store of format 5 has only the
# last until its next compile. Another embedding model can't use any of the earlier ones.
COMPARABLE = (EMBEDDING, digest(2, "Xenova/all-MiniLM-L6-v2"))


@dataclass
class Embeddings:
    database: Database
    models: Models
    report: Report
    made: int = 0

    def complete(self) -> None:
        with self.database.read() as session:
            ids = session.semantic.unembedded(settings=EMBEDDING)
            words = read_words(session, ids)
        before = self.made

        def take(vectors: Mapping[int, bytes]) -> None:
            rows = [(ids[at], vector.hex(), traits(analyse(words[ids[at]]))) for at, vector in vectors.items()]
            # Under the write lock, so that nothing is kept of a statement that was forgotten meanwhile.
            with self.database.write() as session:
                session.semantic.add_embeddings(rows, settings=EMBEDDING)
                session.questions.outdate()
            self.made += len(rows)
            self.report("embedding", self.made - before, len(ids))

        if ids:
            self.report("embedding", 0, len(ids))
            self.models.embed([words[statement] for statement in ids], take)
