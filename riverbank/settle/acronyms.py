"""Has the words judge read each statement with the store's acronyms in place of their long forms, so that the two meet.

Long forms are the rarer, so few statements are analysed a second time.
"""

from functools import lru_cache

from riverbank.judge.words.analysis import Analysis, analyse
from riverbank.model.statements import Rivalry, Scope, ScopedText
from riverbank.store.acronyms import read_open_glossary
from riverbank.store.queries.binding import int_array
from riverbank.store.session import Session
from riverbank.store.statement_words import read_words
from riverbank.text.acronyms import Glossary
from riverbank.text.stems import plain_words, stems, word_id


def shortened(words: ScopedText, glossary: Glossary) -> ScopedText:
    if not glossary.long_forms:
        return words
    return ScopedText(glossary.shortened(words.text).text, _shortened_scope(words.scope, glossary), words.form)


@lru_cache(maxsize=256)
def _shortened_scope(scope: Scope, glossary: Glossary) -> Scope:
    headings, lead_ins = (tuple(map(glossary.label, labels)) for labels in (scope.headings, scope.lead_ins))
    return scope._replace(
        title=glossary.label(scope.title), headings=headings, lead_ins=lead_ins, columns=glossary.label(scope.columns)
    )


def reading_of(words: ScopedText, glossary: Glossary) -> Analysis:
    return analyse(shortened(words, glossary))


def as_written(rivalry: Rivalry, left: ScopedText, right: ScopedText, glossary: Glossary) -> Rivalry:
    """Moves its spans from the shortened texts to the statements' own."""
    ours, theirs = glossary.shortened(left.text), glossary.shortened(right.text)
    return rivalry._replace(one=ours.original(rivalry.one), other=theirs.original(rivalry.other))


def read_differently(session: Session, before: Glossary) -> set[int]:
    """The indexed statements that have a long form which has come into the glossary since `before`, or left it."""
    after = read_open_glossary(session)
    changed = {long for _, long in before.long_forms.items() ^ after.long_forms.items()}
    groups = [int_array(map(word_id, stems(" ".join(plain_words(long))))) for long in changed]
    found = read_words(session, session.statements.indexed_with_words(groups=groups)) if groups else {}
    return {statement for statement, words in found.items() if shortened(words, after) != shortened(words, before)}
