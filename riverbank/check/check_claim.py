"""Checks a claim, giving it exactly one state and a normative clearance."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

from riverbank.check.answer_words import OBLIGATION
from riverbank.check.by_statements import by_statements
from riverbank.check.claim_sentences import SOMETHING, read_sentence
from riverbank.check.claim_state import ClaimOutcome, outcome_of
from riverbank.check.claim_triples import as_triple, read_triple
from riverbank.check.fact_sentences import in_a_sentence
from riverbank.check.judges import JudgeChoice
from riverbank.check.propositions import ParsedPropositions, Proposition, Unread
from riverbank.errors import TimeLimitError
from riverbank.judge.interface import Judge
from riverbank.judge.judges import WordsJudge
from riverbank.model.statements import JudgeName
from riverbank.model.status import Status
from riverbank.model.terms import iri, literal, node
from riverbank.read.explain import history_of
from riverbank.read.reader import Reader, fact_id
from riverbank.results.base import Clearance
from riverbank.results.grades import Check, ClaimState
from riverbank.retrieve.boundaries import find_breaches, refusal_in_words, rule
from riverbank.retrieve.boundary_survey import Breach, Row
from riverbank.retrieve.guarded_topics import refusing_near
from riverbank.retrieve.hidden_text import without_hidden_text
from riverbank.retrieve.lexicon import lexicon_of
from riverbank.retrieve.rejections import discredits, says_no_more
from riverbank.retrieve.wordings import other_wordings
from riverbank.store.database import Database
from riverbank.store.term_ids import storable, term_id
from riverbank.store.terms import read_terms
from riverbank.text.stems import STOP_WORDS, plain_words

Claim = str | tuple[str, str, str]
LONGEST_CLAIM = 150  # words
# A sentence that makes several claims gets the state of the weakest.
_WEAKEST_FIRST = [
    ClaimState[name]
    for name in """CONTRADICTED AMBIGUOUS EPISTEMIC_STATE_NEEDED UNVERIFIED_NOVEL UNVERIFIED_POSSIBLE INFERRED EVIDENCED
    VERIFIED DECODED_UNARTICULATED DECODED""".split()
]
SUPPORTED = frozenset(_WEAKEST_FIRST[_WEAKEST_FIRST.index(ClaimState.INFERRED) :])
_SILENT = {
    ClaimState[name]
    for name in """UNDETERMINED PERCEIVED SCOPE_BOUNDARY UNVERIFIED_NOVEL UNVERIFIED_POSSIBLE
    EPISTEMIC_STATE_NEEDED""".split()
}
_WITHOUT_A_REVIEWER = ("scope", "reading", "readings", "entities", "values", "periods", "evidence", "conflicts")
_MIXED = "Its parts are each supported, but no source states them of one event."


def check(
    database: Database,
    choice: JudgeChoice,
    claim: Claim,
    budget: float,
    source: Collection[str] | None,
    edition: str | None,
) -> tuple[Check, list[Breach]]:
    """`budget` is in seconds. The boundaries have time limits of their own."""
    text = storable(claim if isinstance(claim, str) else " | ".join(claim)).strip()
    detail = f"It ran out of its budget of {budget:g} s."
    if isinstance(claim, str) and len(plain_words(text)) > LONGEST_CLAIM and "|" not in text:
        detail = f"It has more than {LONGEST_CLAIM} words. Check its sentences one by one."
    else:
        with suppress(TimeLimitError), database.look_up() as session:
            reader, rest = Reader(session, source).focused_on(text, edition)
            triple = None if isinstance(claim, str) else claim
            found, breaches = _check(reader, choice.judge_for(reader), rest, triple, budget)
            return replace(found, claim=text), breaches
    with database.read() as session:
        judge = choice.judge_for(reader := Reader(session))
    clearance: Clearance = "UNASSESSABLE" if reader.pool.boundaries else "CLEARED"
    state = ClaimState.COMPUTATIONALLY_BOUNDED
    return Check(text, state, "budget", detail, [], [], [], [], None, None, clearance, "", [], judge=judge.name), []


def _check(
    reader: Reader, judge: Judge, text: str, triple: tuple[str, str, str] | None, budget: float
) -> tuple[Check, list[Breach]]:
    with reader.session.limited_to(budget):
        triple = triple or as_triple(text, reader.pool.prefixes)
        reading = read_triple(reader, triple) if triple else read_sentence(reader, text)
        found = _unread(reader, reading) if isinstance(reading, Unread) else _weakest(reader, reading)
    propositions = reading.propositions if isinstance(reading, ParsedPropositions) else []
    if not triple and _is_for_the_judge(reader, judge, text, found):
        found = _in_any_wording(reader, judge, text, found)
    breaches = find_breaches(reader, found.facts, claimed=list(claimed_rows(reader, propositions)))
    if found.state not in SUPPORTED and not rule(breaches).refusals:
        # Otherwise a refusal would itself confirm a guess. An open source's verdict is withheld more reluctantly.
        breaches += refusing_near(reader, text, about_its_subject=found.state is ClaimState.CONTRADICTED)
    clearance, detail, refusals = rule(breaches)
    if refusals:
        why = " ".join(map(refusal_in_words, refusals))
        found, propositions = ClaimOutcome(ClaimState.UNDETERMINED, "boundaries", why), []
    first = next(iter(found.facts), None)
    sentence, problem = in_a_sentence(reader.pool, first) if first else (None, None)
    result = Check(
        claim=text,
        epistemic_state=found.state,
        stage=found.stage,
        detail=f"{found.detail} {problem}" if problem and problem not in found.detail else found.detail,
        read_as=[one.in_words(reader) for one in propositions if found.stage != "statements"],
        facts=found.facts,
        evidence=reader.support(first) if first else [],
        history=history_of(reader, fact_id(first)) if first else [],
        sentence=None if problem else sentence,
        trace=found.trace,
        normative_clearance=clearance,
        normative_detail=detail,
        refusals=refusals,
        differs=found.differs,
        judge=judge.name,
    )
    entities = {entity for said in propositions for entity in (*said.subject.entities, *said.value.entities)}
    entities.update(term_id(iri(thing)) for fact in found.facts for thing in (fact.subject, fact.object))
    return without_hidden_text(reader, result, entities), breaches


def _in_any_wording(reader: Reader, judge: Judge, text: str, of_facts: ClaimOutcome) -> ClaimOutcome:
    """The words judge tries the other wordings for an LLM, which has had its own second search."""
    found = by_statements(reader, judge, text, of_facts)
    again = WordsJudge() if judge.name is JudgeName.LLM else judge
    wordings = other_wordings(reader, text) if found.state in _SILENT else ()
    outcomes = (by_statements(reader, again, wording, of_facts) for wording in wordings)
    return next((outcome for outcome in outcomes if outcome.state not in _SILENT), found)


def _is_for_the_judge(reader: Reader, judge: Judge, text: str, found: ClaimOutcome) -> bool:
    """Whether the statements get a say. They do where the facts are silent, and where a rejected one was garbled.

    An LLM also overrules the facts where no reviewer has spoken, since it reads a sentence better than the rules do.
    """
    if is_garbled(reader, text, found) or (judge.name is JudgeName.LLM and found.stage in _WITHOUT_A_REVIEWER):
        return True
    if found.state is ClaimState.EVIDENCED_INCOMPLETE:
        return plain_words(text)[-1] not in STOP_WORDS | SOMETHING
    if found.state is ClaimState.UNVERIFIED_POSSIBLE and any(one.status is Status.NORMATIVE for one in found.facts):
        return bool(OBLIGATION.search(text))  # what ought to be so is no evidence of what is
    return found.state in _SILENT and found.stage != "periods" and found.detail != _MIXED


def is_garbled(reader: Reader, text: str, found: ClaimOutcome) -> bool:
    """Whether the text only reads as a rejected fact because it is misread, as that fact's sentence was."""
    if found.state is not ClaimState.CONTRADICTED or found.stage != "verdicts":
        return False
    is_the_quote = any(plain_words(text) == plain_words(piece.quote) for one in found.facts for piece in one.evidence)
    is_the_fact = says_no_more(lexicon_of(reader.pool), text, found.facts) and not is_the_quote
    return not (is_the_fact or any(discredits(reader, one) for one in found.facts if one.status is Status.DEPRECATED))


def _unread(reader: Reader, unread: Unread) -> ClaimOutcome:
    """Builds the outcome of an unparsed claim. If its value is missing, lists the facts that would complete it."""
    ids = []
    if unread.about:
        predicates = [term_id(iri(one)) for one in unread.about[1]]
        subjects = unread.about[0].entities
        ids = reader.session.search.facts_along(
            subjects=subjects, forward=predicates, backward=[], most=20, within=reader.within
        )
    stage = "scope" if unread.state is ClaimState.SCOPE_BOUNDARY else "reading"
    return ClaimOutcome(
        unread.state, stage, unread.detail, sorted(reader.facts_within(ids), key=lambda fact: fact.text)
    )


def _weakest(reader: Reader, reading: ParsedPropositions) -> ClaimOutcome:
    found = [(outcome_of(reader, one), one) for one in reading.propositions]
    found.sort(key=lambda pair: _WEAKEST_FIRST.index(pair[0].state))
    weakest, part = found[0]
    if len(found) > 1:
        facts = {fact.iri: fact for standing, _ in found for fact in standing.facts}
        weakest = replace(weakest, detail=f"{part.in_words(reader)}. {weakest.detail}", facts=list(facts.values()))
    if weakest.state in SUPPORTED and (detail := gap_in(reader, reading, found)):
        return ClaimOutcome(ClaimState.EPISTEMIC_STATE_NEEDED, "reading", detail, weakest.facts)
    return weakest


def gap_in(reader: Reader, reading: ParsedPropositions, found: list[tuple[ClaimOutcome, Proposition]]) -> str | None:
    """Describes what a sentence claims beyond its propositions, each of which is supported. None if nothing."""
    said = {
        word
        for standing, _ in found
        for fact in standing.facts
        for piece in fact.evidence
        for word in plain_words(piece.quote)
    }
    if more := [*reading.left_over, *(word for word in reading.narrowing if word not in said)]:
        return f"What could be read of it is supported, but it also says “{' '.join(more)}”."
    return _mixed_events(reader, found)


def _mixed_events(reader: Reader, found: list[tuple[ClaimOutcome, Proposition]]) -> str | None:
    """Detects merged events: an acquisition by Apex and another in 2020 don't support "acquired by Apex in 2020"."""
    session, lexicon = reader.session, lexicon_of(reader.pool)
    for (one, first), (other, second) in combinations([pair for pair in found if pair[0].state in SUPPORTED], 2):
        is_one_event = first.subject == second.subject and first.predicate != second.predicate
        if not (is_one_event and lexicon.verbs[first.predicate] & lexicon.verbs[second.predicate]):
            continue
        ours, theirs = (
            {(piece.path, piece.start) for fact in side.facts for piece in fact.evidence} for side in (one, other)
        )
        values = (
            session.search.facts_along(
                forward=[lexicon.ids[said.predicate]],
                subjects=first.subject.entities,
                backward=[],
                most=3,
                within=reader.within,
            )
            for said in (first, second)
        )
        if ours.isdisjoint(theirs) and any(
            len(ids) > len(side.facts) for ids, side in zip(values, (one, other), strict=True)
        ):
            return _MIXED
    return None


def claimed_rows(reader: Reader, propositions: list[Proposition]) -> Iterator[Row]:
    """Yields the propositions as rows for the boundary check. A name that the store lacks becomes a literal."""
    if not reader.pool.boundaries:
        return
    terms = read_terms(
        reader.session, (one for said in propositions for one in (*said.subject.entities, *said.value.entities))
    )
    for said in propositions:
        subjects, values = (
            [*end.terms, *(terms[one] for one in end.entities if one in terms)] or [literal(end.written)]
            for end in (said.subject, said.value)
        )
        for subject in subjects:
            yield from (
                (node("claim", subject, said.predicate, one), subject, iri(said.predicate), one) for one in values
            )
