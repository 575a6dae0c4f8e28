"""Detects edited statements by pairing each removed statement with a similar added one."""

from collections import defaultdict
from collections.abc import Sequence

from riverbank.read.reader import Reader, fact_id
from riverbank.results.knowledge import Fact
from riverbank.results.reports import StatementEdit
from riverbank.text.edits import Wording, pair_edits, word_matcher
from riverbank.text.words.grammar import FUNCTION_WORDS


def find_edits(reader: Reader, removed: Sequence[Fact], added: Sequence[Fact]) -> list[StatementEdit]:
    if not (removed and added):
        return []
    sources: dict[int, set[int]] = defaultdict(set)
    for statement, source in reader.session.upkeep.sources_of_statements(ids=list(map(fact_id, (*removed, *added)))):
        sources[statement].add(source)
    before, after = ([Wording(own.text, own.scope, sources[fact_id(own)]) for own in side] for side in (removed, added))
    pairs = sorted(pair_edits(before, after).items())
    return [StatementEdit(removed[old], added[new], _change(removed[old], added[new])) for old, new in pairs]


def closed_fixes(reader: Reader, since: int, until: int) -> tuple[list[StatementEdit], list[Fact]]:
    """The rejected statements that some compiles found edited, once for each page, and those found removed."""
    rows = reader.session.fixes.closed_between(since=since, until=until)
    claims = reader.facts({statement for row in rows for statement in (row.statement, row.successor) if statement})
    pairs = [(claims[row.statement], claims[row.successor], row) for row in rows if row.successor]
    edits = [
        StatementEdit(old, new, _change(old, new), closes_fix=True, path=row.path, line=row.line)
        for old, new, row in pairs
    ]
    removed = dict.fromkeys(row.statement for row in rows if not row.successor)
    return sorted(edits, key=lambda edit: (edit.path or "", edit.line or 0)), [claims[key] for key in removed]


def _change(old: Fact, new: Fact) -> str:
    """Describes each span that differs. A number is shown with the word after it, which is usually its unit."""
    before, after = old.text.rstrip(".").split(), new.text.rstrip(".").split()
    parts = []
    for tag, a, b, c, d in word_matcher(old.text, new.text).get_opcodes():
        if tag != "equal":
            unit = next(iter(after[d:]), "").rstrip(",;:") if d > c and after[d - 1][-1].isdigit() else ""
            unit = f" {unit}" if unit.isalpha() and unit not in FUNCTION_WORDS else ""
            parts.append(f"{' '.join(before[a:b]) or '∅'} → {' '.join(after[c:d]) or '∅'}{unit}")
    return "; ".join(parts) or (f"moved from {old.scope or 'the top'}" if old.scope != new.scope else "the same words")
