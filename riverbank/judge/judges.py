"""The three judges of claims and questions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from riverbank.judge.interface import Answering, Claim, Decision, Premise, Query
from riverbank.judge.local import answers as local_answers
from riverbank.judge.local import claims as local_claims
from riverbank.judge.words import answers as words_answers
from riverbank.judge.words import claims as words_claims
from riverbank.lazy import lazy_modules
from riverbank.llm.messages import Prompt
from riverbank.model.statements import JudgeName

if TYPE_CHECKING:
    from riverbank.judge.llm import answers as llm_answers
    from riverbank.judge.llm import claims as llm_claims
else:
    llm_answers, llm_claims = lazy_modules("riverbank.judge.llm", "answers", "claims")


class WordsJudge:
    name, reach = JudgeName.WORDS, 1500

    def decide(self, claims: Sequence[Claim], premises: Sequence[Premise]) -> list[Decision]:
        return [words_claims.decide(claim, premises) for claim in claims]

    def answer(self, query: Query, premises: Sequence[Premise]) -> Answering:
        return words_answers.answer(query, premises)


class LocalJudge:
    name, reach = JudgeName.LOCAL, 1500

    def decide(self, claims: Sequence[Claim], premises: Sequence[Premise]) -> list[Decision]:
        return [local_claims.decide(claim, premises) for claim in claims]

    def answer(self, query: Query, premises: Sequence[Premise]) -> Answering:
        return local_answers.answer(query, premises)


@dataclass
class LlmJudge:
    """`ask` gives a prompt's reply. Nearly all the answers that a search finds at all are within `reach`."""

    ask: Callable[[Prompt], str]
    name: JudgeName = JudgeName.LLM
    reach: int = 5000
    of_facts: bool = False

    def decide(self, claims: Sequence[Claim], premises: Sequence[Premise]) -> list[Decision]:
        return llm_claims.decide(self.ask, claims, premises, of_facts=self.of_facts)

    def answer(self, query: Query, premises: Sequence[Premise]) -> Answering:
        return llm_answers.answer(self.ask, query, premises)
