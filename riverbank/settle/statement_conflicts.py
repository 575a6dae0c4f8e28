"""Records the conflicts between statements, with an argument for each side."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from riverbank.judge.disagreements import Disagreement
from riverbank.model.conflicts import ConflictKind
from riverbank.model.statements import Opinion
from riverbank.model.strength import strength
from riverbank.model.terms import Term, node
from riverbank.settle.arguments import objections
from riverbank.settle.change import Change
from riverbank.settle.statement_ledger import StatementLedger
from riverbank.store.rows import ArgumentRow, ConflictRow
from riverbank.store.term_ids import hash_id
from riverbank.store.terms import TermWriter


def write_conflicts(ledger: StatementLedger, change: Change, found: Sequence[Disagreement], live: set[int]) -> None:
    conflicts = [(ConflictKind.STATEMENT, list(disagreement.spans)) for disagreement in found]
    arguments = [
        row
        for disagreement, nodes in zip(found, argument_nodes(found), strict=True)
        for row in _sides(ledger, change.terms, disagreement, nodes)
    ]
    for statement in live.intersection(ledger.rulings.objections):
        weight = _strengths(ledger, [statement])[statement]
        arguments += objections(change.terms, ledger.rulings.objections[statement], weight)
    conflicts += [(ConflictKind.OBJECTION, [statement]) for statement in live & ledger.rulings.objected_to]
    named = [(hash_id(kind, *map(str, sorted(group))), kind, group) for kind, group in conflicts]
    members = {ConflictRow(conflict, kind, member) for conflict, kind, group in named for member in group}
    ledger.session.insert("conflict", list(members))
    ledger.session.insert("argument", [row._replace(is_statement=True) for row in arguments])


def argument_nodes(found: Sequence[Disagreement]) -> list[dict[int, Term]]:
    """Each side's argument, for each disagreement. A statement in several has one for each of its disputed spans."""
    starts: dict[int, list[int]] = defaultdict(list)
    for disagreement in found:
        for statement, span in disagreement.spans.items():
            starts[statement].append(span.start)
    return [
        {
            statement: node("argument", statement, ConflictKind.STATEMENT, *{span.start} - {min(starts[statement])})
            for statement, span in disagreement.spans.items()
        }
        for disagreement in found
    ]


def _sides(
    ledger: StatementLedger, terms: TermWriter, disagreement: Disagreement, nodes: dict[int, Term]
) -> Iterator[ArgumentRow]:
    """The objection is an LLM's reason, or else the strongest rival's quote."""
    strengths = _strengths(ledger, disagreement.spans)
    rivals: dict[int, list[tuple[int, Opinion | None]]] = defaultdict(list)
    for (one, other), rivalry in disagreement.pairs.items():
        rivals[one].append((other, rivalry.opinion))
        rivals[other].append((one, rivalry.opinion))

    def term(text: str | None) -> int | None:
        return terms.text(text) if text else None

    for position in disagreement.positions:
        for statement in position.statements:
            strongest, opinion = min(rivals[statement], key=lambda each: (not each[1], -strengths[each[0]], each[0]))
            edits = (said.edit for _, said in rivals[statement] if said and said.edited == statement)
            yield ArgumentRow(
                id=terms.add(nodes[statement]),
                fact=statement,
                kind=ConflictKind.STATEMENT,
                objection=term(opinion and opinion.reason) or ledger.support[strongest][0].quote,
                rebuttal=term(opinion and opinion.reconciliation),
                strength=strengths[statement],
                actor=None,
                question=term(opinion and opinion.question),
                position=term(position.value),
                rebuttal_fails=term(opinion and opinion.why_it_fails),
                edit=term(next(edits, None)),
                model=term(opinion and opinion.model),
            )


def _strengths(ledger: StatementLedger, group: Iterable[int]) -> dict[int, float]:
    witnesses = {statement: ledger.witnesses(statement) for statement in group}
    newest = max((witness.dated for own in witnesses.values() for witness in own if witness.dated), default=None)
    return {
        statement: 1.0 if ledger.standing(statement).accepted else strength(own, newest)
        for statement, own in witnesses.items()
    }
