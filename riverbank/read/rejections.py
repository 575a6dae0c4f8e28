"""Lists what extractors proposed or noticed that did not become a fact, with the reason."""

from riverbank.read.lookup import find_things
from riverbank.read.reader import Lexicals, Reader
from riverbank.results.reports import Rejection

_LONGEST_QUOTE = 2000


def rejections(reader: Reader, thing: str | None) -> list[Rejection]:
    things = find_things(reader, thing)
    rows = reader.session.upkeep.rejection_details(
        everything=thing is None, entities=things.entities, predicates=things.predicates, longest=_LONGEST_QUOTE
    )
    terms, _ = reader.labelled(part for row in rows for part in (row.predicate, row.extractor, row.model))
    text: Lexicals = {identifier: term.lexical for identifier, term in terms.items()}
    return [
        Rejection(
            path=row.path,
            line=row.line,
            quote=row.quote,
            extractor=text[row.extractor],
            model=text.get(row.model),
            subject=row.written,
            predicate=text.get(row.predicate),
            claim=row.claim
            or " — ".join(
                filter(None, (row.written, reader.pool.title(text[row.predicate]) if row.predicate else None))
            ),
            reason=row.reason,
        )
        for row in rows
    ]
