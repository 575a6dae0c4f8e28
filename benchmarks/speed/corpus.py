"""Writes the documents to time, and gives questions and claims about them."""

import json
import re
import shutil
import string
from collections import Counter
from pathlib import Path
from typing import NamedTuple

# So many words are the same in every copy. They keep the grammar, and most units and verbs.
COMMON_WORDS = 400
# Not the name of an HTML tag or entity.
_WORD = re.compile(r"(?<![<&])(?<!</)\b[A-Za-z]{3,}\b")


class Corpus(NamedTuple):
    """Each claim bears on the question at its position. `page` is one of middling size."""

    folder: Path
    page: Path
    questions: list[str]
    claims: list[str]


def read_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def respelt(text: str, copy: int, common: set[str]) -> str:
    """Shifts the letters of the rarer words, so that each copy says other things about other names."""
    lower = string.ascii_lowercase
    shifted = lower[copy:] + lower[:copy]
    shift = str.maketrans(lower + lower.upper(), shifted + shifted.upper())
    return _WORD.sub(lambda word: word[0] if word[0].lower() in common else word[0].translate(shift), text)


def write_corpus(data: Path, folder: Path, copies: int, most_pages: int | None) -> Corpus:
    if data.name == "guidebook":
        files = sorted(data.rglob("*.md"))
        pages = {str(file.relative_to(data)): file.read_text(encoding="utf-8") for file in files}
        cases = read_lines(Path(__file__).with_name("guidebook.jsonl"))
    else:
        pages = {document["id"]: document["text"] for document in read_lines(data / "documents.jsonl")}
        cases = [{"claim": case["answer"], **case} for case in read_lines(data / "cases.jsonl") if case.get("answer")]
    if not pages:
        raise SystemExit(f"There are no pages in {data}.")
    counts = Counter(word for text in pages.values() for word in dict.fromkeys(_WORD.findall(text.lower())))
    common = {word for word, _ in counts.most_common(COMMON_WORDS)}
    names = list(pages)[:most_pages]
    shutil.rmtree(folder, ignore_errors=True)
    for copy in range(copies):
        for name in names:
            file = folder / f"copy-{string.ascii_lowercase[copy]}" / name if copy else folder / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(respelt(pages[name], copy, common), encoding="utf-8")
    if (data / "CODEOWNERS").exists():
        shutil.copy(data / "CODEOWNERS", folder)
    middling = sorted(names, key=lambda name: len(pages[name]))[len(names) // 2]
    return Corpus(folder, folder / middling, [case["question"] for case in cases], [case["claim"] for case in cases])
