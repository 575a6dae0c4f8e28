"""Plays the llm judge's model, with a fixed rule in the place of a reader."""

import json
import re
from itertools import combinations

_LINE = re.compile(r"^(\w{4}) (?:\(section \d+\) )?(.*)$", re.MULTILINE)
_VALUE = re.compile(r"\d+")


def by_numbers(left, right):
    """Two statements clash if they share a word in capitals and have different numbers."""
    shared = set(re.findall(r"\b[A-Z]{3,}\b", left)) & set(re.findall(r"\b[A-Z]{3,}\b", right))
    return "conflict" if shared and _VALUE.findall(left) != _VALUE.findall(right) else None


def lines_of(text):
    """Each statement's text by its label."""
    return dict(_LINE.findall(text.rpartition("=== statements ")[2]))


def is_a_reading(text):
    return text.startswith("=== to check ")


def reply_to(text, ruling=by_numbers):
    """`ruling` gives None for two statements that a reading lets pass."""
    lines = lines_of(text)
    if is_a_reading(text):
        pairs = (pair for pair in combinations(lines, 2) if ruling(*sorted(lines[label] for label in pair)))
        return {"findings": [{"question": "Which?", "positions": [[left], [right]]} for left, right in pairs]}
    pairs = re.findall(r"(\w{4}) and (\w{4})", text.rpartition("Pairs: ")[2])
    return {"cases": [_case(sorted(pair, key=lines.get), lines, ruling) for pair in pairs]}


def _case(pair, lines, ruling):
    quotes = [found[0] if (found := _VALUE.search(lines[label])) else lines[label] for label in pair]
    return {
        "question": "How many?",
        "positions": [
            {"value": quote, "statements": [{"id": label, "quote": quote}]}
            for label, quote in zip(pair, quotes, strict=True)
        ],
        "reason": f"One says {quotes[0]} and the other {quotes[1]}.",
        "reconciliation": "They could be for different teams.",
        "why_it_fails": "Neither names a team.",
        "ruling": ruling(*(lines[label] for label in pair)) or "reconciled",
        "edit": {"id": pair[0], "text": lines[pair[0]].replace(quotes[0], quotes[1])},
    }


def as_script(ruling=by_numbers):
    return lambda request: json.dumps(reply_to(request.text, ruling))


def replies_to(requests, ruling=by_numbers):
    return [{"custom_id": request.custom_id, "reply": reply_to(request.text, ruling)} for request in requests]


def answer_all(kb, ruling=by_numbers):
    """Answers until no request waits, and returns how many there were."""
    answered = 0
    while requests := kb.next_requests():
        assert kb.submit_replies(replies_to(requests, ruling), model="reader").problems == []
        answered += len(requests)
    return answered
