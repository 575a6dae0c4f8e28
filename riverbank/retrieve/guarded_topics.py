"""Finds guarded text on a claim's topic, so that a wrong guess is refused just as the right one is."""

from riverbank.judge.judges import WordsJudge
from riverbank.read.reader import Reader
from riverbank.retrieve.boundaries import find_breaches
from riverbank.retrieve.boundary_survey import Breach
from riverbank.retrieve.question import read_question
from riverbank.retrieve.retrieval import Retrieved, retrieve
from riverbank.retrieve.statements.aside import rank_aside
from riverbank.retrieve.wordings import other_wordings
from riverbank.text.stems import stems


def refusing_near(reader: Reader, claim: str, *, about_its_subject: bool) -> list[Breach]:
    if not reader.pool.refuses:
        return []
    wordings = (claim, *other_wordings(reader, claim))
    searches = (retrieve(reader, WordsJudge(), read_question(reader, wording)) for wording in wordings)
    refusals = (refusing_on_the_topic(reader, found, about_its_subject=about_its_subject) for found in searches)
    return next(filter(None, refusals), [])


def refusing_on_the_topic(reader: Reader, found: Retrieved, *, about_its_subject: bool = False) -> list[Breach]:
    """A topic is the words besides the names and the figures, any of which may be a guess, or else the names."""
    question, near = found.question, {}
    names = [question.stems(name.place) for name in question.capitalised]
    words = {stem for stem in question.weights if stem.isalpha()}
    topic = words.difference(*names) or words
    for piece in (*found.ranking.pieces, *rank_aside(reader, question, found.ranking).pieces):
        said = set(stems(f"{piece.hit.row.title} {piece.scope.text} {piece.text}"))
        is_about_it = not (about_its_subject and names) or not names[0].isdisjoint(said)
        if is_about_it and len(topic & said) >= max(1, min(2, len(topic) / 2)):
            near[piece.hit.row.id] = piece.hit.row
    breaches = find_breaches(reader, [*found.answering.facts, *found.leads], near.values())
    return [breach for breach in breaches if breach.boundary.refuse]
