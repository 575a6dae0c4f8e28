"""Explains open and suspected conflicts between statements: their positions, and the commands that end them."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, islice

from riverbank.judge.disagreements import as_one, in_turn
from riverbank.judge.findings import REVIEWER
from riverbank.model.conflicts import ConflictKind
from riverbank.model.document import Span
from riverbank.model.statements import Difference, JudgeName, Opinion
from riverbank.model.status import Status
from riverbank.model.terms import node
from riverbank.read.newer.weighing import with_newer
from riverbank.read.reader import Reader, fact_id
from riverbank.results.knowledge import Argument, Conflict, Edit, Evidence, Fact, Position
from riverbank.store.session import Session
from riverbank.store.statement_words import read_words
from riverbank.store.statements import DisputeRow

_REASONS = {
    Difference.QUANTITY: "give different values for the same thing",
    Difference.NAME: "give different names in the same role",
    Difference.NEGATION: "say and deny the same thing",
    Difference.PERMISSION: "disagree on what is required, allowed or forbidden",
    Difference.CHANGE: "disagree, as one tells of a change to what the other says",
    Difference.WORDING: "can't both be so",
}
_MOST_SHOWN, _MOST_OFFERED, _MOST_OF_A_STATEMENT = 4, 10, 3
# Where a conflict's pairs have different judges, it names the last of these.
_JUDGES = (REVIEWER, *JudgeName)


class StatementConflicts:
    """Builds the conflicts among some statements. `claims` and `arguments` are both keyed by statement id."""

    def __init__(self, reader: Reader, claims: Mapping[int, Fact], arguments: Mapping[int, list[Argument]]) -> None:
        self._claims, self._arguments = claims, arguments
        ids = [key for key, claim in claims.items() if claim.kind == "statement"]
        self._words = read_words(reader.session, ids)
        self._disputes: dict[int, list[DisputeRow]] = defaultdict(list)
        for row in sorted(reader.session.statements.disputes_of(ids=ids), key=lambda row: row[:2]) if ids else ():
            if row.is_sure and row.is_reported:
                self._disputes[row.one].append(row)
                self._disputes[row.other].append(row)
        contested = reader.session.read.facts_contested_by(ids=ids) if ids else []
        facts = reader.facts(sorted({fact for _, fact in contested}))
        self._contested: dict[int, list[Fact]] = defaultdict(list)
        for statement, fact in sorted(contested):
            self._contested[statement].append(facts[fact])

    def open(self, members: Sequence[int]) -> Conflict:
        """`members` must be sorted with the strongest first."""
        inside = set(members)
        rows = {row[:2]: row for member in members for row in self._disputes[member] if inside.issuperset(row[:2])}
        conflict = self._conflict(ConflictKind.STATEMENT, members, [rows[pair] for pair in sorted(rows)])
        ids = [fact_id(claim) for claim in conflict.claims]
        commands = [
            f"riverbank review accept {position.claims[0].id}" for position in conflict.positions[:_MOST_OFFERED]
        ]
        # One id stands for its whole conflict, unless it is in another too.
        alone = (member for member in ids if all(inside.issuperset(row[:2]) for row in self._disputes[member]))
        named = [*islice(alone, 1)] if len(ids) > _MOST_SHOWN else ids
        commands.append(f"riverbank review dismiss {' '.join(self._claims[member].id for member in named or ids)}")
        shown = combinations(enumerate(ids[:_MOST_SHOWN]), 2)
        facts = {fact.iri: fact for member in ids for fact in self._contested[member]}
        return replace(
            conflict,
            resolution=" or ".join(commands),
            disputed_facts=list(facts.values()),
            pairs=[(left[0], right[0]) for left, right in shown if tuple(sorted((left[1], right[1]))) in rows],
        )

    def suspected(self, row: DisputeRow) -> Conflict:
        members = sorted((row.one, row.other), key=lambda member: _place(self._claims[member]))
        both = " ".join(self._claims[member].id for member in members)
        commands = " or ".join(f"riverbank review {verdict} {both}" for verdict in ("confirm", "dismiss"))
        return replace(self._conflict(ConflictKind.SUSPECTED, members, [row]), resolution=commands, score=row.score)

    def _conflict(self, kind: ConflictKind, members: Sequence[int], rows: Sequence[DisputeRow]) -> Conflict:
        found = as_one({(row.one, row.other): row.rivalry for row in rows}, self._words)
        rank = {member: at for at, member in enumerate(members)}
        for position in found.positions:
            position.statements.sort(key=rank.__getitem__)
        positions = sorted(found.positions, key=lambda position: rank[position.statements[0]])
        ids = in_turn(positions)
        claims, spans = [self._claims[member] for member in ids], [found.spans[member] for member in ids]
        conflict = Conflict(
            kind=kind.value,
            subject=claims[0].subject,
            predicate=claims[0].predicate,
            reason="",
            claims=claims,
            proof=[],
            arguments=[
                argument for member in ids for argument in self._arguments_of(member, found.spans[member], kind)
            ],
            to_correct=[],
            resolution="",
            differs=[claim.text[start:end] for claim, (start, end) in zip(claims, spans, strict=True)],
            spans=[(start, end) for start, end in spans],
            judge=max((row.judge or JudgeName.WORDS for row in rows), key=_JUDGES.index),
            positions=[Position(value, [self._claims[member] for member in own]) for value, own in positions],
        )
        how = _REASONS[Difference(rows[0].kind)] if kind is ConflictKind.STATEMENT else "may disagree"
        conflict = replace(conflict, reason=_reason_in_words(conflict, how))
        return self._with_opinion(conflict, found.opinions[0], rows[0]) if found.opinions else conflict

    def _arguments_of(self, statement: int, span: Span, kind: ConflictKind) -> list[Argument]:
        """A statement in several conflicts has an argument in each."""
        every = self._arguments.get(statement, [])
        by_iri = {argument.iri: argument for argument in every if argument.kind == kind}
        own = (by_iri.get(node("argument", statement, kind, *place).lexical) for place in ([span.start], []))
        wanted = next(filter(None, own), None)
        return [argument for argument in every if argument.by or argument is wanted]

    def _with_opinion(self, conflict: Conflict, opinion: Opinion, row: DisputeRow) -> Conflict:
        edit = None
        if opinion.edited and (claim := self._claims[opinion.edited]).status is not Status.VERIFIED:
            edit = Edit(claim.id, claim.evidence[0].path, claim.evidence[0].line, claim.text, opinion.edit)
        reason = opinion.reason or conflict.reason
        if row.overrules:
            reason = f"The words disagree, and {opinion.model} did not uphold that. {reason}"
        return replace(
            conflict,
            reason=reason,
            question=opinion.question or None,
            reconciliation=opinion.reconciliation or None,
            why_it_fails=opinion.why_it_fails or None,
            edit=edit,
            model=opinion.model,
        )


def in_the_sources_words(conflict: Conflict) -> Conflict:
    """The conflict without a model's words, which can repeat any section that it was shown, or orders in one."""
    if conflict.model is None:
        return conflict
    quoted = dict(zip((claim.iri for claim in conflict.claims), conflict.differs, strict=True))
    return replace(
        conflict,
        reason=_reason_in_words(conflict, _REASONS[Difference.WORDING]),
        arguments=[argument for argument in conflict.arguments if argument.model is None],
        positions=[Position(quoted[position.claims[0].iri], position.claims) for position in conflict.positions],
        question=None,
        reconciliation=None,
        why_it_fails=None,
        edit=None,
    )


def _reason_in_words(conflict: Conflict, how: str) -> str:
    shown = list(dict.fromkeys(words if len(words) <= 60 else words[:59] + "…" for words in conflict.differs))
    against = " against ".join(f"“{words}”" for words in shown[:_MOST_SHOWN])
    more = " and more" if shown[_MOST_SHOWN:] else ""
    return f"{'Two' if len(conflict.claims) == 2 else len(conflict.claims)} statements {how}: {against}{more}."


def statements_to_correct(conflict: Conflict, favoured: Sequence[Position]) -> list[Evidence]:
    """Every place of the other positions, keeping the `favoured` one that needs no edit and has most places."""

    def worth_keeping(position: Position) -> tuple[bool, int]:
        is_edited = conflict.edit is not None and any(claim.id == conflict.edit.claim for claim in position.claims)
        return not is_edited, sum(len(claim.evidence) for claim in position.claims)

    kept = max(favoured, key=worth_keeping)
    claims = (claim for position in conflict.positions if position is not kept for claim in position.claims)
    wrong = {piece.fragment: piece for claim in claims for piece in claim.evidence}
    return sorted(wrong.values(), key=lambda piece: (piece.path, piece.start))


def _place(claim: Fact) -> tuple[str, int]:
    return claim.evidence[0].path, claim.evidence[0].start


def suspected_pairs(session: Session) -> list[DisputeRow]:
    """The likeliest first, with only a few for any one statement."""
    return session.read.suspected_pairs(most=_MOST_OF_A_STATEMENT)


def suspected_conflicts(reader: Reader, among: Collection[int] | None = None) -> list[Conflict]:
    """Lists suspected conflicts, the likeliest first. With `among`, all those of these statements."""
    if among is None:
        return explain_suspected(reader, suspected_pairs(reader.session))
    rows = (row for row in reader.session.statements.disputes_of(ids=among) if row.is_reported and not row.is_sure)
    return explain_suspected(reader, sorted(rows, key=lambda row: (-row.score, row.one, row.other)))


def explain_suspected(reader: Reader, rows: Sequence[DisputeRow]) -> list[Conflict]:
    explainer = StatementConflicts(reader, reader.facts({one for row in rows for one in (row.one, row.other)}), {})
    return with_newer(reader.session, [explainer.suspected(row) for row in rows])
