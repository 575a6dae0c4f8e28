"""Exports facts as Label Studio tasks, and reads Label Studio's export as verdicts."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel, TypeAdapter, ValidationError

from riverbank.errors import SourceError, UsageError
from riverbank.model.terms import digest
from riverbank.results.knowledge import Fact
from riverbank.results.pages import ReviewCard
from riverbank.results.reports import ExportReport
from riverbank.sources.atomic_write import writing
from riverbank.sources.decode import read_text
from riverbank.store.term_ids import storable

CONFIGURATION = """\
<View>
  <Header value="$claim" size="3"/>
  <Text name="about" value="$about"/>
  <Labels name="evidence" toName="text"><Label value="Evidence" background="#f5c518" hotkey="e"/></Labels>
  <Text name="text" value="$text"/>
  <Choices name="verdict" toName="text" choice="single-radio" required="true" showInline="true">
    <Choice value="Accept" hotkey="a"/>
    <Choice value="Reject" hotkey="r"/>
    <Choice value="Unsure" hotkey="s"/>
  </Choices>
  <TextArea name="note" toName="text" placeholder="Why (optional)" maxSubmissions="1" editable="true"/>
</View>
"""
_KINDS = {"Accept": "accept", "Reject": "reject"}


def fingerprint(fact: Fact) -> str:
    """Hashes what a reviewer judged: the claim and its quotes, regardless of their positions in the files."""
    return digest(fact.text, sorted({" ".join(piece.quote.split()) for piece in fact.evidence}))[:16]


def write_tasks(cards: list[ReviewCard], target: Path) -> ExportReport:
    tasks = target if target.suffix.lower() == ".json" else target / "tasks.json"
    texts = {tasks: json.dumps(list(map(_task, cards)), indent=1) + "\n", tasks.with_suffix(".xml"): CONFIGURATION}
    try:
        if (beside := tasks.with_suffix(".xml")).exists() and b'value="$claim"' not in beside.read_bytes():
            raise UsageError(f"{beside} is not a labelling configuration, and would be replaced. Choose another name.")
        tasks.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"Can't write {tasks}: {error.strerror}.") from error
    for path, text in texts.items():
        with writing(path) as file:
            file.write(text.encode())
    return ExportReport(len(cards), *map(str, texts))


def _task(card: ReviewCard) -> dict[str, Any]:
    fact, text, marks = card.fact, "", list[dict[str, Any]]()
    for setting in card.settings:
        text += f"{setting.path}:{setting.line}\n{setting.before}"
        value = {
            "start": len(text),
            "end": len(text) + len(setting.quote),
            "text": setting.quote,
            "labels": ["Evidence"],
        }
        marks.append(
            {"id": f"quote{len(marks)}", "from_name": "evidence", "to_name": "text", "type": "labels", "value": value}
        )
        text += f"{setting.quote}{setting.after}\n\n"
    about = [f"Status: {fact.status}. Confidence: {fact.confidence:.2f}."]
    about += [f"Accepting it rejects: {rival.text}" for rival in card.rivals]
    about += [f"Objection by {objection}" for objection in card.objections]
    data = {
        "claim": fact.text,
        "about": "\n".join(about),
        "text": text,
        "fact": fact.iri,
        "fingerprint": fingerprint(fact),
        "rivals": " ".join(rival.iri for rival in card.rivals),
    }
    return {"data": data, "predictions": [{"model_version": "riverbank", "result": marks}]}


class _Data(BaseModel):
    claim: str
    fact: str
    fingerprint: str
    rivals: str = ""


class _User(BaseModel):
    id: int
    email: str | None = None
    first_name: str | None = None
    last_name: str | None = None


class _Result(BaseModel):
    from_name: str = ""
    value: dict[str, Any] = {}


class _Annotation(BaseModel):
    completed_by: int | _User
    result: list[_Result]
    was_cancelled: bool = False
    created_at: str = ""
    updated_at: str | None = None


class _Task(BaseModel):
    data: _Data
    annotations: list[_Annotation]


class Labelled(NamedTuple):
    """One reviewer's verdict on one task. `key` is the same in every export, and `kind` None if they gave none."""

    key: str
    fact: str
    claim: str
    fingerprint: str
    rivals: frozenset[str]
    user: int
    reviewer: str
    kind: str | None
    note: str | None


def read_export(path: Path, names: Mapping[int, str]) -> list[Labelled]:
    """Reads an export. If a reviewer annotated a fact more than once, the latest annotation wins."""
    try:
        tasks = TypeAdapter(list[_Task]).validate_python(json.loads(read_text(path)))
    except SourceError as error:
        raise SourceError(f"{path}: {error}.") from None
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "the top"
        raise SourceError(
            f"{path}: it is not Label Studio's export of riverbank's tasks ({where}: {first['msg']}). "
            "Export as JSON, and not JSON-MIN."
        ) from None
    except (ValueError, RecursionError) as error:
        raise SourceError(f"{path}: it is not JSON: {error}.") from None
    found = sorted((pair for task in tasks for pair in _labelled(task, names)), key=lambda pair: pair[0])
    users = Counter(name for name, _ in {(one.reviewer, one.user) for _, one in found})
    return [
        one._replace(reviewer=f"{one.reviewer} (user {one.user})") if users[one.reviewer] > 1 else one
        for one in {(one.fact, one.user): one for _, one in found}.values()
    ]


def _labelled(task: _Task, names: Mapping[int, str]) -> Iterator[tuple[str, Labelled]]:
    data = task.data
    for annotation in task.annotations:
        user = annotation.completed_by
        user = _User(id=user) if isinstance(user, int) else user
        own_name = " ".join(filter(None, (user.first_name, user.last_name))) or user.email
        values = {one.from_name: one.value for one in annotation.result}
        choices, notes = values.get("verdict", {}).get("choices"), values.get("note", {}).get("text")
        kind = (
            _KINDS.get(str(choices[0]))
            if isinstance(choices, list) and choices and not annotation.was_cancelled
            else None
        )
        note = " ".join(map(str, notes)) if isinstance(notes, list) else ""
        yield (
            annotation.updated_at or annotation.created_at,
            Labelled(
                key=digest(data.fact, user.id, annotation.created_at, kind),
                fact=data.fact,
                claim=data.claim,
                fingerprint=data.fingerprint,
                rivals=frozenset(data.rivals.split()),
                user=user.id,
                reviewer=storable(names.get(user.id) or own_name or f"Label Studio user {user.id}"),
                kind=kind,
                note=storable(note).strip() or None,
            ),
        )
