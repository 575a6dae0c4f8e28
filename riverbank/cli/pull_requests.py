"""Findings as a Markdown comment, and as the commands with which a GitHub workflow annotates lines."""

import re
from collections import Counter
from collections.abc import Sequence

from riverbank.cli.terminal import one_line
from riverbank.results.reports import Finding
from riverbank.text.counts import counted

# GitHub takes a comment of at most 65,536 characters.
_MOST_FINDINGS, _LONGEST_MESSAGE = 50, 800
# It shows this many annotations of each level for a step, and drops the rest in silence.
_MOST_ANNOTATIONS = 10
# A workflow finds its earlier comment by this line.
_MARKER = "<!-- riverbank lint -->"
_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}


def as_markdown(findings: Sequence[Finding], *, are_new: bool) -> str:
    what = "new finding" if are_new else "finding"
    lines = [f"### riverbank: {counted(len(findings), what) if findings else f'no {what}s'}", ""]
    lines += [
        f"- **{one.severity}** ({one.rule}) {_code(one_line(f'{one.path}:{one.line}', 300))}: "
        f"{_code(one_line(one.message, _LONGEST_MESSAGE))}"
        for one in findings[:_MOST_FINDINGS]
    ]
    if len(findings) > _MOST_FINDINGS:
        lines += ["", f"And {len(findings) - _MOST_FINDINGS:,} more, which `--format text` lists."]
    if hidden := _hidden(findings):
        lines += ["", hidden]
    return "\n".join(lines).rstrip() + f"\n\n{_MARKER}\n"


def _hidden(findings: Sequence[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    if max(counts.values(), default=0) <= _MOST_ANNOTATIONS:
        return ""
    counts["note"] += 1  # the annotation that says this
    left_out = sum(max(count - _MOST_ANNOTATIONS, 0) for count in counts.values())
    return (
        f"GitHub shows only {_MOST_ANNOTATIONS} annotations of each level, and so hides {left_out:,} of these "
        f"{len(findings):,} findings. The step's log has them all."
    )


def _code(text: str) -> str:
    """Only in a code span does GitHub leave alone every mention, link and issue number in a document's words."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if len(fence) > 1 else f"`{text}`"


def as_annotations(findings: Sequence[Finding]) -> str:
    notice = f"::notice title=riverbank::{hidden}\n" if (hidden := _hidden(findings)) else ""
    return notice + "".join(
        f"::{_LEVELS[one.severity]} file={_property(one.path)},line={one.line},title=riverbank {one.rule}"
        f"::{_data(one.message)}\n"
        for one in findings
    )


def _data(text: str) -> str:
    return one_line(text, 4000).replace("%", "%25")


def _property(text: str) -> str:
    return text.replace("%", "%25").translate({ord(one): f"%{ord(one):02X}" for one in "\r\n:,"})
