"""Decides a claim by what the words prove: that it is a statement or a part of one, or would be but for one change."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from riverbank.judge.interface import Claim, Decision, Premise
from riverbank.judge.words.analysis import analyse
from riverbank.judge.words.clause import Clause
from riverbank.judge.words.clause_parts import (
    as_sentence,
    conditional_lead_ins,
    content_of,
    is_warned_against,
    own_text,
    without_values,
)
from riverbank.judge.words.departures import Departures
from riverbank.judge.words.differences import Contrast, clause_contrasts, cue_of, opposition
from riverbank.judge.words.terms import PLAIN
from riverbank.model.document import Span
from riverbank.model.statements import Difference
from riverbank.text.negation import has_negation
from riverbank.text.quantity import Dimension
from riverbank.text.stems import STOP_WORDS, plain_words, stems, terms_of_text, words
from riverbank.text.words import comparison, stance

# Whatever is not one of these is markup or punctuation, which a copy need not keep.
_SYMBOL = re.compile(r"[^\W_]+|[^\w\s.,;:!?\"'‘’“”`*_()\[\]|\\—>-]|(?<![\w-])-(?=\d)|(?<=\d)[.:](?=\d)")
# With fewer words and values than this, a claim matches a statement by chance.
_FEWEST = 2
# A reply with no verb and at most this many words is a bare value.
_BARE = 3
# Parsing may find so many more of a claim's words in a premise than a search does.
_SPELT_OTHERWISE = 1


class Pairing(NamedTuple):
    premise: int
    departures: Departures


def pairings(claim: Claim, clause: Clause, premises: Sequence[Premise]) -> Iterator[Pairing]:
    """The claim's clause beside each clause of its premises that has one of its words or values."""
    analysis = as_sentence(claim.text)
    for at in (at for at in claim.premises if not premises[at].words.text.endswith("?")):
        for theirs in analyse(premises[at].words).clauses:
            found = Departures(analysis, clause, premises[at], theirs, claim.implied)
            if found.said - found.lacking or len(found.unstated) < len(clause.quantities):
                yield Pairing(at, found)


def decide(claim: Claim, premises: Sequence[Premise]) -> Decision:
    """Each of the claim's clauses needs a premise that supports it. One that is contradicted is enough."""
    texts = {claim.text, unframed(claim).text}
    claim = unframed(claim)
    copies = [at for at in claim.premises if any(is_a_copy(text, premises[at]) for text in texts)]
    analysis = as_sentence(claim.text)
    supporting: list[list[int]] = []
    rebuttals: dict[int, list[str]] = {}
    for clause in analysis.clauses:
        paired = list(pairings(_with_close_premises(claim, clause, premises), clause, premises))
        supporting.append([at for at, found in paired if _restates(found, is_a_reply=claim.is_a_reply)])
        for at, found in paired:
            if at not in supporting[-1] and at not in copies and (differs := _rebuttal(found)):
                rebuttals.setdefault(at, differs)
    whole = [at for own in supporting for at in own] if all(supporting) and _is_all_read(claim, premises) else []
    decision = Decision(list(dict.fromkeys((*copies, *whole))), list(rebuttals), next(iter(rebuttals.values()), []))
    if decision.supporting or decision.contradicting or not claim.premises:
        return decision._replace(is_joint=len(supporting) > 1 and not copies)
    return decision._replace(differs=differing_words(claim.text, premises[claim.premises[0]]))


def _with_close_premises(claim: Claim, clause: Clause, premises: Sequence[Premise]) -> Claim:
    """The words decide only by a premise that has all the clause's, but for a name. Parsing the others is wasted."""
    needed = content_of(without_values(own_text(as_sentence(claim.text), clause), clause))
    needed = needed.difference(claim.implied, *(name.terms for name in clause.names))
    texts = ((at, premises[at].in_place) for at in claim.premises)
    close = [at for at, text in texts if len(needed - content_of(text) - terms_of_text(text)) <= _SPELT_OTHERWISE]
    return claim._replace(premises=close)


def unframed(claim: Claim) -> Claim:
    """A reply without its "Yes," or its "According to the handbook,"."""
    return claim._replace(text=stance.FRAME.sub("", claim.text) or claim.text) if claim.is_a_reply else claim


def is_a_copy(text: str, premise: Premise) -> bool:
    """Whether the text is the whole statement, with or without the end of its scope."""
    scope = premise.words.scope
    ours, own, whole = (
        _SYMBOL.findall(part.casefold()) for part in (text, premise.words.text, f"{scope.text} {premise.words.text}")
    )
    if not own or ours != whole[-len(ours) :]:
        return False
    # "Share passwords" under "Never:" doesn't say to share them.
    is_an_echo = has_negation(premise.words.text)
    needs_its_scope = (is_warned_against(premise) and not is_an_echo) or bool(conditional_lead_ins(premise))
    is_asked = premise.words.text.endswith("?") and "?" not in text
    return not is_asked and len(ours) >= len(own) + needs_its_scope


def _is_all_read(claim: Claim, premises: Sequence[Premise]) -> bool:
    """A claim of several clauses may have conditions and remarks between them, which no clause answers for."""
    analysis = as_sentence(claim.text)
    if len(analysis.clauses) == 1:
        return True
    inside = " ".join(claim.text[slice(*clause.span)] for clause in analysis.clauses)
    rest = content_of(claim.text) - content_of(inside) - content_of(" ".join(claim.implied))
    return any(rest <= content_of(premises[at].words.text) for at in claim.premises)


def _restates(found: Departures, *, is_a_reply: bool) -> bool:
    ours = found.ours
    if found.lacking or found.unstated:
        return False
    if is_a_reply and not ours.verbs and len(found.said) <= _BARE and not found.their_force.denied:
        return not (found.our_force.denied or found.goes_beyond)
    is_telling = is_a_reply or len(found.said) + len(ours.quantities) >= _FEWEST
    return is_telling and found.has_the_force and found.is_verbatim


def _rebuttal(found: Departures) -> list[str] | None:
    """The words that differ, if the two clauses have the same words but for one value, name or denial."""
    ours, theirs, texts = found.ours, found.theirs, (found.claim.text, found.statement.text)
    if theirs.is_yes_or_no:
        is_opposed = opposition(found.our_force, found.their_force) and found.is_verbatim and not found.unstated
        return [texts[0][slice(*cue_of(ours))], texts[1][slice(*theirs.span)]] if is_opposed else None
    own = clause_contrasts(found.claim, found.statement, ours, theirs)
    proved = next((contrast for contrast in own if _is_all_that_differs(found, contrast)), None)
    return [text[slice(*span)] for text, span in zip(texts, proved.spans, strict=True)] if proved else None


def _is_all_that_differs(found: Departures, contrast: Contrast) -> bool:
    ours, theirs = contrast.one, contrast.other
    left_out = {term for term, weight in theirs.terms.items() if weight >= PLAIN} - found.claim.all_terms
    if contrast.kind is Difference.NAME:
        is_alone = found.lacking | left_out <= contrast.apart and not found.unstated and found.has_the_force
        is_of_one_time = ours.is_past == theirs.is_past and not (found.claim.is_over or found.statement.is_over)
        return is_alone and ours.is_exclusive and theirs.is_exclusive and is_of_one_time
    if (
        not found.is_verbatim
        or ours.is_past != theirs.is_past
        or not ours.conditions.keys() <= found.statement.all_terms
    ):
        return False
    if contrast.kind is Difference.QUANTITY:
        is_alone = not left_out and found.has_the_force and not ours.force.denied and len(found.unstated) == 1
        return is_alone and _is_the_only_value(found, contrast.spans[1])
    # "Not on Fridays" says nothing about Mondays, so the assertion needs all the words of the denial.
    return not found.unstated and not (theirs.force.denied and left_out)


def _is_the_only_value(found: Departures, value: Span) -> bool:
    """It isn't if it is one option or one day, says which things are meant, or is among those that the claim lists."""
    theirs = found.theirs
    is_exact = all(quantity.bound == "exact" for quantity in theirs.quantities)
    figures = set(filter(str.isdigit, plain_words(found.statement.text[slice(*value)])))
    # What is so on Sundays may be so on Saturdays too.
    is_one_day = found.statement.text[slice(*value)].lower().endswith("days") and not figures
    is_one_day &= any(own.dimension is Dimension.WEEKDAY and not own.upper for own in theirs.quantities)
    is_in_the_subject = value.start < theirs.verbs[0].start if theirs.verbs else theirs.quantities[0].is_strict
    return not (
        (is_exact and not theirs.words.isdisjoint(("can", "could", "might")))
        or is_in_the_subject
        or (is_one_day and comparison.ONLY.isdisjoint(theirs.words))
        or (figures and figures <= set(plain_words(found.claim.text)) and "and" in found.ours.words)
    )


def differing_words(claim: str, premise: Premise) -> list[str]:
    """The claim's words that the premise lacks, and what it has in their place. Empty if there are none."""
    statement, said = premise.words.text, set(stems(premise.in_place))
    ours, theirs = ([word for word in words(text) if word.plain not in STOP_WORDS] for text in (claim, statement))
    matcher = SequenceMatcher(None, [word.stem for word in ours], [word.stem for word in theirs], autojunk=False)
    runs = []
    for _, start, end, first, last in matcher.get_opcodes():
        if new := [word for word in ours[start:end] if word.stem not in said]:
            replaced = statement[theirs[first].start : theirs[last - 1].end] if last > first else ""
            runs.append((claim[new[0].start : new[-1].end], replaced))
    return [" … ".join(filter(None, side)) for side in zip(*runs, strict=True)]
