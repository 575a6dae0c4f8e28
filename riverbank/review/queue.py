"""Builds the review queue, ranking each fact by how many facts a verdict on it would settle."""

from collections import defaultdict
from pathlib import Path

from riverbank.model.status import DOUBTFUL, Status
from riverbank.read.conflicts import open_conflicts
from riverbank.read.pages.paging import CARDS_A_PAGE, rows_before
from riverbank.read.pages.source_pages import settings_of
from riverbank.read.reader import Reader, fact_id, instant
from riverbank.results.knowledge import Conflict
from riverbank.results.pages import (
    Paged,
    ReviewCard,
)
from riverbank.results.reports import EarlierVerdict, ExportReport, ReviewItem
from riverbank.review.label_studio import write_tasks
from riverbank.review.verdicts import rivals_of
from riverbank.store.queries.upkeep import AwaitingReview

_MOST_SETTINGS = 3
_UNREVIEWED = (*DOUBTFUL, Status.INFERRED, Status.EXTRACTED, Status.NORMATIVE)


def review_page(reader: Reader, page: int, *, everything: bool) -> Paged[ReviewCard]:
    items, total = review_queue(reader, CARDS_A_PAGE, rows_before(page, CARDS_A_PAGE), everything=everything)
    return Paged.of(review_cards(reader, items), page, total, CARDS_A_PAGE)


def export_queue(reader: Reader, target: Path, limit: int | None, *, everything: bool) -> ExportReport:
    return write_tasks(review_cards(reader, review_queue(reader, limit, everything=everything)[0]), target)


def review_queue(
    reader: Reader, limit: int | None, skipped: int = 0, *, everything: bool
) -> tuple[list[ReviewItem], int]:
    """A verdict settles its own fact, the other sides of its conflicts, and what has been inferred from it.

    Statements that were edited since a verdict come first. Also returns the total length of the queue.
    """
    rows = reader.session.upkeep.awaiting_review(statuses=_UNREVIEWED if everything else DOUBTFUL)
    earlier: dict[int, list[EarlierVerdict]] = defaultdict(list)
    for lapsed in reader.session.rewordings.lapsed_verdicts():
        given = EarlierVerdict(lapsed.kind, lapsed.reviewer, instant(lapsed.given_at), lapsed.note, lapsed.text)
        earlier[lapsed.statement].append(given)
    edited = reader.session.statements.statements_by_id(ids=earlier.keys() - {row.id for row in rows})
    rows += [AwaitingReview(row.id, row.status, 0, row.confidence) for row in edited]
    consequences = dict(reader.session.inference.count_consequences(ids=[row.id for row in rows]))

    def order(row: tuple[int, str, int, float]) -> tuple[object, ...]:
        fact, status, rivals, strength = row
        standing = (*_UNREVIEWED, Status.VERIFIED).index(Status(status))
        return fact not in earlier, -rivals - consequences[fact], standing, -strength, fact

    total, rows = len(rows), sorted(rows, key=order)[skipped:][:limit]
    facts = reader.facts([row.id for row in rows])
    items = []
    for fact, status, rivals, _ in rows:
        counts = ((rivals, "rival"), (consequences[fact], "conclusion"))
        why = ", ".join(f"{number} {noun}{'s' * (number > 1)}" for number, noun in counts if number)
        why, settles = why or ("edited since a verdict" if fact in earlier else status), 1 + rivals + consequences[fact]
        items.append(ReviewItem(**vars(facts[fact]), settles=settles, why=why, earlier_verdicts=earlier.get(fact, [])))
    return items, total


def review_cards(reader: Reader, items: list[ReviewItem]) -> list[ReviewCard]:
    contested = open_conflicts(reader, list(map(fact_id, items)))
    support = {item.iri: reader.support(item)[:_MOST_SETTINGS] for item in items}
    settings = settings_of(reader, (piece for pieces in support.values() for piece in pieces))
    by_fact: dict[str, list[Conflict]] = {}
    for conflict in contested:
        for claim in conflict.claims:
            by_fact.setdefault(claim.iri, []).append(conflict)
    disputed = [fact_id(item) for item in items if item.status is Status.DISPUTED or item.iri in by_fact]
    rival_ids = rivals_of(reader.session, disputed)
    cards = []
    for item in items:
        own = by_fact.get(item.iri, [])
        rivals = reader.facts(rival_ids[fact_id(item)]) if fact_id(item) in rival_ids else {}
        raised = (one for conflict in own for one in conflict.arguments if one.by and one.claim == item.id)
        objections = list(dict.fromkeys(f"{one.by}: {one.objection}" for one in raised if one.rebuttal is None))
        cards.append(
            ReviewCard(item, [settings[piece] for piece in support[item.iri]], list(rivals.values()), objections)
        )
    return cards
