"""The commands in code blocks and in running text."""

import re
from collections.abc import Iterator

from riverbank.model.amounts import one_of
from riverbank.model.document import Code, Text
from riverbank.text.words import grammar, stance

_PROMPT = re.compile(r"\s*(?:[\w.@~:/-]*\$|PS>) +")
_CONTINUED = ("\\", "|", "&&", "||")
_COMPOUND = re.compile(r"^\s*(?:for|while|if|case|until)\s|<<-?\s*['\"]?\w|^#!", re.MULTILINE)
_PROGRAM = re.compile(r"(?:sudo +)?[a-z./][\w./-]*(?: +\S|$)")
_NOT_A_COMMAND = re.compile(r"\W*$|[\w-]+:(?: |$)")
_WARNING, _PROHIBITED = (
    re.compile(rf"(?<!not )(?<!n't )\b{one_of(words)}\b", re.IGNORECASE)
    for words in (stance.WARNINGS, stance.PROHIBITED)
)
# What is done "to avoid data loss", or "if the build is not allowed", is to be done.
_PURPOSE = re.compile(
    r"\b(?:(?<!things )(?<!what )(?<!actions )(?<!practices )to avoid|so that|if|when|unless)\b.*", re.IGNORECASE
)
_OUTPUT = re.compile(r"\b(?:output|outputs|prints|shows|see|returns|like|result|log|logs|error|message)\b[^.]*$", re.I)


def forbids(words: str) -> bool:
    """Whether the last clause of the words warns against what follows, or their last sentence points at it and does."""
    sentence = re.split(r"[.;!]\s", words.replace("’", "'").rstrip(".:! "))[-1]
    clauses = re.split(r",\s|\bbut\b", sentence)
    pointing = [one for one in clauses if not stance.POINTING.isdisjoint(one.lower().split())]
    return any(_warns(_PURPOSE.sub("", one)) for one in pointing or clauses[-1:])


def _warns(clause: str) -> bool:
    is_a_sentence = not grammar.FINITE.isdisjoint(clause.lower().split()) or "following" in clause
    return bool(_WARNING.search(clause) or (is_a_sentence and _PROHIBITED.search(clause)) or names_prohibitions(clause))


def names_prohibitions(label: str) -> bool:
    """ "Prohibited actions" does, and "403 Forbidden" doesn't."""
    rest, found = _PROHIBITED.subn("", re.sub(r"^[\d.]+[.)] ", "", label.lower()))
    return bool(found) and (grammar.FUNCTION_WORDS | stance.ACTS).issuperset(re.findall(r"\w+", rest))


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
    """Each stretch of inline code that the text says to run, or not to."""
    for mark in text.marks:
        if mark.kind != "code" or mark.start < 0:
            continue
        code, before = text.plain[mark.start : mark.end].strip(), text.plain[: mark.start]
        words = re.findall(r"[\w-]+", before[-40:].lower())
        has_arguments = (
            " " in code and _PROGRAM.match(code) is not None and not re.search(r"\s[=<>!]=?\s|^\S+:\s", code)
        )
        is_introduced = bool(words) and (words[-1] in stance.TOOLING or before.rstrip().endswith(":"))
        if (words and words[-1] in stance.RUNNING and not text.plain[mark.end :].startswith(" command")) or (
            has_arguments and (is_introduced or not words or not stance.RUNNING.isdisjoint(words))
        ):
            yield code, forbids(before)
