"""Lists the questions that were asked, with their levels, and keeps them in the store."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from riverbank.check.gaps.grouping import group
from riverbank.check.gaps.levels import Judged, judge_question
from riverbank.check.gaps.question_files import Asking, read_questions, tidied
from riverbank.check.judges import judging
from riverbank.compiler.locations import source_id
from riverbank.defaults import Questions
from riverbank.errors import NotFoundError
from riverbank.model.statements import JudgeName
from riverbank.model.terms import literal, node
from riverbank.read import coverage
from riverbank.read.reader import Reader
from riverbank.results.pages import Health
from riverbank.results.reports import AskedQuestion, Coverage, QuestionCoverage
from riverbank.store.database import Database
from riverbank.store.rows import AskedQuestionRow
from riverbank.store.session import Session
from riverbank.store.term_ids import term_id
from riverbank.store.terms import TermWriter

_GAPS_FIRST = ("uncovered", "partial", "covered")
# The health page has to load quickly, and a server stores no level.
_JUDGED_FOR_HEALTH = 10


class _Group(NamedTuple):
    """The first wording is the one that is judged."""

    wordings: list[str]
    times: int
    is_in_profile: bool

    @property
    def question(self) -> str:
        return self.wordings[0]


def report_coverage(database: Database, questions: Questions | None, judge: str | None, *, unused: bool) -> Coverage:
    given = Counter() if questions is None else read_questions(questions)
    with database.read() as session:
        reader = Reader(session)
        concepts, in_sparql = coverage.concepts(reader, unused=unused), coverage.questions(reader)
    with judging(database, judge) as choice, database.look_up() as session:
        chosen = choice.judge_for(reader := Reader(session))
        groups, levels = _groups(reader, given), _stored_levels(session, chosen.name if judge else None)
        fresh = {
            one.question: judge_question(reader, chosen, one.question) for one in groups if one.question not in levels
        }
        asked = _listed(groups, levels | fresh)
        in_words, revision = _competency(reader, asked), session.questions.revision()
        has_changed = given or fresh or {(one.question, one.times) for one in groups} != set(session.questions.counts())
    if has_changed and database.groups is None and _may_store(database):
        with database.write() as session:
            session.questions.add_askings([(*asking, times) for asking, times in given.items()])
            _store(session, fresh if revision == session.questions.revision() else {})
    return Coverage(concepts, in_sparql + in_words, asked)


def with_questions(database: Database, health: Health) -> Health:
    """Of the questions whose level is out of date, only those that are asked most are judged."""
    with judging(database, None) as choice, database.look_up() as session:
        judge = choice.judge_for(reader := Reader(session))
        groups, levels = _groups(reader, {}), _stored_levels(session, None)
        waiting = [one.question for one in groups if one.question not in levels]
        levels |= {question: judge_question(reader, judge, question) for question in waiting[:_JUDGED_FOR_HEALTH]}
    return replace(health, asked=_listed(groups, levels), unjudged=len(waiting[_JUDGED_FOR_HEALTH:]))


def drop_questions(database: Database, questions: Iterable[str] | None) -> int:
    database.require_owner("drop questions")
    with database.write() as session:
        stored = dict(session.questions.askings())
        groups, dropped = _groups(Reader(session), {}), set(stored if questions is None else ())
        for question in questions or ():
            wordings = next((one.wordings for one in groups if tidied(question) in one.wordings), [])
            if stored.keys().isdisjoint(wordings):
                cause = "is the profile's, so take it out there" if wordings else "is not stored in those words"
                raise NotFoundError(f"The question “{question}” {cause}.")
            dropped.update(stored.keys() & wordings)
        session.questions.drop_askings(wordings=list(dropped))
        _store(session, {})
        session.forget.erase_unused_terms()
    return len(dropped)


def _groups(reader: Reader, given: Mapping[Asking, int]) -> list[_Group]:
    """The stored questions, the given ones and the profiles', those that are asked most first."""
    times = Counter(dict(reader.session.questions.askings()))
    times.update(dict(reader.session.questions.not_yet_counted([(*asking, count) for asking, count in given.items()])))
    own = {tidied(question.text) for question in coverage.plain_questions(reader)}
    wordings = sorted(own.union(times), key=lambda text: (text not in own, -times[text], len(text), text))
    groups = (
        _Group(alike, sum(times[text] for text in alike), alike[0] in own)
        for alike in group(wordings, by_meaning=reader.is_semantic)
    )
    return sorted(groups, key=lambda one: -one.times)


def _stored_levels(session: Session, judge: JudgeName | None) -> dict[str, Judged]:
    """The levels that still hold. A page can go stale overnight, so only those that were paid for outlast the day."""
    return {
        row.question: Judged(row.level, JudgeName(row.judge), row.path, row.line, row.owner)
        for row in session.questions.levels()
        if judge in (None, row.judge) and (row.is_from_today or row.judge == JudgeName.LLM)
    }


def _may_store(database: Database) -> bool:
    with database.save() as session:
        return session.questions.may_store()


def _store(session: Session, judged: Mapping[str, Judged]) -> None:
    """Groups the questions anew, as another process may have added or dropped some."""
    terms, groups = TermWriter(), _groups(Reader(session), {})
    rows = [
        AskedQuestionRow(terms.add(node("coverage", "question", one.question)), terms.text(one.question), one.times)
        for one in groups
    ]
    levels = [
        (term_id(literal(question)), level, str(judge), source_id(path) if path else None, line, owner)
        for question, (level, judge, path, line, owner) in judged.items()
    ]
    terms.flush(session)
    session.questions.keep_only(ids=[row.id for row in rows])
    session.questions.set_times(rows)
    session.questions.set_levels(levels)


def _competency(reader: Reader, asked: list[AskedQuestion]) -> list[QuestionCoverage]:
    levels = {wording: one.level for one in asked for wording in one.wordings}
    found = []
    for identifier, text, path, line in coverage.plain_questions(reader):
        level = levels[tidied(text)]
        found.append(QuestionCoverage(identifier, text, level != "uncovered", path, line, level))
    return found


def _listed(groups: list[_Group], levels: Mapping[str, Judged]) -> list[AskedQuestion]:
    """The groups that have a level, gaps first."""
    asked = (
        AskedQuestion(one.question, one.wordings, one.times, *levels[one.question], one.is_in_profile)
        for one in groups
        if one.question in levels
    )
    return sorted(asked, key=lambda one: (_GAPS_FIRST.index(one.level), -one.times, one.question))
