"""Lists the names that the user docs show, a line for each thing with its parameters, flags or attributes.

python scripts/documented_names.py DOCS > tests/fixtures/release_FORMAT/names.txt
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

_CODE = re.compile(r"`([^`]+)`")
_BRACKETS = re.compile(r"\([^()]*\)")


def documented_names(docs: Path) -> list[str]:
    pages = {path.stem: path.read_text() for path in docs.rglob("*.md")}
    findings = _first_cells(pages["review"], "Finding")
    tools = _CODE.findall(re.search(r"gives an agent the tools ([^.]*)", pages["serving"])[1])
    whole = "".join(page for name, page in pages.items() if name != "internals")
    exported = {
        *re.findall(r"\briverbank\.(\w+(?=\()|[A-Z_]+\b)", whole),
        *re.findall(r"`(\w+(?:Error|Warning))`", whole),
    }
    terms = set(re.findall(r"pgc:(\w+)", whole))
    return [
        *_methods(pages["python"]),
        *_values(pages["python"]),
        *_commands(pages["commands"]),
        *_routes(pages["serving"]),
        f"exports riverbank: {' '.join(sorted(exported))}",
        f"exports riverbank.confidence: {' '.join(_first_cells(pages['models'], 'Name'))}",
        f"members ClaimState: {' '.join(_first_cells(pages['answers'], 'State'))}",
        f"profile keys: {' '.join(_first_cells(pages['profiles'], 'Key'))}",
        f"profile llm: {' '.join(_first_cells(pages['models'], 'Under `llm`'))}",
        f"lint rules: {' '.join(findings)}",
        f"mcp tools: {' '.join(tools)}",
        f"ontology terms: {' '.join(sorted(terms))}",
    ]


def _rows(page: str, *headers: str) -> Iterator[list[str]]:
    """The cells of each row in the tables whose first column has one of the headers."""
    for table in re.findall(r"(?m)(?:^\|.*\n?)+", page):
        header, _, *rows = (line.strip("| ").split(" | ") for line in table.splitlines())
        yield from rows if header[0] in headers else ()


def _first_cells(page: str, *headers: str) -> list[str]:
    return [_BRACKETS.sub("", name) for cells in _rows(page, *headers) for name in _CODE.findall(cells[0])]


def _methods(page: str) -> Iterator[str]:
    """A parameter with `=` is given by keyword, and any other by position. Several methods may share one list."""
    for cells in _rows(page, "Method"):
        waiting = []
        for shown in _CODE.findall(cells[0]):
            name, opening, parameters = shown.partition("(")
            waiting += filter(None, [name])
            if opening:
                listed = re.findall(r"\*?\w+=?", parameters)
                yield from (f"method {method}: {' '.join(listed)}".rstrip() for method in waiting)
                waiting = []
        yield from (f"attributes KnowledgeBase: {attribute}" for attribute in waiting)


def _values(page: str) -> Iterator[str]:
    """What a row has in brackets belongs to one of its attributes, and a capitalised name is another kind's."""
    for kind, attributes in _rows(page, "Value"):
        listed = (name for name in _CODE.findall(_BRACKETS.sub("", attributes)) if name.islower())
        yield f"attributes {kind.strip('`')}: {' '.join(listed)}"


def _commands(page: str) -> Iterator[str]:
    """A command's section lists its own options, and names those that it shares."""
    for name, text in re.findall(r"(?ms)^### (riverbank[\w -]*)\n(.*?)(?=^##|\Z)", page):
        own = re.findall(r"(?m)^  (-[\w-]+(?:(?:,| /) -[\w-]+)*)", text)
        listed = " ".join(own + re.findall(r"Shared options:([^`]*)", text))
        flags = (flag for flag in re.findall(r"-[\w-]+", listed) if flag not in ("-h", "--help"))
        yield f"command {name}: {' '.join(flags)}".rstrip()


def _routes(page: str) -> Iterator[str]:
    for cells in _rows(page, "Route"):
        methods, last = [], ""
        for shown in _CODE.findall(cells[0]):
            method, _, path = shown.rpartition(" ") if "/" in shown or shown.islower() else (shown, "", "")
            methods += filter(None, [method])
            if path:
                last = path if path.startswith("/") else f"{last.rpartition('/')[0]}/{path}"
                yield f"route {last}: {' '.join(methods)}"


if __name__ == "__main__":
    print("\n".join(documented_names(Path(sys.argv[1]))))
