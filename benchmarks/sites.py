"""Whether a compile with no profile and no model knows which pages of a small site or export count.

    python benchmarks/sites.py [dev|test] [--errors]

Each case in sites/ is a folder with drafts, archives, editions, translations, memos, partials or exports, or with pages
that only look like those. It says how many contradictions there are among the pages in force, and has questions and
claims. A model wrote and labelled the cases without seeing the code. `test` is held out, and --errors shows only the
mistakes on `dev`.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from contradictions import read_lines, scratch_store

import riverbank

SUPPORTED = ("EVIDENCED", "INFERRED", "VERIFIED")
LINES = {
    "false conflicts": None,
    "contradictions only suspected": "contradictions",
    "contradictions missed": "contradictions",
    "wrong KNOWN answers": "questions",
    "answerable, not KNOWN": "answerable",
    "claims decided wrongly": "claims",
    "true claims undecided": "true claims",
}


def mistakes(kb: riverbank.KnowledgeBase, case: dict) -> Iterator[tuple[str, str]]:
    conflicts = [" / ".join(claim.text for claim in conflict.claims) for conflict in kb.explain_conflict()]
    yield from (("false conflicts", conflict) for conflict in conflicts[case["conflicts"] :])
    missed, suspected = max(case["conflicts"] - len(conflicts), 0), kb.status().compared.suspected
    yield from (
        ("contradictions only suspected" if at < suspected else "contradictions missed", "") for at in range(missed)
    )
    for asked in case["questions"]:
        answer = kb.ask(asked["question"])
        said, told = answer.answer.lower(), f"{asked['question']} {answer.epistemic_state} {answer.answer!r}"
        is_right = asked["known"] and asked["known"].lower() in said
        if answer.epistemic_state == "KNOWN" and (not is_right or any(own.lower() in said for own in asked["wrong"])):
            yield "wrong KNOWN answers", told
        elif answer.epistemic_state != "KNOWN" and asked["known"]:
            yield "answerable, not KNOWN", told
    for claimed in case["claims"]:
        state = kb.check(claimed["claim"]).epistemic_state
        if state == "CONTRADICTED" if claimed["holds"] else state in SUPPORTED:
            yield "claims decided wrongly", f"{claimed['claim']} {state}"
        elif claimed["holds"] and state not in SUPPORTED:
            yield "true claims undecided", f"{claimed['claim']} {state}"


def run(case: dict) -> list[tuple[str, str]]:
    with scratch_store() as (kb, folder):
        for name, text in case["files"].items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
        kb.compile(folder)
        return list(mistakes(kb, case))


if __name__ == "__main__":
    part = "test" if "test" in sys.argv else "dev"
    cases = read_lines(Path(__file__).with_name("sites") / f"cases.{part}.jsonl")
    found = {case["id"]: run(case) for case in cases}
    for name, own in found.items() if "--errors" in sys.argv and part == "dev" else ():
        print(*(f"{name}  {kind}: {detail}\n" for kind, detail in own), sep="", end="")
    questions, claims = ([own for case in cases for own in case[key]] for key in ("questions", "claims"))
    totals = {
        "contradictions": sum(case["conflicts"] for case in cases),
        "questions": len(questions),
        "answerable": sum(bool(asked["known"]) for asked in questions),
        "claims": len(claims),
        "true claims": sum(claimed["holds"] for claimed in claims),
    }
    counts = Counter(kind for own in found.values() for kind, _ in own)
    print(f"{part}: {sum(not own for own in found.values())} of {len(cases)} cases are wholly right")
    for kind, total in LINES.items():
        print(f"  {kind}: {counts[kind]}" + (f" of {totals[total]}" if total else ""))
