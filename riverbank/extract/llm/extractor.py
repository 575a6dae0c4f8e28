"""The `llm` extractor: asks a model for a fragment's claims, and splits the fragment in half if it is too long."""

import os
import re
import threading
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from riverbank.extract.base import Extractor, FragmentError, FragmentInContext, TooLongError
from riverbank.extract.llm import loops, prompts
from riverbank.extract.llm.endpoints import Endpoint
from riverbank.extract.llm.replies import claims_in, proposals_in
from riverbank.extract.llm.secrets import mask
from riverbank.extract.llm.task_key import task_key
from riverbank.extract.meter import Meter
from riverbank.extract.vocabulary import Vocabulary
from riverbank.model.document import Span
from riverbank.model.extraction import Extraction, Proposal, Rejection
from riverbank.model.profile.schema import Profile
from riverbank.model.terms import digest
from riverbank.model.usage import Usage
from riverbank.text.tokens import sentence_spans

if TYPE_CHECKING:
    from riverbank.extract.llm.client import Client
    from riverbank.extract.llm.connection import Prompt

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


class LlmExtractor(Extractor):
    name = "llm"

    def __init__(self, profile: Profile, endpoint: Endpoint, meter: Meter) -> None:
        self._profile, self.endpoint, self._meter = profile, endpoint, meter
        vocabulary = Vocabulary(profile)
        guidance = profile.prompt_text or os.environ.get("RIVERBANK_PROMPT_TEXT")
        self._instructions = prompts.instructions(vocabulary, is_open=profile.is_open, guidance=guidance)
        self._schema = prompts.schema(vocabulary, is_open=profile.is_open)
        self._unsearched = tuple(sorted(profile.by_iri.keys() - {one.iri for one in vocabulary.offered.values()}))
        self._client: Client | None = None
        self._connecting = threading.Lock()
        self.model, self.concurrency = endpoint.model, profile.llm.concurrency
        task = task_key(vocabulary, is_open=profile.is_open, guidance=guidance)
        self.settings = digest(
            VERSION, endpoint.provider, endpoint.model, task, profile.llm.temperature, self._unsearched
        )

    def extract(self, passage: FragmentInContext) -> Extraction:
        whole = Span(0, len(passage.fragment.text))
        parts = list(self._read(passage, mask(passage.fragment.text), 0)) if passage.fragment.blocks else []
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
        )

    def estimate(self, passage: FragmentInContext) -> Usage:
        if not passage.fragment.blocks:
            return Usage()
        prompt = self._prompt(passage, mask(passage.fragment.text))
        reply = min(_REPLY_TO_TEXT * len(prompt.text.encode()) // 4 + _LEAST_REPLY, self._profile.llm.max_output_tokens)
        return Usage.of(prompt.whole_size // 4, reply, self.endpoint.prices)

    def close(self) -> None:
        with self._connecting:
            if self._client:
                self._client.close()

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
        claims = loops.finished_claims(error.reply) if isinstance(error, loops.LoopError) else []
        if not claims:
            raise error
        self._meter.notes.add(
            f"{self.endpoint} repeated itself until some replies were cut. The claims before that are kept, but may "
            f"not be all, so those fragments give no absences. To fix this, {loops.ADVICE}."
        )
        return _Part(list(dict.fromkeys(proposals_in(claims, near))), may_be_partial=True)

    def _ask(self, prompt: "Prompt", near: int) -> _Part:
        client = self._connected()
        for asked in (prompt, prompt._replace(text=prompt.text + _AGAIN)):
            answer = client.ask(asked)
            if (claims := claims_in(reply := answer.text)) is not None:
                return _Part(list(proposals_in(claims, near)), answer.may_be_partial)
            if not reply.strip() or "<think" in reply or '"claims"' in reply[:200]:
                raise TooLongError("the reply holds only thinking, or JSON that is cut short or broken")
        raise FragmentError(f"twice the reply was not the JSON that was asked for: {mask(reply)[:100]!r}")

    def _prompt(self, passage: FragmentInContext, text: str) -> "Prompt":
        from riverbank.extract.llm.connection import Prompt

        return Prompt(self._instructions, prompts.fenced(passage, text), self._schema)

    def _connected(self) -> "Client":
        """Connects on first use, so that a fully cached compile needs no key and no slow import."""
        from riverbank.extract.llm.client import Client

        with self._connecting:
            self._client = self._client or Client(self.endpoint, self._profile.llm, self._meter)
            return self._client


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
