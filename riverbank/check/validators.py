"""Grades each sentence of an answer by the judge's decision on it, and by the standing of what it rests on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from riverbank.check.answer_text import AnswerSentence
from riverbank.check.answer_words import FRAMING, OBLIGATION
from riverbank.check.check_claim import SUPPORTED, gap_in, is_garbled
from riverbank.check.cited_support import Cited, CitedSource, sources_of
from riverbank.check.claim_sentences import read_sentence
from riverbank.check.claim_state import ClaimOutcome, outcome_of
from riverbank.check.inventions import ContextWords
from riverbank.check.propositions import ParsedPropositions, Proposition
from riverbank.judge.interface import Claim, Decision, Judge
from riverbank.judge.words.clause_parts import as_sentence, content_of
from riverbank.judge.words.quantities import agree, are_comparable
from riverbank.model.profile.policies import AnswerPolicy
from riverbank.model.statements import JudgeName
from riverbank.model.status import DOUBTFUL, Modality, Status
from riverbank.read.reader import Reader
from riverbank.results.contexts import Context
from riverbank.results.grades import ClaimState
from riverbank.results.knowledge import Fact
from riverbank.retrieve.cautions import REJECTED, Cautions
from riverbank.retrieve.lexicon import lexicon_of
from riverbank.text.stems import stems, words

HALLUCINATION, MISSING_CITATION, FAKE_ENTITY = "factual_hallucination", "missing_citation", "explicit_fake_entity"
CRITICAL = (HALLUCINATION, MISSING_CITATION, FAKE_ENTITY)
_UNSUPPORTED = "unsupported_sentence"
_THE_COMPANY = frozenset(stems("company firm organisation organization"))
_YES_OR_NO = re.compile(r"\W*(?:yes|no)\W*", re.IGNORECASE)


@dataclass
class Graded:
    """A graded sentence. `problems` maps each kind to its detail. `confidence` is None if it makes no claim.

    `marked` has the runs of its words that lack support.
    """

    sentence: AnswerSentence
    confidence: float | None = 0.0
    problems: dict[str, str] = field(default_factory=dict)
    facts: list[Fact] = field(default_factory=list)
    sources: list[CitedSource] = field(default_factory=list)
    reading: ParsedPropositions | None = None
    is_fallback: bool = False
    marked: list[str] = field(default_factory=list)

    @property
    def propositions(self) -> list[Proposition]:
        return self.reading.propositions if self.reading else []

    @property
    def is_unsupported(self) -> bool:
        return any(kind in self.problems for kind in (HALLUCINATION, FAKE_ENTITY, _UNSUPPORTED))


class Validator:
    def __init__(self, reader: Reader, judge: Judge, context: Context, policy: AnswerPolicy) -> None:
        self._reader, self._judge, self._context, self._policy = reader, judge, context, policy
        self._sources = sources_of(reader, context)
        self._cautions = Cautions(reader, None, [])
        self._cited = [cited for source in self._sources.values() for cited in source.texts]
        self._premises = list(dict.fromkeys(cited.premise for cited in self._cited))
        dates = (piece.date or "" for fact in context.facts for piece in fact.evidence)
        texts = (*(premise.in_place for premise in self._premises), *(told.text for told in context.assumptions))
        self._words = ContextWords((*texts, *dates, *(citation.text for citation in context.citations)), context.text)

    def grade(self, sentences: list[AnswerSentence], *, require_citations: bool) -> list[Graded]:
        graded = [self._with_sources(sentence, sentences, require_citations) for sentence in sentences]
        to_judge = [own for own in graded if own.sources]
        decisions = self._judge.decide(list(map(self._claim, to_judge)), self._premises)
        for own, decision in zip(to_judge, decisions, strict=True):
            self._weigh(own, decision)
        for own in graded:
            if MISSING_CITATION in own.problems or own.is_unsupported:
                own.confidence = 0
        return graded

    def _with_sources(self, sentence: AnswerSentence, others: list[AnswerSentence], require_citations: bool) -> Graded:
        """A sentence with no citation may use those of its paragraph. One that needs no judge gets no sources."""
        text = sentence.plain
        reading = read_sentence(self._reader, text)
        graded = Graded(sentence, reading=reading if isinstance(reading, ParsedPropositions) else None)
        has_a_value = bool(as_sentence(text).quantities)
        if (
            sentence.is_fallback
            and not graded.reading
            and not (has_a_value and re.search(r"\b(?:but|however)\b", text))
        ):
            return Graded(sentence, None, is_fallback=True)
        if unknown := [number for number in sentence.citations if number not in self._sources]:
            graded.problems[MISSING_CITATION] = f"The context has no citation [{unknown[0]}]."
        elif not (set(stems(text)) - FRAMING or has_a_value or (sentence.citations and len(others) == 1)):
            graded.confidence = None
        elif not sentence.citations and (sentence.is_general or not self._sources):
            if any(other.is_general for other in others):
                graded.confidence = self._policy.general_knowledge_confidence
                graded.problems["general_knowledge"] = "It rests on no document."
                self._ask_the_graph(graded)
            else:
                graded.problems[MISSING_CITATION] = "It cites nothing."
        else:
            near = [other for other in others if other.paragraph == sentence.paragraph or text.endswith(":")]
            cited = sentence.citations or [number for other in near for number in other.citations]
            cited = cited or ([] if require_citations else list(self._sources))
            graded.sources = [self._sources[number] for number in dict.fromkeys(cited) if number in self._sources]
            if not graded.sources:
                self._find_inventions(graded)
                graded.problems[MISSING_CITATION] = "It cites nothing."
        return graded

    def _claim(self, graded: Graded) -> Claim:
        text, own = graded.sentence.plain, {cited.premise for source in graded.sources for cited in source.texts}
        said = content_of(text)

        def unlikeness(at: int) -> tuple[int, int]:
            premise = self._premises[at]
            return -len(said & content_of(premise.in_place)), len(premise.words.text)

        cited = sorted((at for at, premise in enumerate(self._premises) if premise in own), key=unlikeness)
        return Claim(text, cited, _THE_COMPANY, is_a_reply=True)

    def _weigh(self, graded: Graded, decision: Decision) -> None:
        text, problems = graded.sentence.plain, graded.problems
        own = [cited for source in graded.sources for cited in source.texts]
        supporting, against = (
            [cited for at in side for cited in own if cited.premise == self._premises[at]] for side in decision[:2]
        )
        if _YES_OR_NO.fullmatch(text):  # it rests on the answer that it cites
            supporting = [cited for cited in own if cited.claim and cited.claim.id in self._context.answers]
        proved = [] if supporting and self._judge.name is JudgeName.LLM else self._ask_the_graph(graded)
        resting = list({claim.iri: claim for _, claim in supporting if claim}.values())
        graded.facts = proved or sorted(resting, key=lambda claim: claim.kind != "fact")
        is_a_lead_in = text.endswith(":") and not graded.sentence.citations
        if supporting or proved:
            if not self._is_to_the_point(text, graded.facts):
                problems["off_the_question"] = "It doesn't say what it is about, and what it cites is not the answer."
            is_the_answer = any(fact.id in self._context.answers for fact in graded.facts)
            if against and not (proved or is_the_answer):
                problems["disputed_fact"] = "One statement says it, and another differs."
            self._set_confidence(graded)
            return
        if not (decision.is_no_claim or self._judge.name is JudgeName.LLM) or decision.unsupported:
            self._find_inventions(graded)
        graded.marked = list(decision.unsupported) or graded.marked or _own_words(text, own)
        if any(cited.claim is None or cited.claim.status not in DOUBTFUL for cited in against):
            differs = "It has “{}” for “{}”.".format(*decision.differs) if all(decision.differs or [""]) else ""
            problems.setdefault(HALLUCINATION, f"What it cites says otherwise. {decision.reason or differs}".strip())
        elif decision.is_no_claim or (is_a_lead_in and not problems):
            graded.confidence = None
        elif not problems.keys() & {*CRITICAL, "other_period"}:
            lacking = f"What it cites does not plainly say {f'“{graded.marked[0]}”' if graded.marked else 'this'}."
            problems[_UNSUPPORTED] = decision.reason or lacking
            if not graded.marked and _is_a_norm_as_fact(text, own):
                problems["norm_as_fact"] = "It says what is so, and cites what ought to be."

    def _find_inventions(self, graded: Graded) -> None:
        text = graded.sentence.plain
        for kind, found in (
            (FAKE_ENTITY, self._words.new_names(text, lexicon_of(self._reader.pool).vocabulary)),
            (HALLUCINATION, self._words.new_values(text)),
        ):
            for written in found:
                graded.problems[kind] = f"“{written}” is not in the context."
                graded.marked.append(written)

    def _ask_the_graph(self, graded: Graded) -> list[Fact]:
        """Checks the sentence as `check` would. Returns the cited facts that prove all of it, if any do."""
        reading = graded.reading
        found = [(outcome_of(self._reader, said), said) for said in graded.propositions if said.subject.entities]
        cited = {fact.iri for source in graded.sources for fact in source.facts}
        for outcome, said in found:
            detail = f"“{said.in_words(self._reader)}”: {outcome.detail}"
            if outcome.state is ClaimState.CONTRADICTED and not is_garbled(
                self._reader, graded.sentence.plain, outcome
            ):
                graded.problems[HALLUCINATION] = detail
            elif outcome.stage == "periods":
                graded.problems["other_period"] = detail
        matched = [[fact for fact in own.facts if fact.iri in cited and _matches(own, fact)] for own, _ in found]
        is_whole = reading and len(found) == len(reading.propositions) and all(matched)
        return (
            [fact for own in matched for fact in own]
            if reading and is_whole and not gap_in(self._reader, reading, found)
            else []
        )

    def _is_to_the_point(self, text: str, resting: list[Fact]) -> bool:
        """A bare "1999" or "You get 15 days" must be the question's answer. One that names its own case need not."""
        answers = [own for own in (*self._context.facts, *self._context.statements) if own.id in self._context.answers]
        if not (answers and resting) or any(
            own.id in self._context.answers or self._is_doubtful(own) for own in resting
        ):
            return True
        given, wanted = (
            {stem for own in side for stem in stems(f"{own.scope} {own.text}") if not stem[0].isdigit()}
            for side in (resting, answers)
        )
        case = given - wanted - {stem for own in resting if own.kind == "fact" for stem in stems(own.object_label)}
        if not case.isdisjoint(stems(text)):
            return True
        values = [
            (ours, theirs)
            for ours in as_sentence(text).quantities
            for own in answers
            for theirs in as_sentence(own.text).quantities
        ]
        comparable = [pair for pair in values if are_comparable(*pair)]
        if comparable:
            return any(agree(*pair) for pair in comparable)
        is_a_fact = resting[0].kind == answers[0].kind == "fact"
        return not is_a_fact or any(set(stems(own.object_label)) <= set(stems(text)) for own in answers)

    def _is_doubtful(self, fact: Fact) -> bool:
        sides = (claim.iri for conflict in self._context.conflicts for claim in conflict.claims)
        return fact.status in DOUBTFUL or fact.iri in sides

    def _set_confidence(self, graded: Graded) -> None:
        problems, facts = graded.problems, graded.facts
        for fact in filter(self._is_doubtful, facts):
            status = fact.status if fact.status in (Status.PREDICTED, Status.SPECULATIVE) else Status.DISPUTED
            doubt = "verified, but challenged" if fact.status is Status.VERIFIED else status
            problems[f"{status}_fact"] = f"It rests on {fact.id}, which is {doubt}."
        sources = [own for own in graded.sources if any(cited.claim in facts for cited in own.texts)] or graded.sources
        is_inferred = any(fact.status is Status.INFERRED for fact in facts)
        if (any if is_inferred else all)(source.citation.stale for source in sources):
            problems["stale_source"] = f"{sources[0].citation.path} is stale."
        if all(source.citation.reservation for source in sources):
            problems["source_not_in_force"] = f"{sources[0].citation.path} {sources[0].citation.reservation}."
        stated = [fact for fact in facts if fact.kind == "fact"]
        cautions = [self._cautions.of_evidence(fact.evidence[0])[0] for fact in facts if not stated and fact.evidence]
        cautions += [source.citation.caution for source in sources if not facts]
        if REJECTED in cautions:
            problems["rejected_passage"] = f"What it cites {REJECTED}."
        elif caution := next(filter(None, cautions), None):
            problems.setdefault("disputed_fact", f"What it cites {caution}.")
        if all(source.citation.kind == "absence" for source in sources):
            paths = {source.citation.path for source in sources}
            graded.is_fallback = all(own.kind != "stated_none" for own in self._context.absences if own.path in paths)
        scores = [fact.confidence for fact in stated or facts]
        best = (max if stated else min)(scores, default=self._policy.passage_confidence)
        graded.confidence = None if graded.is_fallback else best


def _matches(outcome: ClaimOutcome, fact: Fact) -> bool:
    """An outcome's facts may also be its rivals."""
    is_weak = fact.status in (Status.PREDICTED, Status.SPECULATIVE)
    return outcome.state in SUPPORTED or (outcome.state is ClaimState.UNVERIFIED_POSSIBLE and is_weak)


def _own_words(text: str, cited: Sequence[Cited]) -> list[str]:
    """The stretch from the first to the last of the text's words that nothing cited has."""
    said = {stem for own in cited for stem in stems(own.premise.in_place)} | FRAMING
    new = [word for word in words(text) if set(stems(word.text)) - said]
    return [text[new[0].start : new[-1].end]] if new else []


def _is_a_norm_as_fact(text: str, cited: Sequence[Cited]) -> bool:
    said = content_of(text) - FRAMING
    alike = [own.claim for own in cited if own.claim and said <= content_of(own.premise.in_place)]
    return bool(alike) and all(own.modality is not Modality.IS for own in alike) and not OBLIGATION.search(text)
