"""Records the conflicts between statements, with an argument for each side."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from riverbank.judge.disagreements import Disagreement, as_one
from riverbank.model.conflicts import ConflictKind
from riverbank.model.statements import Opinion, Pair, Rivalry
from riverbank.model.strength import strength
from riverbank.model.terms import Term, node
from riverbank.settle.arguments import objections
from riverbank.settle.change import Change
from riverbank.settle.conflict_rows import conflict_rows
from riverbank.settle.statement_ledger import StatementLedger
from riverbank.store.queries.binding import int_array
from riverbank.store.rows import ArgumentRow, ConflictRow
from riverbank.store.terms import TermWriter


def write_conflicts(ledger: StatementLedger, change: Change, found: Sequence[Disagreement], live: set[int]) -> None:
    members = {row for disagreement in found for row in _members(ledger, disagreement)}
    arguments = [
        row
        for disagreement, nodes in zip(found, argument_nodes(found), strict=True)
        for part, own in _as_each_audience_sees_it(ledger, disagreement)
        for row in _sides(ledger, change.terms, part, {statement: nodes[statement] for statement in own})
    ]
    for statement in live.intersection(ledger.rulings.objections):
        weight = _strengths(ledger, [statement])[statement]
        arguments += objections(ledger.session, change.terms, ledger.rulings.objections[statement], weight)
    for statement in live & ledger.rulings.objected_to:
        members.update(conflict_rows(ConflictKind.OBJECTION, [statement], ledger.audiences.of, lambda *_: ()))
    ledger.session.insert("conflict", list(members))
    ledger.session.insert("argument", [row._replace(is_statement=True) for row in arguments])


def _members(ledger: StatementLedger, disagreement: Disagreement) -> list[ConflictRow]:
    rivals = _rivals(disagreement)
    return conflict_rows(
        ConflictKind.STATEMENT, disagreement.spans, ledger.audiences.of, lambda statement, _: rivals[statement]
    )


def _rivals(disagreement: Disagreement) -> dict[int, dict[int, Opinion | None]]:
    rivals: dict[int, dict[int, Opinion | None]] = defaultdict(dict)
    for (one, other), rivalry in disagreement.pairs.items():
        rivals[one][other] = rivals[other][one] = rivalry.opinion
    return rivals


def _as_each_audience_sees_it(
    ledger: StatementLedger, whole: Disagreement
) -> Iterator[tuple[Disagreement, Iterable[int]]]:
    """Each part comes with the statements that it gives arguments. One with no rival in its part answers just one."""
    audience = ledger.audiences.of
    for readers in set(map(audience, whole.spans)):
        own = {statement for statement in whole.spans if audience(statement) == readers}
        pairs: dict[Pair, Rivalry] = {
            pair: rivalry
            for pair, rivalry in whole.pairs.items()
            if all(audience(side).includes(readers) for side in pair)
        }
        part = whole if len(pairs) == len(whole.pairs) else as_one(pairs, ledger.words)
        yield part, own & part.spans.keys()
        for statement in own - part.spans.keys():
            pair = min(pair for pair in whole.pairs if statement in pair)
            yield as_one({pair: whole.pairs[pair]}, ledger.words), [statement]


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
    """An argument for each statement in `nodes`. Its objection is an LLM's reason, or the strongest rival's quote."""
    strengths, rivals = _strengths(ledger, disagreement.spans), _rivals(disagreement)

    def term(text: str | None) -> int | None:
        return terms.text(text) if text else None

    for position in disagreement.positions:
        for statement in (statement for statement in position.statements if statement in nodes):
            own = rivals[statement]
            strongest, opinion = min(own.items(), key=lambda each: (not each[1], -strengths[each[0]], each[0]))
            edits = (said.edit for said in own.values() if said and said.edited == statement)
            quoted = ledger.support[strongest][0]
            about = {strongest, quoted.source, min(position.statements), *filter(own.get, own)}
            yield ArgumentRow(
                id=terms.add(nodes[statement]),
                fact=statement,
                kind=ConflictKind.STATEMENT,
                objection=term(opinion and opinion.reason) or quoted.quote,
                rebuttal=term(opinion and opinion.reconciliation),
                strength=strengths[statement],
                actor=None,
                question=term(opinion and opinion.question),
                position=term(position.value),
                rebuttal_fails=term(opinion and opinion.why_it_fails),
                edit=term(next(edits, None)),
                model=term(opinion and opinion.model),
                about=int_array(sorted(about)),
            )


def _strengths(ledger: StatementLedger, group: Iterable[int]) -> dict[int, float]:
    witnesses = {statement: ledger.witnesses(statement) for statement in group}
    newest = max((witness.dated for own in witnesses.values() for witness in own if witness.dated), default=None)
    return {
        statement: 1.0 if ledger.standing(statement).accepted else strength(own, newest)
        for statement, own in witnesses.items()
    }
