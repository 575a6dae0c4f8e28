"""Explains open and suspected conflicts between statements: the words that differ, and the commands to resolve them."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import combinations

from riverbank.model.conflicts import ConflictKind
from riverbank.model.statements import Difference
from riverbank.model.status import Status
from riverbank.read.reader import Reader
from riverbank.results.knowledge import Argument, Conflict, Evidence, Fact
from riverbank.store.statements import DisputeRow

_REASONS = {
    Difference.QUANTITY: "give different values for the same thing",
    Difference.NAME: "give different names in the same role",
    Difference.NEGATION: "say and deny the same thing",
    Difference.PERMISSION: "disagree on what is required, allowed or forbidden",
    Difference.CHANGE: "disagree, as one tells of a change to what the other says",
    Difference.WORDING: "can't both be so",
}
_MOST_SHOWN = 4


class StatementConflicts:
    """Builds the conflicts among some statements. `claims` and `arguments` are both keyed by statement id."""

    def __init__(self, reader: Reader, claims: Mapping[int, Fact], arguments: Mapping[int, list[Argument]]) -> None:
        self._claims, self._arguments = claims, arguments
        ids = [one for one, claim in claims.items() if claim.kind == "statement"]
        self._disputes: dict[int, list[DisputeRow]] = defaultdict(list)
        for row in sorted(reader.session.statements.disputes_of(ids=ids)) if ids else ():
            for one in (row.one, row.other) * (row.is_sure and row.is_reported):
                self._disputes[one].append(row)
        contested = reader.session.read.facts_contested_by(ids=ids) if ids else []
        facts = reader.facts(sorted({fact for _, fact in contested}))
        self._contested: dict[int, list[Fact]] = defaultdict(list)
        for statement, fact in sorted(contested):
            self._contested[statement].append(facts[fact])

    def open(self, members: Sequence[int]) -> Conflict:
        """`members` must be sorted with the strongest first."""
        rows = [self._disputes[one][0] for one in members]
        commands = [f"riverbank review accept {self._claims[one].id}" for one in members]
        pairs = {(row.one, row.other) for one in members for row in self._disputes[one]}
        rivals = [
            (members.index(one), members.index(other))
            for one, other in combinations(members[:_MOST_SHOWN], 2)
            if (min(one, other), max(one, other)) in pairs
        ]
        commands += [
            f"riverbank review dismiss {' '.join(self._claims[members[at]].id for at in pair)}" for pair in rivals
        ]
        kept = next((one for one in members if self._claims[one].status is Status.VERIFIED), None)
        kept = kept or max(members, key=lambda one: len(self._claims[one].evidence))
        wrong = {piece.fragment: piece for one in members if one != kept for piece in self._claims[one].evidence}
        return replace(
            self._conflict(ConflictKind.STATEMENT, members, rows, commands, list(wrong.values())), pairs=rivals
        )

    def suspected(self, row: DisputeRow) -> Conflict:
        members = sorted((row.one, row.other), key=lambda one: _place(self._claims[one]))
        both = " ".join(self._claims[one].id for one in members)
        commands = [f"riverbank review {verdict} {both}" for verdict in ("confirm", "dismiss")]
        return self._conflict(ConflictKind.SUSPECTED, members, [row, row], commands, [])

    def _conflict(
        self,
        kind: ConflictKind,
        members: Sequence[int],
        rows: Sequence[DisputeRow],
        commands: list[str],
        to_correct: list[Evidence],
    ) -> Conflict:
        """`rows` has one dispute for each member, in the same order."""
        claims, is_open = [self._claims[one] for one in members], kind is ConflictKind.STATEMENT
        spans = [
            (row.one_start, row.one_end) if row.one == one else (row.other_start, row.other_end)
            for one, row in zip(members, rows, strict=True)
        ]
        differs = [claim.text[start:end] for claim, (start, end) in zip(claims, spans, strict=True)]
        shown = list(dict.fromkeys(words if len(words) <= 60 else words[:59] + "…" for words in differs))
        against = " against ".join(f"“{words}”" for words in shown[:_MOST_SHOWN]) + " and more" * bool(
            shown[_MOST_SHOWN:]
        )
        how = _REASONS[Difference(rows[0].kind)] if is_open else "may disagree"
        facts = {fact.iri: fact for one in members for fact in self._contested[one]}
        return Conflict(
            kind=kind.value,
            subject=claims[0].subject,
            predicate=claims[0].predicate,
            reason=f"{'Two' if len(claims) == 2 else len(claims)} statements {how}: {against}.",
            claims=claims,
            proof=[],
            arguments=[
                each for one in members for each in self._arguments.get(one, ()) if kind == each.kind or each.by
            ],
            to_correct=sorted(to_correct, key=lambda piece: (piece.path, piece.start)),
            resolution=" or ".join(commands),
            differs=differs,
            spans=spans,
            disputed_facts=list(facts.values()) if is_open else [],
            score=None if is_open else rows[0].score,
        )


def _place(claim: Fact) -> tuple[str, int]:
    return claim.evidence[0].path, claim.evidence[0].start


def suspected_conflicts(reader: Reader, among: Collection[int] | None = None) -> list[Conflict]:
    """Lists suspected conflicts, the likeliest first. `among` keeps only those involving one of those statements."""
    rows = [
        row for row in reader.session.read.suspected_pairs() if among is None or row.one in among or row.other in among
    ]
    return explain_suspected(reader, rows)


def explain_suspected(reader: Reader, rows: Sequence[DisputeRow]) -> list[Conflict]:
    explainer = StatementConflicts(reader, reader.facts({one for row in rows for one in (row.one, row.other)}), {})
    return [explainer.suspected(row) for row in rows]
