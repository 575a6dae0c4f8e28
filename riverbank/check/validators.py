"""Checks each sentence of an answer against the context that it cites."""

import re
from dataclasses import dataclass, field

from riverbank.check.answer_text import AnswerSentence, content_of, names_in, numbers_in
from riverbank.check.answer_words import OBLIGATION
from riverbank.check.check_claim import mixed_events
from riverbank.check.cited_support import CitedSource, Words, is_doubtful, states, supports_of, wordings_of
from riverbank.check.claim_sentences import read_sentence
from riverbank.check.claim_state import outcome_of
from riverbank.check.propositions import ParsedPropositions, Proposition
from riverbank.model.profile.policies import AnswerPolicy
from riverbank.model.status import BELIEVED, Modality, Status
from riverbank.read.reader import Reader
from riverbank.results.contexts import Context
from riverbank.results.grades import ClaimState
from riverbank.results.knowledge import Fact
from riverbank.retrieve.cautions import REJECTED
from riverbank.retrieve.lexicon import lexicon_of
from riverbank.text.negation import has_negation
from riverbank.text.stems import stems
from riverbank.text.tokens import split_sentences

HALLUCINATION, MISSING_CITATION, FAKE_ENTITY = "factual_hallucination", "missing_citation", "explicit_fake_entity"
CRITICAL = (HALLUCINATION, MISSING_CITATION, FAKE_ENTITY)
_UNSUPPORTED = "unsupported_sentence"
# One content word in this many may be missing from the cited text.
_OWN_WORDS = 6


@dataclass
class Graded:
    """A graded sentence. `problems` maps each kind to its detail. `confidence` is None if it makes no claim."""

    sentence: AnswerSentence
    confidence: float | None = 0.0
    problems: dict[str, str] = field(default_factory=dict)
    facts: list[Fact] = field(default_factory=list)
    supports: list[CitedSource] = field(default_factory=list)
    propositions: list[Proposition] = field(default_factory=list)
    is_fallback: bool = False


class Validator:
    def __init__(self, reader: Reader, context: Context, policy: AnswerPolicy) -> None:
        self._reader, self._context, self._policy = reader, context, policy
        self._supports = supports_of(context)
        self._whole = Words("\n".join((context.text, *(one.words.text for one in self._supports.values()))))
        told = (one.text for one in context.assumptions)
        dates = (piece.date or "" for fact in context.facts for piece in fact.evidence)
        self._numbers = Words("\n".join((*told, *dates, *(one.words.text for one in self._supports.values())))).numbers

    def grade(self, sentence: AnswerSentence, others: list[AnswerSentence]) -> Graded:
        """Grades one sentence. If it has no citation, it may use those of its paragraph."""
        graded, text = Graded(sentence), sentence.plain
        reading = read_sentence(self._reader, re.sub(r"[*_]{1,3}(?=\w)|(?<=\w)[*_]{1,3}(?!\w)", "", text))
        graded.propositions = reading.propositions if isinstance(reading, ParsedPropositions) else []
        figures = list(numbers_in(text))
        if (
            sentence.is_fallback
            and not graded.propositions
            and not (figures and re.search(r"\b(?:but|however)\b", text))
        ):
            return Graded(sentence, None, is_fallback=True)
        if unknown := [number for number in sentence.citations if number not in self._supports]:
            graded.problems[MISSING_CITATION] = f"The context has no citation [{unknown[0]}]."
            return graded
        if not sentence.citations and (sentence.is_general or not self._supports):
            return self._general(graded, is_marked=any(one.is_general for one in others))
        if not (content_of(text) or figures or (sentence.citations and len(others) == 1)):
            return Graded(sentence, None)
        near = [one for one in others if one.paragraph == sentence.paragraph or text.endswith(":")]
        cited = sentence.citations or [number for one in near for number in one.citations]
        graded.supports = [self._supports[number] for number in dict.fromkeys(cited) if number in self._supports]
        self._find_inventions(graded)
        if not graded.supports:
            graded.problems.setdefault(MISSING_CITATION, "It cites nothing.")
        elif not graded.problems:
            self._weigh(graded)
            self._ask_the_graph(graded)
        if any(kind in graded.problems for kind in (*CRITICAL, _UNSUPPORTED)):
            graded.confidence = 0
        return graded

    def _general(self, graded: Graded, *, is_marked: bool) -> Graded:
        if is_marked:
            graded.confidence = self._policy.general_knowledge_confidence
            graded.problems["general_knowledge"] = "It rests on no document."
            self._ask_the_graph(graded)
        elif content_of(graded.sentence.plain) or any(numbers_in(graded.sentence.plain)):
            graded.problems[MISSING_CITATION] = "It cites nothing."
        else:
            graded.confidence = None
        return graded

    def _find_inventions(self, graded: Graded) -> None:
        text = graded.sentence.plain
        vocabulary = lexicon_of(self._reader.pool).vocabulary
        for name in names_in(text):
            parts = [word for word in name if word.stem not in vocabulary]  # "Chief Executive Officer" isn't a name
            if parts and not self._whole.has_name([word.stem for word in parts]):
                graded.problems[FAKE_ENTITY] = f"“{text[name[0].start : name[-1].end]}” is not in the context."
        for written, values in numbers_in(text):
            if values.isdisjoint(self._numbers):
                graded.problems[HALLUCINATION] = f"“{written}” is not in the context."

    def _weigh(self, graded: Graded) -> None:
        """Finds the cited facts that the sentence states, and checks that its citations support all of it."""
        text, problems = graded.sentence.plain, graded.problems
        said = Words(text)
        cited = list({fact.iri: fact for one in graded.supports for fact in one.facts}.values())
        graded.facts = facts = [fact for fact in cited if states(fact, said)]
        pooled = Words("\n".join(f"{one.words.text} {one.citation.path}" for one in graded.supports))
        content = content_of(text)
        missing = content - pooled.stems - wordings_of(lexicon_of(self._reader.pool), facts)
        strays = [word.text for name in names_in(text) for word in name if word.stem in missing]
        strays += [written for written, values in numbers_in(text) if values.isdisjoint(pooled.numbers)]
        if strays and not graded.sentence.citations:
            problems[MISSING_CITATION] = "It cites nothing."
        elif strays or _OWN_WORDS * len(missing) > len(content) or not (content or facts):
            problems[_UNSUPPORTED] = f"What it cites does not say: {', '.join(strays or sorted(missing)) or 'this'}."
        elif text.endswith(":") and not facts:
            graded.confidence = None
            return
        elif has_negation(text) != self._is_negative(graded, said):
            problems[_UNSUPPORTED] = "It and what it cites differ by a negation."
        elif facts and all(fact.modality is not Modality.IS for fact in facts) and not OBLIGATION.search(text):
            problems["norm_as_fact"] = "It says what is so, and cites what ought to be."
        elif facts and not self._is_to_the_point(facts, said):
            problems["off_the_question"] = "It leaves unsaid what it is about, and what it cites is not the answer."
        self._set_confidence(graded)

    def _is_to_the_point(self, facts: list[Fact], said: Words) -> bool:
        """A bare "1999" or "It is Jo Kay" must match the question's answer. A complete statement need not."""
        answers = [fact for fact in self._context.facts if fact.id in self._context.answers]
        lexicon = lexicon_of(self._reader.pool)

        def is_whole(fact: Fact) -> bool:
            has_subject = not said.stems.isdisjoint(stems(fact.subject_label))
            has_predicate = not said.stems.isdisjoint(wordings_of(lexicon, [fact]))
            has_period = Words(fact.text).numbers <= said.numbers or all(
                one.predicate != fact.predicate for one in answers
            )
            return (
                (has_subject or any(one.subject == fact.subject for one in answers))
                and (has_predicate or has_subject)
                and has_period
            )

        return not answers or any(
            fact in answers or is_doubtful(fact, self._context) or is_whole(fact) for fact in facts
        )

    def _is_negative(self, graded: Graded, said: Words) -> bool:
        """Whether the best-matching cited text is negated. A sentence that spans several may use any one's negation."""
        if graded.facts and all(len(fact.object) < 100 for fact in graded.facts):
            texts = [fact.text for fact in graded.facts]
            return any(map(has_negation, texts)) and (all(map(has_negation, texts)) or has_negation(said.text))
        lines = (line for one in graded.supports for line in re.split(r";\s|\n", one.words.text))
        pieces = [piece for line in lines for piece in split_sentences(line)] or [""]
        best = max(pieces, key=lambda piece: (len(Words(piece).stems & said.stems), -len(piece)))
        if 3 * len(Words(best).stems & said.stems) < 2 * len(said.stems) or len(said.stems) > 25:
            return has_negation(said.text) and any(map(has_negation, pieces))
        return has_negation(best)

    def _set_confidence(self, graded: Graded) -> None:
        problems, facts = graded.problems, graded.facts
        doubtful = [fact for fact in facts if is_doubtful(fact, self._context)]
        for fact in doubtful:
            status = fact.status if fact.status in (Status.PREDICTED, Status.SPECULATIVE) else Status.DISPUTED
            doubt = "verified, but challenged" if fact.status is Status.VERIFIED else status
            problems[f"{status}_fact"] = f"It rests on {fact.id}, which is {doubt}."
        resting = [one for one in graded.supports if not facts or any(fact in one.facts for fact in facts)]
        is_inferred = any(fact.status is Status.INFERRED for fact in facts)
        if (any if is_inferred else all)(one.citation.stale for one in resting):
            problems["stale_source"] = f"{resting[0].citation.path} is stale."
        if not facts and (caution := next(filter(None, (one.citation.caution for one in resting)), None)):
            problems["rejected_passage" if caution == REJECTED else "disputed_fact"] = f"What it cites {caution}."
        if all(one.citation.kind == "absence" for one in resting) and _UNSUPPORTED not in problems:
            absences = [
                one for one in self._context.absences if any(one.path == cited.citation.path for cited in resting)
            ]
            graded.is_fallback = all(one.kind != "stated_none" for one in absences)
        best = max((fact.confidence for fact in facts), default=self._policy.passage_confidence)
        # Content beyond the facts and their quotes is supported only by a passage, so cap the confidence.
        stated = Words(" ".join(text for fact in facts for text in (fact.text, *(one.quote for one in fact.evidence))))
        content = content_of(graded.sentence.plain)
        beyond = content - stated.stems - wordings_of(lexicon_of(self._reader.pool), facts)
        if _OWN_WORDS * len(beyond) > len(content):
            best = min(best, self._policy.passage_confidence)
        graded.confidence = None if graded.is_fallback else best

    def _ask_the_graph(self, graded: Graded) -> None:
        """Checks the sentence against the graph, since word overlap can't tell "A audits B" from "B audits A"."""
        predicates = self._reader.pool.predicates
        standings = [(outcome_of(self._reader, one), one) for one in graded.propositions if one.subject.entities]
        if mixed := mixed_events(self._reader, standings):
            graded.problems[_UNSUPPORTED] = mixed
        for found, said in standings:
            told = said.in_words(self._reader)
            cited = [fact for one in graded.supports for fact in one.facts if fact.predicate == said.predicate]
            is_a_side = any(fact.status is Status.DISPUTED for fact in graded.facts if fact in cited)
            is_weak = any(fact.status not in BELIEVED and fact in graded.facts for fact in found.facts)
            is_exact = said.predicate in predicates and predicates[said.predicate].role is None
            if found.state is ClaimState.CONTRADICTED and not is_a_side:
                graded.problems[HALLUCINATION] = f"“{told}”: {found.detail}"
            elif found.stage == "periods":
                graded.problems["other_period"] = f"“{told}”: {found.detail}"
            elif found.state is ClaimState.UNVERIFIED_POSSIBLE and cited and is_exact and not is_weak:
                graded.problems[_UNSUPPORTED] = f"What it cites does not say “{told}”."
