"""Brings the rivalries of the model judges into line with their saved output, and settles what that changes."""

from collections.abc import Collection, Iterator

from riverbank.compiler.judging.embeddings import EMBEDDING
from riverbank.judge.llm.challenge import FINDING_SCORE
from riverbank.judge.local import judge as local_judge
from riverbank.judge.words.copies import differing_words
from riverbank.model.statements import Difference, JudgeName, Rivalry
from riverbank.model.terms import digest
from riverbank.settle.change import Change
from riverbank.settle.passes import settle
from riverbank.store.session import Session
from riverbank.store.statement_words import read_words
from riverbank.store.statements import RivalryRow, rivalry_from_json


def local_settings() -> str:
    return digest(EMBEDDING, local_judge.settings())


def renew_rivalries(session: Session, actor: str = "compile", only: Collection[int] | None = None) -> None:
    """`only` has one of the statements of each pair that may have changed, for the local judge.

    The output of a judge that the store no longer has stays saved, so going back to it costs nothing.
    """
    judge, wanted = session.judging.judge(), set[RivalryRow]()
    if judge == JudgeName.LLM:
        wanted.update(_of_llm(session))
    elif judge == JudgeName.LOCAL:
        wanted.update(_of_local(session, only))
    stored = set(session.judging.rivalries_of_models(everything=only is None, ids=only or ()))
    if wanted != stored:
        session.judging.drop_rivalries_of_models([row[:2] for row in stored - wanted])
        session.insert("rivalry", list(wanted - stored))
        change = Change(actor=actor)
        change.statements.update(*(row[:2] for row in wanted ^ stored))
        settle(session, change)


def _of_local(session: Session, only: Collection[int] | None) -> Iterator[RivalryRow]:
    rows = session.semantic.judged_rivalries(settings=local_settings(), everything=only is None, ids=only or ())
    for one, other, written in rows:
        yield RivalryRow.of((one, other), rivalry_from_json(written), JudgeName.LOCAL)


def _of_llm(session: Session) -> Iterator[RivalryRow]:
    """A finding that has not been challenged yet is suspected."""
    rows = session.judging.verdicts_of_models()
    words = read_words(session, {statement for *pair, written in rows if not written for statement in pair})
    for one, other, written in rows:
        if written:
            rivalry = rivalry_from_json(written)
        else:
            spans = differing_words(words[one].text, words[other].text)
            rivalry = Rivalry(Difference.WORDING, *spans, is_sure=False, score=FINDING_SCORE, needs_distance=False)
        yield RivalryRow.of((one, other), rivalry, JudgeName.LLM)
