"""Joins a question to the earlier turns of its conversation, so that a follow-up finds its subject."""

import re
from collections.abc import Sequence
from dataclasses import replace

from riverbank.read.reader import Reader
from riverbank.retrieve.history import Turn
from riverbank.retrieve.question import Question, read_question
from riverbank.text.stems import ACRONYMS, STOP_WORDS, Word, stem, stems, words
from riverbank.text.synonyms import WEAK
from riverbank.text.words.questions import (
    ASKING,
    EMPTY_IT,
    FOLLOW_UP,
    OF_AMOUNT,
    POINTING_BACK,
    POINTING_THAT,
    RELATIONAL,
)

# So many words of the assistant's last answer are searched for. It often names what the question only describes.
_OF_AN_ANSWER = 30
# A pronoun that comes after so many telling words may stand for one of them.
_OWN_SUBJECT = 3
_FRAMING = STOP_WORDS | ASKING | OF_AMOUNT
_RELATIONAL = frozenset(map(stem, RELATIONAL))


def is_dependent(text: str) -> bool:
    """Whether its wording shows that it can't be understood alone."""
    if re.search(FOLLOW_UP, text.lower()) or re.search(POINTING_THAT, text.lower()):
        return True
    telling = 0
    for word in words(re.sub(EMPTY_IT, "", text, flags=re.IGNORECASE)):
        if word.plain in POINTING_BACK and word.text not in ACRONYMS and telling < _OWN_SUBJECT:
            return True
        telling += _is_telling(word)
    return not telling


def _is_telling(word: Word) -> bool:
    return word.plain not in _FRAMING and word.stem not in WEAK


def telling_words(text: str) -> list[Word]:
    return list(filter(_is_telling, words(text)))


def leaves_out_its_subject(text: str) -> bool:
    """As "Who approves requests?" and "How much is the bonus?" may, though neither has a pronoun."""
    own = [word for word in telling_words(text) if word.stem not in _RELATIONAL]
    return not own or (len(own) == 1 and text[: own[0].start].lower().endswith("the "))


def earlier_questions(history: Sequence[Turn]) -> list[str]:
    """The user's last turn, and those before it back to one that stands alone."""
    asked: list[str] = []
    for turn in (turn for turn in reversed(history) if turn.is_user):
        asked.append(turn.text)
        if not is_dependent(turn.text):
            break
    return asked


def read_follow_up(reader: Reader, text: str, history: Sequence[Turn]) -> Question:
    """If it can't be understood alone, it has the earlier turns' words too."""
    question = replace(read_question(reader, text), history=history)
    return in_conversation(reader, question) if history and is_dependent(text) else question


def in_conversation(reader: Reader, question: Question) -> Question:
    """The question with the words of the earlier turns as its background."""
    history = question.history
    answer = [] if history[-1].is_user else history[-1].text.split()[:_OF_AN_ANSWER]
    joined = read_question(reader, " ".join((question.text, *earlier_questions(history), *answer)))
    background = frozenset(joined.weights.keys() - set(stems(question.text)))
    joined = replace(joined, background=background, history=history, asked=question.text)
    if re.search(FOLLOW_UP, question.text.lower()):  # it asks the earlier question again
        return joined
    return replace(joined, wanted=question.wanted, wants_a_remedy=question.wants_a_remedy)


def in_focus(reader: Reader, text: str, edition: str | None, history: Sequence[Turn]) -> tuple[Reader, str, list[Turn]]:
    """As `Reader.focused_on`. A follow-up that names no edition is of the one that its earlier questions name."""
    focused, rest = reader.focused_on(text, edition)
    turns = list(history)
    earlier = earlier_questions(history) if is_dependent(text) else []
    for at, turn in reversed(list(enumerate(history))):
        if turn.is_user and turn.text in earlier:
            then, without = reader.focused_on(turn.text, edition)
            turns[at] = turn._replace(text=without)
            if then.focus and then.focus.editions and focused.focus and not focused.focus.editions:
                focused.focus = focused.focus._replace(editions=then.focus.editions, is_present=then.focus.is_present)
    return focused, rest, turns
