"""What one edited file costs in a small store and in a large one, with inference on.

    python benchmarks/incremental.py [--sizes 1000 20000] [--edits 30]

Each document is a company that is based in one of 20 cities and belongs to a group of ten. So the cities are hubs,
which every document mentions, and each edit changes what the axioms and a profile rule conclude.
"""

import argparse
import random
import statistics
import tempfile
import time
from pathlib import Path

import riverbank
from riverbank.server import stop_server

PROFILE = """
name: groups
prefixes: {ex: "http://example.org/"}
ontology: [axioms.ttl]
predicates:
  - {iri: ex:founded, domain: ex:Company, range: xsd:gYear, functional: true, phrases: [founded in]}
  - {iri: ex:city, range: ex:City, functional: true, phrases: [based in]}
  - {iri: ex:locatedIn, range: ex:Country, phrases: [located in]}
  - {iri: ex:parent, range: ex:Company, phrases: [subsidiary of]}
  - {iri: ex:auditor, range: ex:Firm, phrases: [audited by]}
absence_rules: [{predicate: ex:auditor, subject_class: ex:Company}]
construct_rules:
  - {id: country, sparql: "CONSTRUCT { ?c ex:country ?land } WHERE { ?c ex:city ?city . ?city ex:locatedIn ?land }"}
"""
AXIOMS = """
@prefix ex: <http://example.org/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
ex:parent a owl:TransitiveProperty ; owl:inverseOf ex:subsidiary .
ex:country rdfs:range ex:Market .
ex:Company rdfs:subClassOf ex:Organisation . ex:City rdfs:subClassOf ex:Place .
ex:Organisation owl:disjointWith ex:Place .
"""
CITIES = 20


def document(number: int, chance: random.Random) -> str:
    name, place = f"Firm{number}", number % 10
    text = f"# {name}\n\n{name} was founded in {chance.randrange(1900, 2020)}. "
    text += f"{name} is based in City{chance.randrange(CITIES)}."
    if place:
        text += f" {name} is a subsidiary of Firm{number - place + chance.randrange(place)}."
    return f"{text}\n\n## Audit\n\n{name} is audited by Auditor{chance.randrange(5)}.\n" if number % 4 else text


def timed(kb: riverbank.KnowledgeBase, path: Path) -> float:
    started = time.perf_counter()
    kb.compile(path, profile=path.parent / "riverbank.yaml" if path.is_file() else None)
    return time.perf_counter() - started


def measure(size: int, edits: int) -> float:
    chance = random.Random(size)
    with tempfile.TemporaryDirectory() as scratch, riverbank.connect(Path(scratch, "store")) as kb:
        folder = Path(scratch, "docs")
        folder.mkdir()
        (folder / "riverbank.yaml").write_text(PROFILE)
        (folder / "axioms.ttl").write_text(AXIOMS)
        (folder / "cities.md").write_text("\n\n".join(f"City{n} is located in Land{n % 4}." for n in range(CITIES)))
        for number in range(size):
            (folder / f"{number}.md").write_text(document(number, chance))
        first, unchanged = timed(kb, folder), timed(kb, folder)
        times = []
        for number in chance.sample(range(size), edits):
            (folder / f"{number}.md").write_text(document(number, chance))
            times.append(timed(kb, folder / f"{number}.md"))
        facts = kb.status().facts
        stop_server(Path(scratch, "store"))
    print(f"{size:,} documents, {facts['extracted']:,} stated and {facts['inferred']:,} inferred facts")
    print(f"  first compile {first:.1f} s, folder with no change {unchanged:.2f} s")
    print(f"  one edited file: median {statistics.median(times) * 1000:.0f} ms, worst {max(times) * 1000:.0f} ms")
    return statistics.median(times)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 20000])
    parser.add_argument("--edits", type=int, default=30)
    arguments = parser.parse_args()
    medians = [measure(size, arguments.edits) for size in arguments.sizes]
    print(f"ratio {medians[-1] / medians[0]:.2f}")
