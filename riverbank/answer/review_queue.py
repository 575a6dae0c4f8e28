"""The facts that await a verdict, with those first on which a verdict would settle the most."""

from riverbank.answer.reader import Reader
from riverbank.answer.records import ReviewItem
from riverbank.model.status import Status

DOUBTFUL = (Status.DISPUTED, Status.PREDICTED, Status.SPECULATIVE)
UNREVIEWED = (*DOUBTFUL, Status.INFERRED, Status.EXTRACTED, Status.NORMATIVE)


def review_queue(
    reader: Reader, statuses: tuple[Status, ...], limit: int | None, skipped: int = 0
) -> tuple[list[ReviewItem], int]:
    """A verdict settles its own fact, the other sides of its conflicts, and what has been inferred from it.

    Also returns how many there are in all.
    """
    rows = reader.session.rows("awaiting_review", statuses=statuses)
    consequences = dict(reader.session.rows("count_consequences", ids=[row.id for row in rows]))

    def order(row: tuple[int, str, int, float]) -> tuple[object, ...]:
        fact, status, rivals, strength = row
        return -rivals - consequences[fact], (*UNREVIEWED, Status.VERIFIED).index(Status(status)), -strength, fact

    total, rows = len(rows), sorted(rows, key=order)[skipped:][:limit]
    facts = reader.facts([row.id for row in rows])
    items = []
    for fact, status, rivals, _ in rows:
        counts = ((rivals, "rival"), (consequences[fact], "conclusion"))
        why = ", ".join(f"{number} {noun}{'s' * (number > 1)}" for number, noun in counts if number)
        items.append(ReviewItem(**vars(facts[fact]), settles=1 + rivals + consequences[fact], why=why or status))
    return items, total
