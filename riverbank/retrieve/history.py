"""Reads the earlier turns of a conversation, in the forms that chat libraries keep them in."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from riverbank.defaults import History
from riverbank.errors import UsageError
from riverbank.store.term_ids import storable

_USER, _ASSISTANT = ("user", "human"), ("assistant", "ai", "model", "chatbot")
_OTHERS = ("system", "developer", "tool", "function", "reasoning")
_CONTENT_KEYS = ("content", "blocks", "parts")
# A follow-up's subject is in the last few turns, and near their start.
_MOST_TURNS, _LONGEST_TURN = 6, 1000


class Turn(NamedTuple):
    is_user: bool
    text: str

    def __str__(self) -> str:
        return f"{'User' if self.is_user else 'Assistant'}: {self.text}"


def read_history(history: History) -> list[Turn]:
    """The latest turns of the user and the assistant. A system's or a tool's message is left out."""
    given = [history] if isinstance(history, str | Mapping) else history or ()
    if not isinstance(given, Iterable):
        raise UsageError("The history must be a list of the earlier turns.")
    turns = []
    for number, message in enumerate(given, 1):
        role, content = _role_and_content(message)
        if role not in (*_USER, *_ASSISTANT, *_OTHERS) or (role in _USER and content is None):
            raise UsageError(f"Turn {number} of the history is neither text nor a message with a role and content.")
        text = " ".join(storable(_text_of(content)[:_LONGEST_TURN]).split())
        if text and role not in _OTHERS:
            turns.append(Turn(role in _USER, text))
    return turns[-_MOST_TURNS:]


def _role_and_content(message: object) -> tuple[str, object]:
    """LangChain calls a message's role its type. Others call its content its blocks or its parts."""
    role: object
    content: object
    if isinstance(message, str):
        role, content = "user", message
    elif isinstance(message, tuple | list) and len(message) == 2:
        role, content = message
    else:
        role = _field(message, "role") or _field(message, "type")
        content = next((own for key in _CONTENT_KEYS if (own := _field(message, key)) is not None), None)
    named = role.lower().removesuffix("messagechunk") if isinstance(role, str) else ""
    return "tool" if named.endswith(("_call", "_output")) else named, content


def _text_of(content: object) -> str:
    """Of a list of blocks, those that are text."""
    blocks = content if isinstance(content, list) else [content]
    texts = (block if isinstance(block, str) else _field(block, "text") for block in blocks)
    return " ".join(text for text in texts if isinstance(text, str))


def _field(holder: object, name: str) -> object:
    return holder.get(name) if isinstance(holder, Mapping) else getattr(holder, name, None)
