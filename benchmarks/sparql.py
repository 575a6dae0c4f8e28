"""Twelve shapes of query through kb.query, beside pyoxigraph on disk and rdflib in memory.

    python benchmarks/sparql.py [--people 125000] [--rdflib] [--keep FOLDER]

The graph has 8 loaded triples for each person, and the fact nodes of a compiled document for every 60 people. Each run
of a shape has new constants, and reads every term of every row. The two stores must give the same number of rows
each time, and the same rows the last time.
The figures are medians, after one run that is not timed.
"""

import argparse
import math
import random
import re
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import pyoxigraph as ox
import rdflib

import riverbank
from riverbank.model.terms import PREFIXES
from riverbank.server import stop_server

EX, XSD = "http://example.org/", PREFIXES["xsd"]
PROLOGUE = "".join(f"PREFIX {name}: <{iri}> " for name, iri in {**PREFIXES, "": EX}.items())
PROFILE = f"""
name: firms
prefixes: {{ex: "{EX}"}}
predicates:
  - {{iri: ex:founded, range: xsd:gYear, functional: true, phrases: [founded in]}}
  - {{iri: ex:seat, range: owl:Thing, phrases: [based in]}}
  - {{iri: ex:auditor, range: owl:Thing, phrases: [audited by]}}
  - {{iri: ex:staff, range: xsd:integer, phrases: [employs]}}
"""
CITIES, RDFLIB_SECONDS = 500, 30
NUMBER = re.compile(r"[0-9]+(\.[0-9]+)?")
SHAPES = {
    "point lookup": "SELECT ?name { :p%(person)d :name ?name }",
    "star": "SELECT * { ?p :city :c%(city)d ; :name ?name ; :age ?age ; :score ?score }",
    "chain": "SELECT * { ?a :city :c%(city)d ; :knows ?b . ?b :knows ?c . ?c :employer ?firm }",
    "range, top 10": "SELECT * { ?p :score ?s FILTER(?s > %(city)d && ?s < 900) } ORDER BY DESC(?s) LIMIT 10",
    "GROUP BY": """SELECT ?city (COUNT(*) AS ?n) (AVG(?age) AS ?mean) { ?p :city ?city ; :age ?age } GROUP BY ?city
        HAVING (COUNT(*) < %(many)d)""",
    "OPTIONAL, NOT EXISTS": """SELECT * { ?p :age %(age)d OPTIONAL { ?p :manager ?m }
        FILTER NOT EXISTS { ?other :knows ?p } }""",
    "path": "SELECT ?p { ?p :manager+ :p%(boss)d }",
    "large join": """SELECT (COUNT(*) AS ?n) { ?a :knows ?b . ?a :city ?city . ?b :city ?city }
        HAVING (COUNT(*) < %(many)d)""",
    "100,000 rows out": "SELECT * { ?p :name ?name } LIMIT 100000 OFFSET %(city)d",
    "facts by status": """SELECT ?status (COUNT(*) AS ?n) { ?f pgc:epistemicStatus ?status } GROUP BY ?status
        HAVING (COUNT(*) < %(many)d)""",
    "disputed, with quotes": """SELECT ?name ?value ?quote ?path { ?f pgc:epistemicStatus "disputed" ;
        rdf:subject/rdfs:label ?name ; rdf:object ?value ; pgc:hasEvidence ?e .
        ?e pgc:quote ?quote ; pgc:fromFragment/pgc:fromSource/pgc:path ?path FILTER(?name != "Firm%(city)d") }""",
    "least confident": """SELECT ?f ?c { ?f rdf:predicate :seat ; pgc:confidence ?c FILTER(?c < 0.9%(age)d) }
        ORDER BY ?c LIMIT 20""",
}
STREAM = """
import os, subprocess, sys, riverbank
for at, _ in enumerate(riverbank.connect(sys.argv[1]).query("SELECT * { ?s ?p ?o } LIMIT 1000000", timeout=0), 1):
    if at % 250_000 == 0:
        size = int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(os.getpid())]))
        print(f"{at:,} rows: {size // 1024} MB", end="; ")
"""


def triples(people: int) -> Iterator[str]:
    pick = random.Random(1).randrange
    for at in range(people):
        values = [
            ("name", f'"Person {at}"'),
            ("age", f'"{18 + pick(60)}"^^<{XSD}integer>'),
            ("score", f'"{pick(1000)}.{1 + pick(9)}"^^<{XSD}decimal>'),
            ("city", f"<{EX}c{pick(CITIES)}>"),
            ("employer", f"<{EX}f{pick(people // 25)}>"),
            ("manager", f"<{EX}p{at // 8}>") if pick(10) else ("nickname", f'"P{at}"@en'),
            *(("knows", f"<{EX}p{pick(people)}>") for _ in range(2)),
        ]
        yield from (f"<{EX}p{at}> <{EX}{name}> {value} .\n" for name, value in values)


def write_documents(folder: Path, count: int) -> None:
    pick = random.Random(2).randrange
    folder.mkdir()
    (folder / "riverbank.yaml").write_text(PROFILE)
    for at in range(count):
        firm, hedge = f"Firm{at}", "probably " * (not pick(5))
        sentences = [f"was founded in {1900 + pick(100)}", f"is {hedge}based in Town{pick(200)}"]
        sentences += [f"is audited by Firm{pick(count)}", f"employs {pick(900) + 2} people"]
        sentences += ["was founded in 2001"] * (not pick(20))
        (folder / f"{at}.md").write_text(" ".join(f"{firm} {one}." for one in sentences))


def timed(work: Callable[..., object], *arguments: object) -> tuple[float, object]:
    started = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - started, result


def count_rows(engine: object, query: str) -> int:
    return sum(1 for row in engine.query(query) if tuple(row))


def check_rows(kb: riverbank.KnowledgeBase, oracle: ox.Store, query: str) -> None:
    """A LIMIT may keep any rows that tie. Then ours must be among all of theirs, with the same sort keys."""

    def comparable(term: object) -> object:
        text = term.value if isinstance(term, ox.NamedNode | ox.Literal) else str(term)
        return round(float(text), 9) if NUMBER.fullmatch(text) else text

    def rows(engine: object, text: str, names: list[str]) -> list[tuple[object, ...]]:
        return [tuple(comparable(row[name]) for name in names) for row in engine.query(text)]

    columns, unlimited = [name.value for name in oracle.query(query).variables], query.partition(" LIMIT ")[0]
    assert Counter(rows(kb, query, columns)) <= Counter(rows(oracle, unlimited, columns)), query
    if keys := re.findall(r"\?(\w+)", query.partition("ORDER BY")[2]):
        assert rows(kb, query, keys) == rows(oracle, query, keys), query


def in_rdflib(graph: rdflib.Graph, query: str) -> str:
    def give_up(*_: object) -> None:
        raise KeyboardInterrupt

    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(RDFLIB_SECONDS)
    try:
        return f"{timed(count_rows, graph, query)[0] * 1000:,.0f}"
    except KeyboardInterrupt:
        return f"over {RDFLIB_SECONDS * 1000:,}"
    finally:
        signal.alarm(0)


def fill(folder: Path, kb: riverbank.KnowledgeBase, oracle: ox.Store, people: int) -> None:
    with (folder / "people.nt").open("w") as file:
        file.writelines(triples(people))
    ours, report = timed(kb.load, folder / "people.nt")
    theirs, _ = timed(lambda: oracle.bulk_load(path=folder / "people.nt"))
    print(f"Loading {report.triples:,} triples: {ours:.1f} s, pyoxigraph {theirs:.1f} s, ratio {ours / theirs:.2f}")
    write_documents(folder / "firms", people // 60)
    kb.compile(folder / "firms")
    print(f"Exporting: {timed(kb.export, folder / 'all.nt')[0]:.1f} s")
    with (folder / "all.nt").open() as whole:
        oracle.bulk_load("".join(line for line in whole if not line.startswith(f"<{EX}p")), ox.RdfFormat.N_TRIPLES)
    oracle.optimize()


def compare(folder: Path, kb: riverbank.KnowledgeBase, people: int, with_rdflib: bool) -> None:
    oracle = ox.Store(folder / "oxigraph")
    if not (folder / "all.nt").exists():
        fill(folder, kb, oracle, people)
    graph = rdflib.Graph().parse(folder / "all.nt") if with_rdflib else None
    pick, ratios = random.Random(3).randrange, []
    print(f"{len(oracle):,} triples\n{'ms':22} {'rows':>8} {'riverbank':>10} {'pyoxigraph':>10} {'ratio':>6}  rdflib")
    for name, shape in SHAPES.items():
        runs = []
        while len(runs) < 4 or (len(runs) < 40 and sum(run[0] + run[1] for run in runs) < 2):
            query = PROLOGUE + shape % {
                "person": pick(people),
                "city": pick(CITIES),
                "age": 18 + pick(60),
                "boss": 8 + pick(20),
                "many": 10 * people + pick(people),
            }
            (ours, rows), (theirs, expected) = timed(count_rows, kb, query), timed(count_rows, oracle, query)
            assert rows == expected, query
            runs.append((ours, theirs))
        check_rows(kb, oracle, query)
        ours, theirs = (statistics.median(times) * 1000 for times in zip(*runs[1:], strict=True))
        ratios.append(ours / theirs)
        third = "" if graph is None else in_rdflib(graph, query)
        print(f"{name:22} {rows:8,} {ours:10,.2f} {theirs:10,.2f} {ratios[-1]:6.2f}  {third}", flush=True)
    print(f"Geometric mean of the ratios: {math.prod(ratios) ** (1 / len(ratios)):.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--people", type=int, default=125_000)
    parser.add_argument("--rdflib", action="store_true")
    parser.add_argument("--keep", type=Path, help="Build the stores here, or use those that are.")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = given.keep or Path(scratch)
        home.mkdir(exist_ok=True)
        try:
            with riverbank.connect(home / "store") as opened:
                compare(home, opened, given.people, given.rdflib)
            print("Memory after", subprocess.check_output([sys.executable, "-c", STREAM, home / "store"], text=True))
        finally:
            stop_server(home / "store")
