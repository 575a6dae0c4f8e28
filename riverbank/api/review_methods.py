"""The methods of KnowledgeBase that give verdicts and assumptions."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from riverbank.api.open_store import OpenStore
from riverbank.defaults import (
    PathLike,
)
from riverbank.errors import UsageError
from riverbank.lazy import LazyModule, lazy_modules
from riverbank.read.reader import Reader
from riverbank.results.fixes import Fix, Patch
from riverbank.results.knowledge import Assumption, Explanation, Fact

if TYPE_CHECKING:
    from riverbank.read import entities, fixes
    from riverbank.read.patching import patch
    from riverbank.results import reports
    from riverbank.review import (
        actions,
        assumption_verdicts,
        corrections,
        entity_verdicts,
        import_verdicts,
        label_studio,
        queue,
        verdicts,
    )
else:
    reports = LazyModule("riverbank.results.reports")
    entities, fixes = lazy_modules("riverbank.read", "entities", "fixes")
    patch = LazyModule("riverbank.read.patching.patch")
    actions, assumption_verdicts, corrections, entity_verdicts, import_verdicts, label_studio, queue, verdicts = (
        lazy_modules(
            "riverbank.review",
            "actions",
            "assumption_verdicts",
            "corrections",
            "entity_verdicts",
            "import_verdicts",
            "label_studio",
            "queue",
            "verdicts",
        )
    )


class ReviewMethods(OpenStore):
    def review_queue(self, *, everything: bool = False, limit: int | None = None) -> list[reports.ReviewItem]:
        """The doubtful facts, or with `everything` all with no verdict, ranked by how much a verdict would settle."""
        return self._read(queue.review_queue, limit, everything=everything)[0]

    def export_review(
        self, target: PathLike, *, everything: bool = False, limit: int | None = None
    ) -> reports.ExportReport:
        """Writes the review queue as tasks for Label Studio, and their labelling configuration.

        `target` is a folder for tasks.json and tasks.xml, or the name of a .json file.
        """
        return self._read(queue.export_queue, Path(target), limit, everything=everything)

    def import_review(self, file: PathLike, *, reviewers: Mapping[int, str] = {}) -> reports.ImportReport:
        """Applies Label Studio's JSON export as verdicts, each once. `reviewers` names its users by their ids."""
        return self._review(import_verdicts.apply_verdicts, label_studio.read_export(Path(file), reviewers))

    def fixes(self, owner: str | None = None) -> list[Fix]:
        """The places that still state what a verdict has overruled, with the right words, in the order of the pages."""
        return self._read(fixes.open_fixes, owner)

    def patch(self, owner: str | None = None) -> Patch:
        """The fixes as a diff for `git apply`, and why any is left out. It reads their files, and changes none."""
        return self._read(patch.make_patch, owner)

    def rivals(self, fact: str) -> list[Fact]:
        """What accepting a fact would reject."""
        return self.rivals_of_each([fact])[fact]

    def rivals_of_each(self, facts: Iterable[str]) -> dict[str, list[Fact]]:
        """As `rivals` for each of the facts, and much quicker than a call for each."""
        return self._read(actions.rivals, facts)

    def latest_verdict(self) -> int:
        """The id of the store's latest verdict, or 0. Later ones have higher ids."""
        return self._read(actions.latest_verdict)

    def accept(
        self, fact: str, *, by: str | None = None, note: str | None = None, expect: str | None = None
    ) -> list[Fact]:
        """Verifies a fact and rejects its present rivals. Returns the fact, then the rivals."""
        return self._review(actions.rule_on, verdicts.accept, fact, verdicts.Reviewer.of(by, note), expect)

    def reject(
        self, fact: str, *, by: str | None = None, note: str | None = None, expect: str | None = None
    ) -> list[Fact]:
        """Deprecates a fact, whatever the sources say."""
        return self._review(actions.rule_on, verdicts.reject, fact, verdicts.Reviewer.of(by, note), expect)

    def correct(
        self, fact: str, value: str, *, by: str | None = None, note: str | None = None, expect: str | None = None
    ) -> list[Fact]:
        """Rejects a fact, and verifies one with the right value. For a statement, `value` is its whole right text.

        Returns the new fact, then what was rejected, which includes the sides of its conflict that still disagree.
        Any other claim that disagrees is left in conflict with it.
        """
        return self._review(corrections.correct, fact, value, verdicts.Reviewer.of(by, note), expect)

    def add_fact(
        self, subject: str, predicate: str, value: str, *, by: str | None = None, note: str | None = None
    ) -> list[Fact]:
        """States and verifies a fact that was missed. Any claim that disagrees is left in conflict with it."""
        return self._write(corrections.add, subject, predicate, value, verdicts.Reviewer.of(by, note))

    def undo(
        self, fact: str, *, by: str | None = None, note: str | None = None, verdict: int | None = None
    ) -> list[Fact]:
        """Undoes the latest verdict on a fact, and those given with it. Returns the facts that they were about.

        With `verdict`, it raises StaleVerdictError unless the latest has that id.
        """
        return self._review(
            actions.rule_on, partial(verdicts.undo, meant=verdict), fact, verdicts.Reviewer.of(by, note)
        )

    def dismiss(
        self,
        one: str,
        other: str | None = None,
        *more: str,
        by: str | None = None,
        note: str | None = None,
        expect: str | None = None,
    ) -> list[Fact]:
        """Records that statements in an open or suspected conflict are all true. It lasts while they exist.

        One statement stands for the whole open conflict that it is in.
        """
        named = [one, *([] if other is None else [other]), *more]
        return self._review(actions.dismiss, named, verdicts.Reviewer.of(by, note), expect)

    def confirm(
        self, one: str, other: str, *, by: str | None = None, note: str | None = None, expect: str | None = None
    ) -> list[Fact]:
        """Opens a conflict between two statements, whether or not it was suspected. It lasts while both exist."""
        return self._review(actions.confirm, one, other, verdicts.Reviewer.of(by, note), expect)

    def argue(
        self,
        fact: str,
        objection: str | None = None,
        rebuttal: str | None = None,
        *,
        strength: float | None = None,
        by: str | None = None,
        expect: str | None = None,
    ) -> Explanation:
        """An objection with no rebuttal disputes the fact. A rebuttal alone answers the latest open objection."""
        return self._review(
            actions.argue, fact, verdicts.Objection(objection, rebuttal, strength), verdicts.Reviewer.of(by), expect
        )

    def merge_entities(self, one: str, other: str, *, by: str | None = None, note: str | None = None) -> reports.Entity:
        return self._write(entity_verdicts.merge, one, other, verdicts.Reviewer.of(by, note))

    def split_entity(
        self,
        name: str,
        other: str | None = None,
        *,
        by: str | None = None,
        note: str | None = None,
        source: str | None = None,
    ) -> list[reports.Entity]:
        """Splits a name from another of its entity's names, or from all of them. Returns the resulting entities.

        With `source`, a path pattern, the entity's names stand for another thing in the sources that match.
        """
        if source is None:
            return self._write(entity_verdicts.split, name, other, verdicts.Reviewer.of(by, note))
        if other is not None:
            raise UsageError("Split from another name, or by source, not both.")
        return self._write(entity_verdicts.split_by_source, name, source, verdicts.Reviewer.of(by, note))

    def undo_entities(self, name: str, *, by: str | None = None) -> list[reports.Entity]:
        """Undoes the latest merge or split of an entity. Returns the entities that its names then stand for."""
        return self._write(entity_verdicts.undo, name, verdicts.Reviewer.of(by))

    def suggest_merges(self, limit: int | None = None) -> list[reports.Duplicate]:
        """Pairs of entities whose names are alike, the likeliest first."""
        return self._read(entities.likely_duplicates, limit)

    def assumptions(self) -> list[Assumption]:
        return self._read(Reader.assumptions, None)

    def add_assumption(
        self,
        text: str,
        *,
        id: str | None = None,
        scope: str | None = None,
        impact: str | None = None,
        by: str | None = None,
    ) -> Assumption:
        """`scope` is a path pattern for the sources that depend on the assumption. Without one, all do."""
        return self._write(assumption_verdicts.add_assumption, text, id, scope, impact, verdicts.Reviewer.of(by).name)

    def invalidate_assumption(self, id: str, *, by: str | None = None, note: str | None = None) -> reports.Invalidation:
        """Disputes the unverified facts that have no other support, and lists every fact that depended on it."""
        return self._write(assumption_verdicts.set_validity, id, verdicts.Reviewer.of(by, note), valid=False)

    def restore_assumption(self, id: str, *, by: str | None = None) -> reports.Invalidation:
        return self._write(assumption_verdicts.set_validity, id, verdicts.Reviewer.of(by), valid=True)
