"""Asks an LLM for the answer to a question, the statements that give it, and whether they suffice, in one request."""

from collections.abc import Callable, Sequence
from typing import Annotated, Literal

from pydantic import BaseModel

from riverbank.judge.interface import Answering, Fit, Premise, Query, Sentence
from riverbank.judge.llm.excerpts import one_line
from riverbank.judge.llm.premises import LAYOUT, Listing
from riverbank.llm.errors import RequestError
from riverbank.llm.messages import EARLIER_TURNS, Prompt, array_of, fenced, object_of, one_of
from riverbank.llm.parsing import LOWER, Text, require_items
from riverbank.text.secrets.masking import mask

INSTRUCTIONS = f"""\
You answer a question from statements in one organisation's documents. {LAYOUT}

- sentences: the answer, in at most four plain sentences unless it is a list or a procedure. Each has the numbers of \
the statements that say it, the most direct first, and says no more than they do. Where they disagree, give every side.
- suffices: "full" if the statements give the very thing that is asked, about the very thing that is named. It is \
"part" if they give only some of it, something close to it, a general rule that doesn't settle it, an example or a \
past state in place of the rule, or a lead-in without its items; if they disagree; or if the question can't be \
understood alone. It is "none", with no sentences, if nothing in them would help the asker.
- search: unless it is "full", five to ten other words that a page with the answer might use, and otherwise "".

Reply with one JSON object and nothing else:
{{"answers": [{{"sentences": [{{"text": "", "statements": [2]}}], "suffices": "full", "search": ""}}]}}"""
_FITS = {"full": Fit.SURE, "part": Fit.POSSIBLE, "none": Fit.NONE}
_SENTENCE = object_of(text={"type": "string"}, statements=array_of({"type": "integer"}))
_SCHEMA = object_of(
    answers=array_of(object_of(sentences=array_of(_SENTENCE), suffices=one_of(*_FITS), search={"type": "string"}))
)


class _Sentence(BaseModel):
    text: Text
    statements: list[int]


class _Written(BaseModel):
    sentences: list[_Sentence]
    suffices: Annotated[Literal["full", "part", "none"], LOWER]
    search: Text = ""


def answer(ask: Callable[[Prompt], str], query: Query, premises: Sequence[Premise]) -> Answering:
    listing = Listing(premises, range(len(premises)))
    *earlier, question = map(one_line, query.conversation or [query.text])
    turns = [fenced("earlier turns", mask("\n".join(earlier)))] if earlier else []
    instructions = f"{EARLIER_TURNS} {INSTRUCTIONS}" if earlier else INSTRUCTIONS
    prompt = Prompt(instructions, "\n".join((listing.text, *turns, fenced("question", question))), _SCHEMA)
    written = require_items(ask(prompt), "answers", _Written)
    if len(written) != 1:
        raise RequestError(f"the reply has {len(written)} answers")
    # A sentence that rests on nothing is left out, so the rest may not be all of the answer.
    every = [Sentence(one_line(own.text), listing.indexes(own.statements)) for own in written[0].sentences]
    sentences = [sentence for sentence in every if sentence.premises]
    fit = min(_FITS[written[0].suffices], Fit.SURE if sentences == every else Fit.POSSIBLE)
    if not (fit and sentences):
        return Answering(search=written[0].search)
    cited = dict.fromkeys(at for sentence in sentences for at in sentence.premises)
    return Answering(fit, list(cited), sentences, written[0].search)
