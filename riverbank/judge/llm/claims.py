"""Asks an LLM which statements support or contradict each of some claims, in one request."""

from collections.abc import Callable, Sequence

from pydantic import BaseModel

from riverbank.judge.interface import Claim, Decision, Premise
from riverbank.judge.llm.excerpts import one_line
from riverbank.judge.llm.premises import LAYOUT, Listing, require_shown
from riverbank.llm.errors import CutReplyError, MalformedError, RequestError, TooLongError
from riverbank.llm.messages import Prompt, array_of, fenced, object_of
from riverbank.llm.parsing import Text, require_items

INSTRUCTIONS = f"""\
You check claims against statements from one organisation's documents. {LAYOUT}

Judge each claim by its meaning, in whatever words or language. Several claims are the sentences of one text, so read \
each in the light of those before it. One that is followed by "cites" may rest only on those statements.
- supporting: the fewest statements that together make all of the claim true, as a careful reader would take them. A \
summary, a plain consequence and a value in other units count. Give none if the claim adds a fact, changes a value, \
name or modality ("must" for "may"), makes a range exact, drops a condition that matters, or gives an example or \
something past as the present rule.
- contradicting: the statements that can't be true if the claim is, about the same thing, group and time. Silence \
contradicts nothing. If the claim holds in one section and not in another, give both lists.
- no_claim: true if it asserts nothing about the subject, as with a greeting, a lead-in to a list, or a remark on \
what the statements do or don't say.
- unsupported: if nothing supports all of it, its words that are wrong or lack support, copied exactly.
- reason: one short sentence for a person, without the statements' numbers.
- search: if both lists are empty, five to ten other words that a page on this matter might use, and otherwise "".

Reply with one JSON object and nothing else, with one entry for each claim, in order:
{{"decisions": [{{"reason": "", "supporting": [2], "contradicting": [], "no_claim": false, "unsupported": [], \
"search": ""}}]}}"""
FOR_FACTS = f"""\
{INSTRUCTIONS}

These claims are not one text. A program has built each from a subject, a relation and a value, and it will be shown \
alone, as a fact, to people who can't see the statements. So be strict, and don't mend it as you read. Give it no \
support if it is cut off or makes no sense alone, if its subject is not who or what the statement is about, if its \
relation is the wrong one or points the wrong way, or if it holds only for a group, place, version or case that it \
doesn't name. Stiff wording is no fault."""
_TEXT, _NUMBERS = {"type": "string"}, array_of({"type": "integer"})
SCHEMA = object_of(
    decisions=array_of(
        object_of(
            reason=_TEXT,
            supporting=_NUMBERS,
            contradicting=_NUMBERS,
            no_claim={"type": "boolean"},
            unsupported=array_of(_TEXT),
            search=_TEXT,
        )
    )
)
DECISIONS, _LONGEST_REASON = "decisions", 500


class _Written(BaseModel):
    supporting: list[int]
    contradicting: list[int]
    reason: Text = ""
    no_claim: bool = False
    unsupported: list[Text] = []
    search: Text = ""


def decide(
    ask: Callable[[Prompt], str], claims: Sequence[Claim], premises: Sequence[Premise], *, of_facts: bool = False
) -> list[Decision]:
    """With `of_facts`, the claims are a compile's, and a request that is too much for the model is put in parts."""
    listing = Listing(premises, (at for claim in claims for at in claim.premises))
    if not listing.numbers:
        return [Decision() for _ in claims]
    lines = []
    for number, claim in enumerate(claims, 1):
        lines.append(f"Claim {number}: {one_line(claim.text)}")
        if len(set(claim.premises)) < len(listing.numbers):
            lines.append(f"cites {sorted({listing.numbers[at] for at in claim.premises})}")
    text = listing.text + "\n" + fenced("claims", "\n".join(lines))
    prompt = Prompt(FOR_FACTS if of_facts else INSTRUCTIONS, text, SCHEMA, (len(claims), len(listing.numbers)))
    try:
        written = read_decisions(prompt, ask(prompt))
    except (TooLongError, MalformedError) as error:
        if not (of_facts and (parts := _halves(claims, error))):
            raise
        return [decision for part in parts for decision in decide(ask, part, premises, of_facts=True)]
    return [_decision(own, claim, listing) for own, claim in zip(written, claims, strict=True)]


def _halves(claims: Sequence[Claim], error: RequestError) -> list[Sequence[Claim]]:
    """If it was the prompt that was too long, each claim keeps only the likelier half of its premises."""
    fewer = claims
    if isinstance(error, TooLongError) and not isinstance(error, CutReplyError):
        fewer = [claim._replace(premises=claim.premises[: (len(claim.premises) + 1) // 2]) for claim in claims]
    half = len(claims) // 2
    return [part for part in (fewer[:half], fewer[half:]) if part] if half or fewer != claims else []


def read_decisions(prompt: Prompt, reply: str) -> list[_Written]:
    written, (claims, statements) = require_items(reply, DECISIONS, _Written), prompt.counts
    if len(written) != claims:
        raise MalformedError(f"the reply has {len(written)} decisions for {claims} claims")
    require_shown((number for own in written for number in (*own.supporting, *own.contradicting)), statements)
    return written


def _decision(written: _Written, claim: Claim, listing: Listing) -> Decision:
    supporting, contradicting = listing.indexes(written.supporting), listing.indexes(written.contradicting)
    is_whole = set(supporting) <= set(claim.premises) and not (written.unsupported and not contradicting)
    return Decision(
        supporting if is_whole else [],
        [at for at in contradicting if at in claim.premises],
        reason=one_line(written.reason)[:_LONGEST_REASON],
        unsupported=[words for words in written.unsupported if words and words in one_line(claim.text)],
        search=written.search,
        is_joint=True,
        is_no_claim=written.no_claim and not (supporting or contradicting),
    )
