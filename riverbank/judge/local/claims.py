"""Decides a paraphrase with an entailment model, unless the words show that the model would be wrong."""

from collections.abc import Iterator, Sequence

from riverbank.judge.interface import Claim, Decision, Premise
from riverbank.judge.local.reading import entailment, passage
from riverbank.judge.words import claims as by_words
from riverbank.judge.words.clause_parts import as_sentence, content_of
from riverbank.judge.words.departures import Departures
from riverbank.judge.words.quantities import agree, gives
from riverbank.judge.words.terms import term_of, terms_of_label
from riverbank.model.status import Modality
from riverbank.text.quantities import find_quantities
from riverbank.text.quantity import Quantity

_READ, _JOINED = 3, 4
# In log-odds, chosen on the benchmark's tuning cases. Several statements entail more by chance than one does.
_READABLE, _ENTAILED, _ENTAILED_JOINTLY, _DOUBTED, _CONTRADICTED = -4.0, 2.0, 4.0, 1.0, 3.0
# The model calls nearly any unrelated sentence a contradiction, so one needs this share of the claim's words.
_SAME_TOPIC = 0.3


def decide(claim: Claim, premises: Sequence[Premise]) -> Decision:
    """Only the likeliest premise can contradict a claim. Any other can only keep the rest from supporting it."""
    proved = by_words.decide(claim, premises)
    if proved.supporting or proved.contradicting:
        return proved
    claim = by_words.unframed(claim)
    relevant = [at for at in claim.premises[:_READ] if (premises[at].relevance or 0) > _READABLE]
    groups = list(dict.fromkeys((*((at,) for at in relevant), *_covers(claim, premises, relevant))))
    texts = {group: passage(*(premises[at] for at in group)) for group in groups}
    odds = dict(zip(groups, entailment([(text, claim.text) for text in texts.values()]), strict=True))
    is_doubted = any(own.contradiction > _DOUBTED for own in odds.values())
    for group in groups:
        is_entailed = odds[group].entailment > (_ENTAILED if len(group) == 1 else _ENTAILED_JOINTLY)
        is_heard = not is_doubted or group == tuple(claim.premises[:1])
        if is_entailed and is_heard and _may_support(claim._replace(premises=group), premises, texts[group]):
            return Decision(group, is_joint=True)
    if all(own.entailment < _DOUBTED for own in odds.values()):
        for group in (group for group in groups if group[0] == claim.premises[0]):
            if odds[group].contradiction > _CONTRADICTED and _is_on_its_topic(claim, texts[group]):
                return Decision((), group[:1], proved.differs)
    return proved


def _covers(claim: Claim, premises: Sequence[Premise], relevant: list[int]) -> Iterator[tuple[int, ...]]:
    """The best statement with those of its page that add most of the words that it lacks."""
    for best in relevant[:1]:
        group, left = [best], content_of(claim.text) - content_of(premises[best].in_place)
        own = {
            at: content_of(premises[at].words.text) for at in claim.premises if premises[at].page == premises[best].page
        }
        while len(group) < _JOINED and own[other := max(own, key=lambda at: len(own[at] & left))] & left:
            group.append(other)
            left -= own[other]
        yield tuple(group)


def _closest(claim: Claim, premises: Sequence[Premise]) -> Iterator[Departures]:
    """Each of the claim's clauses, beside the one that has most of its words."""
    for clause in as_sentence(claim.text).clauses:
        paired = [found for _, found in by_words.pairings(claim, clause, premises)]
        yield from sorted(paired, key=lambda found: (len(found.lacking), len(found.unstated)))[:1]


def _may_support(claim: Claim, premises: Sequence[Premise], text: str) -> bool:
    given = find_quantities(text, premises[claim.premises[0]].words.scope.notation)
    if _new_names(claim, text) or any(_is_new(value, given) for value in as_sentence(claim.text).quantities):
        return False
    paired = _closest(claim, premises)
    return not any(found.goes_beyond or _changes_the_force(found) or _moves_a_value(found) for found in paired)


def _is_new(value: Quantity, given: list[Quantity]) -> bool:
    """A bound may be put in other words, which is for the model to judge."""
    return not any(
        gives(other, value) or (not other.upper and agree(other, value) and other.value == value.value)
        for other in given
    )


def _changes_the_force(found: Departures) -> bool:
    ours, theirs = found.our_force, found.their_force
    if found.has_the_force:
        return False
    is_another_norm = Modality.IS not in (ours.binding, theirs.binding) and ours.denied == theirs.denied
    return not found.lacking or is_another_norm


def _moves_a_value(found: Departures) -> bool:
    return bool(found.unstated) and not found.lacking


def _is_on_its_topic(claim: Claim, text: str) -> bool:
    said = content_of(claim.text) - claim.implied
    return len(said & content_of(text)) >= _SAME_TOPIC * len(said) and not _new_names(claim, text, slot="subject")


def _new_names(claim: Claim, text: str, slot: str | None = None) -> bool:
    said = terms_of_label(text).keys() | content_of(text) | set(map(term_of, claim.implied))
    names = (name for clause in as_sentence(claim.text).clauses for name in clause.names)
    return any(not name.terms <= said for name in names if slot in (None, name.slot))
