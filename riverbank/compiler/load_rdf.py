"""Loads an RDF file's triples as reference data, in one transaction."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

import pyoxigraph as ox

from riverbank.errors import SourceError, UsageError
from riverbank.model.terms import RECORD_NAMESPACES, STATUS_GRAPH, Term, digest, iri
from riverbank.sources import rdf_files
from riverbank.store.database import Database
from riverbank.store.quads import QuadWriter

# A file's own status graphs are renamed to this prefix, because statuses are always computed, never loaded.
COPIED_STATUS_GRAPH = "urn:riverbank:loaded:status:"
_BATCH, _REMEMBERED = 50_000, 1_000_000


@dataclass
class LoadCounts:
    read: int = 0
    added: int = 0
    removed: int = 0
    left_out: int = 0
    graphs: list[str | None] = field(default_factory=list)


class _Ids(dict[Any, int]):
    """Maps parser nodes to term ids. Blank nodes are scoped to their file, so reloading it adds nothing."""

    def __init__(self, writer: QuadWriter, scope: str, *, keeps_labels: bool) -> None:
        self._writer, self._scope = writer, scope
        # The parser labels `[]` at random.
        self._labels: dict[str, int] | None = None if keeps_labels else {}

    def __missing__(self, node: object) -> int:
        self[node] = identifier = self._writer.term(self.term(node))
        return identifier

    def term(self, node: object) -> Term:
        term = rdf_files.term_of(node)
        if term.kind == "blank":
            label = term.lexical if self._labels is None else self._labels.setdefault(term.lexical, len(self._labels))
            return Term("blank", f"b{self._scope}{label}")
        self._writer.names_records |= term.lexical.startswith(RECORD_NAMESPACES)
        return term


class _Graphs(dict[Any, int]):
    def __init__(self, ids: _Ids, writer: QuadWriter, target: Term | None) -> None:
        self._ids, self._writer, self._target = ids, writer, target
        self.names: dict[int, str | None] = {}

    def __missing__(self, node: object) -> int:
        name = self._target if isinstance(node, ox.DefaultGraph) else self._ids.term(node)
        if name and name.lexical.startswith(STATUS_GRAPH):
            name = iri(COPIED_STATUS_GRAPH + name.lexical.removeprefix(STATUS_GRAPH))
        self[node] = identifier = self._writer.term(name) if name else 0
        self.names[identifier] = name and name.lexical
        return identifier


def load(
    database: Database, path: Path, form: str, target: Term | None, base: str | None, *, replace: bool
) -> LoadCounts:
    if target and target.lexical.startswith(STATUS_GRAPH):
        raise UsageError(f"<{target.lexical}> holds the facts of a status, which are computed. Choose another --graph.")
    scope, loaded = digest(rdf_files.content_digest(path), target)[:16], LoadCounts()
    with database.write() as session:
        writer = QuadWriter(session)
        ids = _Ids(writer, scope, keeps_labels=form in ("ntriples", "nquads"))
        graphs = _Graphs(ids, writer, target)
        with rdf_files.reading(path, form, base) as quads:
            while rows := _rows(path, islice(quads, _BATCH), ids, graphs):
                writer.add(rows)
                loaded.read += len(rows)
                if len(ids) > _REMEMBERED:
                    ids.clear()
        if form == "jsonld":
            loaded.left_out = _left_out(path, base, loaded.read)
        if not loaded.read:
            graphs.__missing__(ox.DefaultGraph())
        loaded.added, loaded.removed = writer.finish(graphs.names.keys(), replace=replace)
    database.tidy("quad", "term")
    loaded.graphs = sorted(graphs.names.values(), key=lambda name: name or "")
    return loaded


def _left_out(path: Path, base: str | None, read: int) -> int:
    """Counts the triples that JSON-LD dropped. It silently skips what it can't convert, so any JSON is valid."""
    if not read:
        raise SourceError(f"{path}: it gives no triples. Is it JSON-LD, with an @context for its keys?")
    with rdf_files.reading(path, "jsonld", base, lenient=True) as quads:
        return max(sum(1 for _ in quads) - read, 0)


def _rows(path: Path, quads: Iterable[ox.Quad], ids: _Ids, graphs: _Graphs) -> list[tuple[int, int, int, int]]:
    try:
        return [(ids[one.subject], ids[one.predicate], ids[one.object], graphs[one.graph_name]) for one in quads]
    except UnicodeError:
        raise
    except ValueError as error:
        raise SourceError(f"{path}: {error}.") from None
