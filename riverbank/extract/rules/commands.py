"""Finds commands in code blocks and in inline code."""

import re
from collections.abc import Iterator

from riverbank.model.document import Code, Text
from riverbank.text.modality import forbids
from riverbank.text.words import stance

_PROMPT = re.compile(r"\s*(?:[\w.@~:/-]*\$|PS>) +")
_CONTINUED = ("\\", "|", "&&", "||")
_COMPOUND = re.compile(r"^\s*(?:for|while|if|case|until)\s|<<-?\s*['\"]?\w|^#!", re.MULTILINE)
_PROGRAM = re.compile(r"(?:sudo +)?[a-z./][\w./-]*(?: +\S|$)")
_NOT_A_COMMAND = re.compile(r"\W*$|[\w-]+:(?: |$)")
_VERB = re.compile(r"\s+(?:is|was|does|has)\s+(?:not|no|in\w+|un\w+|dangerous)\b")
_CONDITION = re.compile(r"^(?:If|When)\b[^,]*,")
_OUTPUT = re.compile(r"\b(?:output|outputs|prints|shows|see|returns|like|result|log|logs|error|message)\b[^.]*$", re.I)


def commands_in_block(code: Code, lead_in: str) -> Iterator[Text]:
    """`lead_in` is the paragraph before the block. Output, comments and files aren't commands."""
    text = code.text
    lines = list(re.finditer(r"[^\n]+", text.plain))
    prompted = any(_PROMPT.match(line[0]) for line in lines)
    if not text.plain or (code.language not in stance.SHELLS | stance.QUERY_LANGUAGES | {"", "text"}):
        return
    if code.language in stance.QUERY_LANGUAGES or (
        code.language in stance.SHELLS and _COMPOUND.search(text.plain) and not prompted
    ):
        yield text
        return
    is_run = not stance.RUNNING.isdisjoint(re.findall(r"[\w-]+", lead_in.lower()))
    if not prompted and not is_run and _OUTPUT.search(lead_in.rstrip(".: ")):
        return
    if not prompted and code.language not in stance.SHELLS:
        looks_like_commands = all(_PROGRAM.match(line[0].strip()) and " " in line[0].strip() for line in lines[:1])
        if not (is_run or looks_like_commands) or re.search(r"^\s*[\w-]+ ?[:=] ", text.plain, re.MULTILINE):
            return
    start = None
    for line in lines:
        prompt = _PROMPT.match(line[0])
        if start is None and (prompt or not (prompted or line[0].lstrip().startswith("#"))):
            start = line.start() + (prompt.end() if prompt else 0)
        if start is not None and not line[0].rstrip().endswith(_CONTINUED):
            command = text.cut(start, line.end())
            if not _NOT_A_COMMAND.match(command.plain):
                yield command
            start = None


def commands_in_text(text: Text) -> Iterator[tuple[str, bool]]:
    """Yields each inline command that the text says to run or not to run, and whether it is forbidden."""
    for mark in text.marks:
        if mark.kind != "code" or mark.start < 0:
            continue
        code, before = text.plain[mark.start : mark.end].strip(), text.plain[: mark.start]
        words = re.findall(r"[\w-]+", before[-40:].lower())
        is_a_subject = words[-1:] == ["running"] and _VERB.match(text.plain, mark.end)  # "Running `x` is no use"
        if is_a_subject or code.isupper() or words[-2:] in (["instead", "of"], ["rather", "than"]):
            continue
        has_arguments = (
            " " in code and _PROGRAM.match(code) is not None and not re.search(r"\s[=<>!]=?\s|^\S+:\s", code)
        )
        is_introduced = bool(words) and (words[-1] in stance.TOOLING or before.rstrip().endswith(":"))
        if (words and words[-1] in stance.RUNNING and not text.plain[mark.end :].startswith(" command")) or (
            has_arguments and (is_introduced or not words or not stance.RUNNING.isdisjoint(words))
        ):
            yield code, forbids(_CONDITION.sub("", before))
