"""The methods of KnowledgeBase that give verdicts and assumptions."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from riverbank.api.open_store import OpenStore
from riverbank.defaults import (
    PathLike,
)
from riverbank.errors import UsageError
from riverbank.read.entities import likely_duplicates
from riverbank.read.fixes import open_fixes
from riverbank.read.patching.patch import make_patch
from riverbank.read.reader import Reader
from riverbank.results.fixes import Fix, Patch
from riverbank.results.knowledge import Assumption, Explanation, Fact
from riverbank.results.reports import (
    Duplicate,
    Entity,
    ExportReport,
    ImportReport,
    Invalidation,
    ReviewItem,
)
from riverbank.review import actions, corrections, entity_verdicts, queue, verdicts
from riverbank.review.assumption_verdicts import add_assumption, set_validity
from riverbank.review.import_verdicts import apply_verdicts
from riverbank.review.label_studio import read_export
from riverbank.review.verdicts import Objection, Reviewer


class ReviewMethods(OpenStore):
    def review_queue(self, *, everything: bool = False, limit: int | None = None) -> list[ReviewItem]:
        """The doubtful facts, or with `everything` all with no verdict, ranked by how much a verdict would settle."""
        return self._read(queue.review_queue, limit, everything=everything)[0]

    def export_review(self, target: PathLike, *, everything: bool = False, limit: int | None = None) -> ExportReport:
        """Writes the review queue as tasks for Label Studio, and their labelling configuration.

        `target` is a folder for tasks.json and tasks.xml, or the name of a .json file.
        """
        return self._read(queue.export_queue, Path(target), limit, everything=everything)

    def import_review(self, file: PathLike, *, reviewers: Mapping[int, str] = {}) -> ImportReport:
        """Applies Label Studio's JSON export as verdicts, each once. `reviewers` names its users by their ids."""
        return self._review(apply_verdicts, read_export(Path(file), reviewers))

    def fixes(self, owner: str | None = None) -> list[Fix]:
        """The places that still state what a verdict has overruled, with the right words, in the order of the pages."""
        return self._read(open_fixes, owner)

    def patch(self, owner: str | None = None) -> Patch:
        """The fixes as a diff for `git apply`, and why any is left out. It reads their files, and changes none."""
        return self._read(make_patch, owner)

    def rivals(self, fact: str) -> list[Fact]:
        """What accepting a fact would reject."""
        return self._read(actions.rivals, fact)

    def latest_verdict(self) -> int:
        """The id of the store's latest verdict, or 0. Later ones have higher ids."""
        return self._read(actions.latest_verdict)

    def accept(
        self, fact: str, *, by: str | None = None, note: str | None = None, expect: str | None = None
    ) -> list[Fact]:
        """Verifies a fact and rejects its present rivals. Returns the fact, then the rivals."""
        return self._review(actions.rule_on, verdicts.accept, fact, Reviewer.of(by, note), expect)

    def reject(
        self, fact: str, *, by: str | None = None, note: str | None = None, expect: str | None = None
    ) -> list[Fact]:
        """Deprecates a fact, whatever the sources say."""
        return self._review(actions.rule_on, verdicts.reject, fact, Reviewer.of(by, note), expect)

    def correct(
        self, fact: str, value: str, *, by: str | None = None, note: str | None = None, expect: str | None = None
    ) -> list[Fact]:
        """Rejects a fact, and verifies one with the right value. For a statement, `value` is its whole right text.

        Returns the new fact, then what was rejected, which includes the sides of its conflict that still disagree.
        Any other claim that disagrees is left in conflict with it.
        """
        return self._review(corrections.correct, fact, value, Reviewer.of(by, note), expect)

    def add_fact(
        self, subject: str, predicate: str, value: str, *, by: str | None = None, note: str | None = None
    ) -> list[Fact]:
        """States and verifies a fact that was missed. Any claim that disagrees is left in conflict with it."""
        return self._write(corrections.add, subject, predicate, value, Reviewer.of(by, note))

    def undo(
        self, fact: str, *, by: str | None = None, note: str | None = None, verdict: int | None = None
    ) -> list[Fact]:
        """Undoes the latest verdict on a fact, and those given with it. Returns the facts that they were about.

        With `verdict`, it raises StaleVerdictError unless the latest has that id.
        """
        return self._review(actions.rule_on, partial(verdicts.undo, meant=verdict), fact, Reviewer.of(by, note))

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
        return self._review(actions.dismiss, named, Reviewer.of(by, note), expect)

    def confirm(
        self, one: str, other: str, *, by: str | None = None, note: str | None = None, expect: str | None = None
    ) -> list[Fact]:
        """Opens a conflict between two statements, whether or not it was suspected. It lasts while both exist."""
        return self._review(actions.confirm, one, other, Reviewer.of(by, note), expect)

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
        return self._review(actions.argue, fact, Objection(objection, rebuttal, strength), Reviewer.of(by), expect)

    def merge_entities(self, one: str, other: str, *, by: str | None = None, note: str | None = None) -> Entity:
        return self._write(entity_verdicts.merge, one, other, Reviewer.of(by, note))

    def split_entity(
        self,
        name: str,
        other: str | None = None,
        *,
        by: str | None = None,
        note: str | None = None,
        source: str | None = None,
    ) -> list[Entity]:
        """Splits a name from another of its entity's names, or from all of them. Returns the resulting entities.

        With `source`, a path pattern, the entity's names stand for another thing in the sources that match.
        """
        if source is None:
            return self._write(entity_verdicts.split, name, other, Reviewer.of(by, note))
        if other is not None:
            raise UsageError("Split from another name, or by source, not both.")
        return self._write(entity_verdicts.split_by_source, name, source, Reviewer.of(by, note))

    def undo_entities(self, name: str, *, by: str | None = None) -> list[Entity]:
        """Undoes the latest merge or split of an entity. Returns the entities that its names then stand for."""
        return self._write(entity_verdicts.undo, name, Reviewer.of(by))

    def suggest_merges(self, limit: int | None = None) -> list[Duplicate]:
        """Pairs of entities whose names are alike, the likeliest first."""
        return self._read(likely_duplicates, limit)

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
        return self._write(add_assumption, text, id, scope, impact, Reviewer.of(by).name)

    def invalidate_assumption(self, id: str, *, by: str | None = None, note: str | None = None) -> Invalidation:
        """Disputes the unverified facts that have no other support, and lists every fact that depended on it."""
        return self._write(set_validity, id, Reviewer.of(by, note), valid=False)

    def restore_assumption(self, id: str, *, by: str | None = None) -> Invalidation:
        return self._write(set_validity, id, Reviewer.of(by), valid=True)
