"""Questions are read as people save them, and only those that ask the same are grouped."""

import json
from pathlib import Path

import pytest

from helpers import ROOT
from riverbank import SourceError
from riverbank.check.gaps.grouping import group
from riverbank.check.gaps.question_files import read_questions

CAFE, LEAVE = 'Where is the café, or "the bar"?', "How much leave do I get?"


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("a.txt", f"{CAFE}\r\n\r\n {LEAVE}\r\n{LEAVE}", "utf-16"),
        ("a.md", f"# Asked in May\n\n- [ ] {CAFE}\n1. {LEAVE}\n---\n* \x1b[1m{LEAVE}\x1b[0m\n", "utf-8-sig"),
        ("a.csv", f'Question\n"Where is the café, or ""the bar""?"\n{LEAVE},,\n{LEAVE}\n', "cp1252"),
        ("a.csv", f"Asked;;\n\nWho;Question;Count\nAda;{CAFE};\nBo;{LEAVE};2\n;Total;3\n", "utf-8"),
    ],
)
def test_a_list_gives_its_questions_and_nothing_else(name, text, encoding):
    Path(name).write_bytes(text.encode(encoding))
    assert {asking.wording: times for asking, times in read_questions(name).items()} == {CAFE: 1, LEAVE: 2}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"kind": "check", "claim": "It is so."}\n', "there is no question in it"),
        ('{"question": "Why?"}\nWho?\n', "line 2 is not a JSON object"),
        ('// exported\n{"question": "Why?"}\n', "line 1 is not a JSON object"),
        ("Ada,Why?\n", "line 1 has several columns"),
        ("question,count\nWhy?,some\n", "the `count` of line 2"),
        ("who,question\nAda,Why, though?\n", "line 2 has more cells"),
    ],
)
def test_a_file_that_could_be_misread_is_refused_with_the_cause(text, cause):
    Path("a.csv").write_text(text)
    with pytest.raises(SourceError, match=f"a.csv: {cause}"):
        read_questions("a.csv")


@pytest.mark.parametrize(
    "wordings",
    [
        ["Hi, can you tell me how to book flights? Thanks!", "HOW DO I BOOK A FLIGHT", "How can we book flights?"],
        ["What's the travel budget?", "What is our budget for travel?"],
        ["Can't I bring a dog?", "Can I not bring dogs"],
        ["Must I sign?", "Do I have to sign?", "Am I required to sign?"],
    ],
)
def test_wordings_that_ask_the_same_are_one_group(wordings):
    assert group(wordings, by_meaning=False) == [wordings]


@pytest.mark.parametrize("by_meaning", [False, True])
def test_questions_that_differ_are_never_merged(by_meaning):
    lines = (ROOT / "benchmarks/gaps/pairs.dev.jsonl").read_text(encoding="utf-8").splitlines()
    pairs = [case["questions"] for case in map(json.loads, lines) if not case["same"]] + [
        ["Was I paid?", "Did I pay?"],
        ["Who pays me?", "Who do I pay?"],
        ["Do I have a manager?", "Am I a manager?"],
        ["What does Kafka do?", "What is Kafka?"],
        ["Who manages Teams?", "Who manages teams?"],
        ["Is my plan covered?", "Is my plane covered?"],
        ["Can I delete 3 logs?", "Can I remove 4 logs?"],
        ["Can I delete logs?", "Can I not remove logs?"],
    ]
    assert [pair for pair in pairs if len(group(pair, by_meaning=by_meaning)) == 1] == []


def test_embeddings_confirm_a_synonym_or_keep_it_apart():
    same, apart = (
        ["How do I delete a branch?", "How do I remove a branch?"],
        ["Who keeps the book?", "Who keeps the schedule?"],
    )
    assert len(group(same, by_meaning=False)) == 2
    assert group(same + apart, by_meaning=True) == [same, apart[:1], apart[1:]]
