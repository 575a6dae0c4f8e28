"""The `llm` extractor: asks a model for a fragment's claims, and splits the fragment in half if it is too long."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from riverbank.extract.base import Extractor, FragmentInContext
from riverbank.extract.llm import prompts
from riverbank.extract.llm.replies import CLAIMS, finished_claims, proposals_in
from riverbank.extract.vocabulary import Vocabulary
from riverbank.judge.judges import LlmJudge
from riverbank.judge.llm import claims as judging
from riverbank.llm.channel import Channel
from riverbank.llm.endpoints import ModelChoice
from riverbank.llm.errors import LoopError, RequestError, TooLongError
from riverbank.llm.messages import Prompt
from riverbank.llm.parsing import list_in
from riverbank.model.document import Span
from riverbank.model.extraction import Extraction, Proposal, Rejection
from riverbank.model.profile.schema import Profile
from riverbank.model.terms import digest
from riverbank.model.usage import Usage
from riverbank.text.secrets.masking import mask
from riverbank.text.tokens import sentence_spans

# Saved extractions are keyed by this, so raise it with any change to how replies are read.
VERSION = 1

_AGAIN = '\n\nYour last reply could not be read. Reply with one whole JSON object, {"claims": [...]}, and nothing else.'
_BLOCK, _ITEM, _LINE = map(re.compile, (r"\n\s*\n", r"\n(?=\s*(?:[-*+|]|\d+[.)]) )", r"\n"))
_TABLE_HEAD = re.compile(r"^.*\|.*\n[ |:-]*-[ |:-]*\n", re.MULTILINE)
_HEADING = re.compile(r"#+ .*\s*")
# For cost estimates: a claim repeats its sentence and adds its other fields.
_REPLY_TO_TEXT, _LEAST_REPLY = 2, 10


class _Part(NamedTuple):
    found: list[Proposal | tuple[str, str]]
    may_be_partial: bool
    model: str | None = None


class LlmExtractor(Extractor):
    name = "llm"

    def __init__(self, profile: Profile, choice: ModelChoice, channel: Channel) -> None:
        self._profile, self.choice, self._channel = profile, choice, channel
        vocabulary = Vocabulary(profile)
        guidance = profile.prompt_text or channel.defaults.prompt_text
        self._instructions = prompts.instructions(vocabulary, is_open=profile.is_open, guidance=guidance)
        self._schema = prompts.schema(vocabulary, is_open=profile.is_open)
        self._unsearched = tuple(sorted(profile.by_iri.keys() - {one.iri for one in vocabulary.offered.values()}))
        self.model, self.concurrency = choice.name, profile.llm.concurrency
        self.judge = LlmJudge(lambda prompt: channel.ask(choice, prompt).text, of_facts=True)
        sampling = profile.llm.temperature, profile.llm.reasoning_effort
        self.settings = digest(
            VERSION, choice.provider, choice.name, self._instructions, self._schema, sampling, self._unsearched
        )

    def extract(self, passage: FragmentInContext) -> Extraction:
        whole = Span(0, len(passage.fragment.text))
        parts = list(self._read(passage, _masked(passage), 0)) if passage.fragment.blocks else []
        found = [one for part in parts for one in part.found]
        may_be_partial = any(part.may_be_partial for part in parts)
        malformed = [
            Rejection(None, None, whole, f"the claim is malformed ({one[1]})", claim=one[0])
            for one in found
            if not isinstance(one, Proposal)
        ]
        return Extraction(
            proposals=tuple(one for one in found if isinstance(one, Proposal)),
            rejections=tuple(malformed),
            unsearched=tuple(self._profile.by_iri) if may_be_partial else self._unsearched,
            model=next((part.model for part in parts if part.model != self.model), None),
        )

    def estimate(self, passage: FragmentInContext) -> Usage:
        if not passage.fragment.blocks:
            return Usage()
        prompt = self._prompt(passage, _masked(passage))
        reply = min(_REPLY_TO_TEXT * len(prompt.text.encode()) // 4 + _LEAST_REPLY, self._profile.llm.max_output_tokens)
        return Usage.of(prompt.whole_size // 4, reply, self.choice.prices)

    def estimate_judging(self, passage: FragmentInContext) -> Usage:
        """The claims, and the decisions on them, are each about as long as the text."""
        tokens = len(passage.fragment.text.encode()) // 4
        opening = Prompt(judging.FOR_FACTS, "", judging.SCHEMA).whole_size // 4
        return Usage.of(opening + 2 * tokens, tokens, self.choice.prices) if passage.fragment.blocks else Usage()

    def close(self) -> None:
        self._channel.cancel(self.choice)

    def _read(self, passage: FragmentInContext, text: str, near: int) -> Iterator[_Part]:
        try:
            yield self._ask(self._prompt(passage, text), near)
        except TooLongError as error:
            cut = _middle(text)
            if cut is None:
                yield self._salvage(error, near)
                return
            # The rest of a table is no use without its header.
            heads = _TABLE_HEAD.findall(text, 0, cut) if "|" in text[cut:].partition("\n")[0] else []
            yield from self._read(passage, text[:cut].rstrip(), near)
            yield from self._read(passage, "".join(heads[-1:]) + text[cut:], near + cut - len("".join(heads[-1:])))

    def _salvage(self, error: TooLongError, near: int) -> _Part:
        """More tokens would not end a loop, so the claims before it are all that this model has to say."""
        claims = finished_claims(error.reply) if isinstance(error, LoopError) else []
        if not claims:
            raise error
        model = self.choice.endpoint if self.choice.is_named else "The model"
        self._channel.meter.notes.add(
            f"{model} repeated itself until some replies were cut. The claims before that are kept, but may "
            f"not be all, so those fragments give no absences. To fix this, {LoopError.ADVICE}."
        )
        return _Part(list(dict.fromkeys(proposals_in(claims, near))), may_be_partial=True)

    def _ask(self, prompt: Prompt, near: int) -> _Part:
        for asked in (prompt, prompt._replace(text=prompt.text + _AGAIN)):
            answer = self._channel.ask(self.choice, asked)
            if (claims := list_in(reply := answer.text, CLAIMS)) is not None:
                return _Part(list(proposals_in(claims, near)), answer.may_be_partial, answer.model)
            if not reply.strip() or "<think" in reply or '"claims"' in reply[:200]:
                raise TooLongError("the reply holds only thinking, or JSON that is cut short or broken")
        raise RequestError(f"twice the reply was not the JSON that was asked for: {mask(reply)[:100]!r}")

    def _prompt(self, passage: FragmentInContext, text: str) -> Prompt:
        return Prompt(self._instructions, prompts.document(passage, text), self._schema)


def _middle(text: str) -> int | None:
    """Picks the split nearest the middle, between blocks if possible, else list items, sentences or lines."""
    start = found.end() if (found := _HEADING.match(text)) else 0
    start = found.end() if (found := _TABLE_HEAD.match(text, start)) else start
    heads = [range(one.start() + 1, one.end() + 1) for one in _TABLE_HEAD.finditer(text)]
    blocks, items, lines = ([one.end() for one in joint.finditer(text, start + 1)] for joint in (_BLOCK, _ITEM, _LINE))
    for joints in (blocks, items, [start + span.start for span in sentence_spans(text[start:])[1:]], lines):
        if cuts := [cut for cut in joints if cut < len(text) and not any(cut in head for head in heads)]:
            return min(cuts, key=lambda cut: abs(2 * cut - len(text)))
    return None


def _masked(passage: FragmentInContext) -> str:
    return mask(passage.fragment.text, passage.fragment.label)
