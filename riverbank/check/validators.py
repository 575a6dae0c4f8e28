"""Checks each sentence of an answer against the context that it cites."""

import re
from dataclasses import dataclass, field

from riverbank.check.answer_text import AnswerSentence, content_of, names_in, numbers_in
from riverbank.check.answer_words import FRAMING, OBLIGATION
from riverbank.check.check_claim import is_garbled, mixed_events
from riverbank.check.cited_support import CitedSource, Words, is_doubtful, states, supports_of, wordings_of
from riverbank.check.claim_sentences import read_sentence
from riverbank.check.claim_state import outcome_of
from riverbank.check.propositions import ParsedPropositions, Proposition
from riverbank.check.statements.support import Support, support_for
from riverbank.judge.words.departures import Departures, as_sentence
from riverbank.model.profile.policies import AnswerPolicy
from riverbank.model.status import BELIEVED, Modality, Status
from riverbank.read.reader import Reader
from riverbank.results.contexts import Context
from riverbank.results.grades import ClaimState
from riverbank.results.knowledge import Fact
from riverbank.retrieve.cautions import REJECTED, Cautions
from riverbank.retrieve.lexicon import lexicon_of
from riverbank.text.clauses import is_instruction
from riverbank.text.negation import has_negation, negates_otherwise
from riverbank.text.stems import plain_words, stems, words
from riverbank.text.synonyms import WEAK, related_stems
from riverbank.text.tokens import split_sentences, tokenize

HALLUCINATION, MISSING_CITATION, FAKE_ENTITY = "factual_hallucination", "missing_citation", "explicit_fake_entity"
CRITICAL = (HALLUCINATION, MISSING_CITATION, FAKE_ENTITY)
_UNSUPPORTED = "unsupported_sentence"
# One content word in this many may be missing from the cited facts, and from the cited statements.
_OWN_WORDS, _OWN_WORDS_OF_PROSE = 6, 3
# In log-odds.
_CONTRADICTED = 1.0


@dataclass
class Graded:
    """A graded sentence. `problems` maps each kind to its detail. `confidence` is None if it makes no claim.

    `own_words` are the stems that its citations lack.
    """

    sentence: AnswerSentence
    confidence: float | None = 0.0
    problems: dict[str, str] = field(default_factory=dict)
    facts: list[Fact] = field(default_factory=list)
    supports: list[CitedSource] = field(default_factory=list)
    propositions: list[Proposition] = field(default_factory=list)
    is_fallback: bool = False
    own_words: set[str] = field(default_factory=set)

    @property
    def is_unsupported(self) -> bool:
        return any(kind in self.problems for kind in (HALLUCINATION, FAKE_ENTITY, _UNSUPPORTED))


class Validator:
    def __init__(self, reader: Reader, context: Context, policy: AnswerPolicy, *, require_citations: bool) -> None:
        self._reader, self._context, self._policy = reader, context, policy
        self._require_citations = require_citations
        self._supports = supports_of(reader, context)
        self._cautions = Cautions(reader, None, [])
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
        cited = cited or ([] if self._require_citations else list(self._supports))
        graded.supports = [self._supports[number] for number in dict.fromkeys(cited) if number in self._supports]
        self._find_inventions(graded)
        pooled = set().union(*(one.words.stems for one in graded.supports))
        graded.own_words = set(stems(text)) - pooled - FRAMING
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
        facts = [fact for fact in cited if states(fact, said)]
        pooled = Words("\n".join(f"{one.words.text} {one.citation.path}" for one in graded.supports))
        content, wordings = content_of(text), wordings_of(lexicon_of(self._reader.pool), facts)
        missing = content - pooled.stems - wordings
        # Statements count for what the facts and their quotes leave unsaid.
        stated = Words(" ".join(text for fact in facts for text in (fact.text, *(one.quote for one in fact.evidence))))
        needs_more = not facts or _OWN_WORDS * len(content - stated.stems - wordings) > len(content)
        support = support_for(text, [one for cited in graded.supports for one in cited.statements if needs_more])
        if not (content or facts or support.statements):  # a bare yes or no rests on the answer that it cites
            answers = (one for cited in graded.supports for one in cited.statements if one.id in self._context.answers)
            support = Support("", list(answers) if re.fullmatch(r"\W*(?:yes|no)\W*", text.lower()) else [])
        graded.facts = [*facts, *support.statements]
        strays = [word.text for name in names_in(text) for word in name if word.stem in missing]
        strays += [written for written, values in numbers_in(text) if values.isdisjoint(pooled.numbers)]
        if strays and not graded.sentence.citations and self._require_citations:
            problems[MISSING_CITATION] = "It cites nothing."
        elif strays or not (content or graded.facts):
            problems[_UNSUPPORTED] = f"What it cites does not say: {', '.join(strays) or 'this'}."
        elif text.endswith(":") and not facts and not graded.sentence.citations:
            graded.confidence = None
            return
        elif (
            support.sentence
            and not support.is_a_quote
            and (detail := support.difference() or self._gap(graded, support, missing, needs_more=needs_more))
        ):
            problems[_UNSUPPORTED] = detail
        elif _is_a_norm_as_fact(text, facts, support.statements):
            problems["norm_as_fact"] = "It says what is so, and cites what ought to be."
        elif facts and not needs_more and not self._is_to_the_point(facts, said):
            problems["off_the_question"] = "It leaves unsaid what it is about, and what it cites is not the answer."
        elif self._answers_otherwise(text, support):
            problems["off_the_question"] = "Its value is not that of the statement that answers the question."
        self._set_confidence(graded, support.statements, needs_more=needs_more)

    def _gap(self, graded: Graded, support: Support, missing: set[str], *, needs_more: bool) -> str | None:
        """Says why the citations don't support the sentence. A semantic store's model may overrule the words."""
        text = graded.sentence.plain
        said = set().union(*(one.words.stems for one in graded.supports))
        missing = (
            {one for one in missing - WEAK if said.isdisjoint(related_stems(one))} if support.statements else missing
        )
        own_words = len(missing) / max(1, len(content_of(text)))
        lacking = ", ".join(dict.fromkeys(word.text for word in words(text) if word.stem in missing))
        is_copied = any(" ".join(plain_words(text)) in " ".join(plain_words(one.words.text)) for one in graded.supports)
        is_flipped = _is_flipped(graded, text)
        problem = support.substitution(missing)
        if own_words * (_OWN_WORDS_OF_PROSE if support.statements else _OWN_WORDS) > 1:
            problem = f"What it cites does not say: {lacking}."
        elif is_flipped:
            problem = "It and what it cites differ by a negation."
        if not self._reader.is_semantic or not (problem or (needs_more and not is_copied)):
            return problem
        found = support.judged(" ".join(one.citation.text for one in graded.supports))
        if found.contradiction > _CONTRADICTED:
            return "What it cites says otherwise."
        return None if found.entailment > 0 else problem

    def _answers_otherwise(self, text: str, support: Support) -> bool:
        """Whether it gives another case's value, such as France's for Germany's, and doesn't say that it does."""
        answers = [one for one in self._context.statements if one.id in self._context.answers]
        if not (answers and support.statements) or any(one.id in self._context.answers for one in support.statements):
            return False
        own, wanted = (set(stems(f"{one.scope} {one.text}")) for one in (support.statements[0], answers[0]))
        is_named = any(one in own - wanted and not one[0].isdigit() for one in stems(text))
        return not is_named and Departures(text, as_sentence(answers[0].text).words, "").other_value is not None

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

    def _set_confidence(self, graded: Graded, statements: list[Fact], *, needs_more: bool) -> None:
        problems, facts = graded.problems, graded.facts
        content = content_of(graded.sentence.plain)
        # A statement that adds only a word or so is there by chance.
        telling = statements[:1] + [
            one for one in statements[1:] if 2 * len(content & set(stems(one.text))) >= len(content)
        ]
        for fact in (
            one for one in facts if (one.kind == "fact" or one in telling) and is_doubtful(one, self._context)
        ):
            status = fact.status if fact.status in (Status.PREDICTED, Status.SPECULATIVE) else Status.DISPUTED
            doubt = "verified, but challenged" if fact.status is Status.VERIFIED else status
            problems[f"{status}_fact"] = f"It rests on {fact.id}, which is {doubt}."
        resting = [
            one for one in graded.supports if not facts or any(fact in (*one.facts, *one.statements) for fact in facts)
        ]
        is_inferred = any(fact.status is Status.INFERRED for fact in facts)
        if (any if is_inferred else all)(one.citation.stale for one in resting):
            problems["stale_source"] = f"{resting[0].citation.path} is stale."
        cautions = [one.citation.caution for one in resting if needs_more and one.citation.caution]
        if telling and REJECTED not in cautions:
            cautions = [found for one in telling if (found := self._cautions.of_evidence(one.evidence[0])[0])]
        if cautions:
            kind = "rejected_passage" if REJECTED in cautions else "disputed_fact"
            problems.setdefault(kind, f"What it cites {REJECTED if REJECTED in cautions else cautions[0]}.")
        if all(one.citation.kind == "absence" for one in resting) and _UNSUPPORTED not in problems:
            absences = [
                one for one in self._context.absences if any(one.path == cited.citation.path for cited in resting)
            ]
            graded.is_fallback = all(one.kind != "stated_none" for one in absences)
        scores = [one.confidence for one in (telling if needs_more else facts)]
        best = (min if needs_more else max)(scores, default=self._policy.passage_confidence)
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
            if is_garbled(self._reader, graded.sentence.plain, found):
                continue
            if found.state is ClaimState.CONTRADICTED and not is_a_side:
                graded.problems[HALLUCINATION] = f"“{told}”: {found.detail}"
            elif found.stage == "periods":
                graded.problems["other_period"] = f"“{told}”: {found.detail}"
            elif found.state is ClaimState.UNVERIFIED_POSSIBLE and cited and is_exact and not is_weak:
                graded.problems[_UNSUPPORTED] = f"What it cites does not say “{told}”."


def _is_flipped(graded: Graded, text: str) -> bool:
    """Whether the sentence and its facts, or else the cited sentence that is most like it, differ by a negation."""
    if graded.facts and all(fact.kind == "fact" and len(fact.object) < 100 for fact in graded.facts):
        return has_negation(text) not in {has_negation(fact.text) for fact in graded.facts}
    said = set(stems(text))
    lines = (line for one in graded.supports for line in re.split(r";\s|\n", one.words.text))
    pieces = [piece for line in lines for piece in split_sentences(line)] or [""]
    best = max(pieces, key=lambda piece: (len(said.intersection(stems(piece))), -len(piece)))
    return negates_otherwise(text, best) or (has_negation(text) and not any(map(has_negation, pieces)))


def _is_a_norm_as_fact(text: str, facts: list[Fact], statements: list[Fact]) -> bool:
    """Whether the sentence drops the "must" of all that it rests on. An instruction needs none."""
    norms = [one.modality is not Modality.IS for one in facts] or [
        one.modality is Modality.MUST and bool(re.search(r"\b(?:must|shall)\b", one.text)) for one in statements[:1]
    ]
    return bool(norms) and all(norms) and not OBLIGATION.search(text) and not is_instruction(tokenize(text))
