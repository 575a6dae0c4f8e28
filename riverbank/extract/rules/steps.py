"""Extracts procedures: their steps, step order, commands and error paths."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from riverbank.extract.rules.commands import commands_in_block, commands_in_text
from riverbank.extract.rules.findings import PLAIN, STRUCTURE, Findings
from riverbank.model.document import Block, Code, Fragment, Item, Listing, Paragraph, Span, Text
from riverbank.model.extraction import Candidate, Name, NameScope
from riverbank.model.names import tidy
from riverbank.model.profile.schema import Profile, Role
from riverbank.model.status import Modality
from riverbank.model.terms import XSD, Term, digest, literal
from riverbank.text.factuality import Factuality
from riverbank.text.lemmas import ends_in_s, is_participle, is_present_participle, is_verb
from riverbank.text.modality import forbids, names_prohibitions
from riverbank.text.tokens import Kind, Token, phrase_at, sentences
from riverbank.text.words import grammar, stance
from riverbank.text.words.verbs import INSTRUCTIONS

_STEP_HEADING = re.compile(r"(step\s+)?(\d{1,4})[.:)]?\s*[-–—]?\s*(.*)", re.IGNORECASE)
_ALTERNATIVES = re.compile(r"\b(?:(?:one|any|either) of|either$|options|alternatives)\b")
_FORBIDDEN = Factuality(denied=True, modality=Modality.MUST)
_LONGEST_LABEL = 100


def link_steps(numbered: Iterable[tuple[int, Candidate]], profile: Profile) -> Iterator[tuple[int, Candidate]]:
    """Link each step to the one numbered next in its sequence, which may be in another fragment.

    Takes a document's candidates in order, each with the index of its fragment, and yields new ones in that form.
    """
    number, following = profile.by_role.get(Role.STEP_NUMBER), profile.by_role.get(Role.NEXT_STEP)
    last: dict[str, tuple[int, Name]] = {}
    for fragment, candidate in numbered:
        if number and following and candidate.predicate == number.iri and isinstance(candidate.object, Term):
            sequence, position = candidate.subject.key.partition("/")[0], int(candidate.object.lexical)
            if sequence in last and last[sequence][0] + 1 == position:
                earlier = last[sequence][1]
                yield fragment, replace(candidate, subject=earlier, predicate=following.iri, object=candidate.subject)
            last[sequence] = position, candidate.subject


class StepReader:
    def __init__(self, profile: Profile, procedure: Name, findings: Findings) -> None:
        self._roles = profile.by_role
        self._procedure = procedure
        self._findings = findings
        self._taken: set[str] = set()
        self._is_warning = False

    def read(self, fragment: Fragment, title: str, *, lists_are_steps: bool) -> None:
        """`lists_are_steps` is false under a heading whose lists are something else, such as preconditions."""
        holder, place = self._procedure, ""
        for depth, heading in enumerate(fragment.headings, 1):
            found = _STEP_HEADING.fullmatch(heading)
            if found and (found[1] or _instructs(sentences(Text(found[3], ((0, 0),))))):
                step = Name(heading, NameScope.LOCAL, f"{place}/{digest(found[3] or heading)}")
                if fragment.heading and depth == len(fragment.headings):
                    self._declare(holder, step, found[3] or heading, int(found[2]), fragment.heading.span)
                holder = step
            place = digest(place, heading)
        last_words = re.findall(r"\w+", fragment.headings[-1].lower()) if fragment.headings else []
        announced = not stance.STEP_HEADINGS.isdisjoint(last_words)
        self._is_warning = any(map(forbids, fragment.headings)) or names_prohibitions(title)
        self._blocks(
            fragment.blocks,
            holder,
            place,
            announced=announced,
            lists_are_steps=lists_are_steps and not (self._is_warning or _names_causes(last_words)),
        )

    def _blocks(
        self,
        blocks: Sequence[Block],
        holder: Name,
        place: str,
        *,
        announced: bool = False,
        lists_are_steps: bool = True,
    ) -> None:
        steps: list[tuple[int | None, Name]] = []
        lead_in = ""
        recovering: list[Name] = []
        for block in blocks:
            if isinstance(block, Paragraph):
                recovering = self._paragraph(block.text, holder, steps)
                lead_in = block.text.plain
            elif isinstance(block, Code):
                for command in commands_in_block(block, lead_in):
                    for step in recovering:
                        self._state(step, Role.ERROR_PATH, literal(command.plain), command.span())
                    if not recovering:
                        wording = _FORBIDDEN if forbids(lead_in) else PLAIN
                        self._state(holder, Role.COMMAND, literal(command.plain), command.span(), wording)
            elif isinstance(block, Listing):
                if _introduces(lead_in) and forbids(lead_in):
                    was_warning, self._is_warning = self._is_warning, True
                    self._listing(block, holder, place, announced=False, lists_are_steps=False)
                    self._is_warning = was_warning
                elif lead_in.endswith(":") and recovering:
                    for text in (
                        first.text for item in block.items for first in item.blocks[:1] if isinstance(first, Paragraph)
                    ):
                        for step in recovering:
                            self._state(step, Role.ERROR_PATH, literal(tidy(text.plain)), text.span())
                else:
                    words = re.findall(r"\w+", lead_in.rpartition(". ")[2].lower()) if _introduces(lead_in) else []
                    explains = _names_causes(words)
                    if _ALTERNATIVES.search(" ".join(words)):  # their numbers are no order
                        block = replace(block, first=None)
                    steps = (
                        self._listing(
                            block, holder, place, announced and not explains, lists_are_steps and not explains
                        )
                        or steps
                    )
                lead_in, recovering = "", []

    def _listing(
        self, listing: Listing, holder: Name, place: str, announced: bool, lists_are_steps: bool
    ) -> list[tuple[int | None, Name]]:
        openings = [sentences(text) if (text := _opening(item)) else [] for item in listing.items]
        instructions = _instructions(openings)
        all_steps = announced or (listing.first is not None and (3 * sum(instructions) >= len(instructions)))
        steps: list[tuple[int | None, Name]] = []
        for index, item in enumerate(listing.items):
            text = _opening(item)
            opening = openings[index]
            recovers = bool(opening) and _is_error_path(opening[0])
            is_step = (
                lists_are_steps and (all_steps or instructions[index]) and not (recovers and listing.first is None)
            )
            if not text or not opening or not is_step or phrase_at(opening[0], 0, stance.PLACEHOLDERS):
                self._blocks(
                    item.blocks, steps[-1][1] if recovers and steps else holder, place, lists_are_steps=lists_are_steps
                )
                continue
            if recovers and steps:
                self._paragraph(text.cut(0, opening[0][-1].end), holder, steps)
            words = tidy(text.cut(0, opening[0][-1].end).plain)
            key = f"{place}/{digest(words)}"
            while key in self._taken:
                key += "+"
            self._taken.add(key)
            label = words if len(words) <= _LONGEST_LABEL else words[: _LONGEST_LABEL - 1].rsplit(" ", 1)[0] + "…"
            step = Name(label.rstrip(".:") or label, NameScope.LOCAL, key)
            number = None if listing.first is None else listing.first + index
            self._declare(holder, step, tidy(text.plain), number, Span(item.span.start, text.span().end))
            rest = [Paragraph(item.span, text.cut(opening[0][-1].end))] if recovers and steps else item.blocks[:1]
            self._blocks([*rest, *item.blocks[1:]], step, digest(key))
            steps.append((number, step))
        return steps

    def _declare(self, holder: Name, step: Name, text: str, number: int | None, span: Span) -> None:
        self._state(holder, Role.STEP, step, span)
        self._state(step, Role.STEP_TEXT, literal(text), span)
        if number is not None:
            self._state(step, Role.STEP_NUMBER, literal(str(number), XSD + "integer"), span)

    def _paragraph(self, text: Text, holder: Name, steps: list[tuple[int | None, Name]]) -> list[Name]:
        """Returns the steps whose error path ends the paragraph, because the next block may continue that path."""
        recovering: list[Name] = []
        for tokens in sentences(text):
            sentence = text.cut(tokens[0].start, tokens[-1].end)
            start = next(
                (
                    at
                    for at in range(len(tokens))
                    if _is_error_path(tokens[at:]) and (not at or tokens[at - 1].word in (";", ",", "and", "—", "-"))
                ),
                None,
            )
            start = _trailing_error_path(tokens) if start is None else start
            recovering = [] if start is None else _failing(tokens[start:], holder, steps)
            if start is not None:
                path = text.cut(tokens[start].start, tokens[-1].end)
                for step in recovering:
                    self._state(step, Role.ERROR_PATH, literal(tidy(path.plain)), path.span())
                sentence = text.cut(tokens[0].start, tokens[start].start)
            for aside in (token for token in tokens if token.inner and _is_error_path(token.inner)):
                path = text.cut(aside.start + 1, aside.end - 1)
                self._state(holder, Role.ERROR_PATH, literal(tidy(path.plain)), path.span())
                sentence = text.cut(tokens[0].start, aside.start)
            for command, forbidden in commands_in_text(sentence):
                self._state(holder, Role.COMMAND, literal(command), sentence.span(), _FORBIDDEN if forbidden else PLAIN)
            if phrase_at(tokens, 0, stance.PRECONDITION_OPENERS) and tokens[-1].word != ":":
                self._state(holder, Role.PRECONDITION, literal(tidy(sentence.plain)), sentence.span())
        return recovering

    def _state(self, subject: Name, role: Role, value: Name | Term, span: Span, wording: Factuality = PLAIN) -> None:
        if self._is_warning and role is Role.COMMAND:
            wording = _FORBIDDEN  # it is under a heading such as "Never do this"
        if predicate := self._roles.get(role):
            self._findings.state(subject, predicate.iri, value, span, STRUCTURE, wording)


def _names_causes(words: list[str]) -> bool:
    """Whether a heading or a lead-in announces causes or symptoms, and not what to do about them."""
    is_an_aim = any(word == "to" and following in INSTRUCTIONS for word, following in pairwise(words))
    instructs = is_an_aim or not stance.STEP_HEADINGS.isdisjoint(words) or not INSTRUCTIONS.isdisjoint(words[:1])
    return not (instructs or stance.CAUSES.isdisjoint(words))


def _introduces(paragraph: str) -> bool:
    """Whether the paragraph labels or refers to the list after it. "Never skip a step." does neither."""
    last = sentences(Text(paragraph, ((0, 0),)))[-1:] or [[]]
    return not paragraph.endswith((".", "!")) or any(token.word in stance.POINTING for token in last[0])


def _opening(item: Item) -> Text | None:
    if not item.blocks or not isinstance(item.blocks[0], Paragraph):
        return None
    text = item.blocks[0].text
    box = re.match(r"\[[ xX]\]\s+", text.plain)
    return text.cut(box.end()) if box else text


def _instructions(openings: list[list[list[Token]]]) -> list[bool]:
    """Decides for each item, by its neighbours too, as many a verb is also a noun or an adjective.

    Where most items are instructions, so is one that starts with an unknown verb. Where few are, "read only
    filesystem" is not.
    """
    known = list(map(_instructs, openings))
    if 2 * sum(known) >= len(known):
        return [
            is_known or (bool(one) and _may_instruct(one[0])) for is_known, one in zip(known, openings, strict=True)
        ]
    return [is_known and _has_an_object(one[0]) for is_known, one in zip(known, openings, strict=True)]


def _may_instruct(tokens: list[Token]) -> bool:
    first = tokens[0].word
    is_inflected = ends_in_s(first) or is_participle(first) or is_present_participle(first) or first.endswith("ly")
    is_a_phrase = len(tokens) > 1 and tokens[1].word not in (":", "-", "—", "of") and tokens[-1].word != "?"
    is_a_verb = is_verb(first) or first.removeprefix("re").removeprefix("un").lstrip("-") in INSTRUCTIONS
    has_a_subject = any(token.word in grammar.FINITE for token in tokens[1:4])
    is_content = first.isalpha() and first not in grammar.FUNCTION_WORDS | {"see"}
    return is_content and is_a_phrase and not (is_inflected or has_a_subject) and (is_a_verb or _has_an_object(tokens))


def _has_an_object(tokens: list[Token]) -> bool:
    """Whether an article, a pronoun, a clause or code comes soon after the first word."""
    cues = grammar.DETERMINERS | grammar.POSSESSIVES | {"it", "them", "if", "whether", "that", "you"}
    return any(token.word in cues or token.delimited for token in tokens[1:4])


def _instructs(opening: list[list[Token]]) -> bool:
    """Whether the first sentence tells the reader to do something, perhaps after "Then" or "On the primary,"."""
    if not opening or opening[0][-1].word == "?":
        return False
    tokens = opening[0]
    starts = [0]
    if tokens[0].word in grammar.PREPOSITIONS | grammar.SUBORDINATORS | grammar.ADVERBS or tokens[0].word.endswith(
        "ly"
    ):
        starts += [1, *(index + 1 for index, token in enumerate(tokens) if token.word in (",", "then"))]
    return any(
        tokens[start].word in INSTRUCTIONS - {"see"}
        and not any(token.word in (*grammar.FINITE, "not", "you", "-", ":") for token in tokens[start + 1 : start + 2])
        for start in starts
        if start < len(tokens)
    )


def _is_error_path(tokens: Sequence[Token]) -> bool:
    """Whether the tokens give a failure condition and then an action: "If this fails, roll back"."""
    opener = phrase_at(tokens, 0, stance.FAILURE_OPENERS)
    if not opener:
        return False
    stop = next((index for index, token in enumerate(tokens) if token.word in (",", ":", "then")), None)
    if [token.word for token in tokens[:2]] == ["if", "not"] and stop != 2 and not _is_failure(tokens[1:stop]):
        return False  # "if not already done"
    condition = tokens[: stop if stop is not None else -2]
    if tokens[0].word in ("on", "upon"):
        condition = condition[:3]
    return _is_failure(condition) and _says_what_to_do(tokens, stop)


def _is_failure(condition: Sequence[Token]) -> bool:
    return not any(token.word in ("no", "without") for token in condition) and any(
        token.word in stance.FAILURES or phrase_at(condition, index, stance.FAILURE_PHRASES)
        for index, token in enumerate(condition)
    )


def _trailing_error_path(tokens: Sequence[Token]) -> int | None:
    """Finds the start of an error path whose condition comes last: "roll back if this fails"."""
    for at in range(1, len(tokens) - 2):
        if tokens[at].word == "if" and tokens[at + 1].word in ("this", "that", "it") and _is_failure(tokens[at:]):
            start = max((index + 1 for index in range(at) if tokens[index].word in (";", "and", "or")), default=0)
            return start if start < at and _instructs([list(tokens[start:at])]) else None
    return None


def _says_what_to_do(tokens: Sequence[Token], stop: int | None) -> bool:
    """Whether an action follows the condition. "If a node fails, some pods will be pending" gives only an effect."""
    rest = tokens[2 if stop is None else stop + 1 :]
    words = {token.word for token in rest}
    if tokens[-1].word == ":" or words & {"you", "please"} or ("we" in words and words & {"must", "should", "need"}):
        return True
    return not words & {"will", "is", "are", "it", "can", "may", "might", "i", "we"} or _instructs(
        [list(rest)] if rest else []
    )


def _failing(tokens: Sequence[Token], holder: Name, steps: list[tuple[int | None, Name]]) -> list[Name]:
    """Picks the steps that an error path belongs to: the one it names, all of them, the last one, or else `holder`."""
    words = [token.word for token in tokens[:6]]
    for index, token in enumerate(tokens[1:6], 1):
        if token.kind is Kind.NUMBER and words[index - 1] == "step":
            return [step for number, step in steps if str(number) == token.text] or [holder]
    if steps and {"any", "anything", "these"} & set(words):
        return [step for _, step in steps]
    return [steps[-1][1]] if steps and {"this", "that", "it"} & set(words[:3]) else [holder]
