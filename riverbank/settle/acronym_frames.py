"""Frames each statement with the store's acronyms in place of their long forms, so that either wording meets the other.

Long forms are the rarer, so few statements are analysed a second time.
"""

from riverbank.judge.words.analysis import analyse
from riverbank.judge.words.frames import frames_of
from riverbank.model.statements import ScopedText
from riverbank.settle.change import Change, Recorded
from riverbank.store.acronyms import read_glossary
from riverbank.store.queries.binding import int_array
from riverbank.store.session import Session
from riverbank.store.statement_words import read_words
from riverbank.text.acronyms import Glossary
from riverbank.text.stems import plain_words, stems, word_id


def shortened(words: ScopedText, glossary: Glossary) -> ScopedText:
    if not glossary.long_forms:
        return words
    scope = words.scope
    headings, lead_ins = (tuple(map(glossary.label, labels)) for labels in (scope.headings, scope.lead_ins))
    scope = scope._replace(
        title=glossary.label(scope.title), headings=headings, lead_ins=lead_ins, columns=glossary.label(scope.columns)
    )
    return words._replace(text=glossary.shortened(words.text).text, scope=scope)


def frames_with(recorded: Recorded, glossary: Glossary) -> list[int]:
    words = shortened(recorded.words, glossary)
    return recorded.frames if words == recorded.words else list(frames_of(analyse(words)))


def reframe(session: Session, change: Change, before: Glossary) -> None:
    """Frames again the indexed statements that have a long form which has come into the glossary, or left it."""
    after = read_glossary(session)
    changed = {long for _, long in before.long_forms.items() ^ after.long_forms.items()}
    groups = [int_array(map(word_id, stems(" ".join(plain_words(long))))) for long in changed]
    found = read_words(session, session.statements.indexed_with_words(groups=groups)) if groups else {}
    now = {key: new for key, words in found.items() if (new := shortened(words, after)) != shortened(words, before)}
    if now:
        change.statements.update(now, session.statements.drop_frames(ids=now))
        rows = [(key, statement) for statement, words in now.items() for key in frames_of(analyse(words))]
        session.copy("frame", ("key", "statement"), rows)
