"""Findings as SARIF 2.1.0, which code-scanning services show beside the lines of a pull request."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from riverbank.read.lint import RULES
from riverbank.results.reports import Finding


def as_sarif(findings: Sequence[Finding]) -> dict[str, Any]:
    rules = [
        {
            "id": name,
            "shortDescription": {"text": summary},
            "fullDescription": {"text": f"{summary} {advice}"},
            "help": {"text": advice, "markdown": advice},
        }
        for name, (summary, advice) in RULES.items()
    ]
    driver = {"name": "riverbank", "version": version("riverbank"), "rules": rules}
    runs = [{"tool": {"driver": driver}, "results": list(map(_result, findings))}]
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": runs}


def _result(finding: Finding) -> dict[str, Any]:
    uri = f"{'file://' if finding.path.startswith('/') else ''}{quote(finding.path)}"
    place = {"artifactLocation": {"uri": uri}, "region": {"startLine": finding.line}}
    # In a SARIF message, square brackets make a link.
    text = finding.message.replace("[", "\\[").replace("]", "\\]")
    return {
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": {"text": text},
        "locations": [{"physicalLocation": place}],
    }
