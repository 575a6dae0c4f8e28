"""Notes the rejected statements that a compile no longer finds in a page, and what took their place."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from riverbank.settle.change import Change
from riverbank.store.session import Session
from riverbank.store.statement_words import read_words
from riverbank.text.edits import Wording, pair_edits


class FixCloser:
    """Make it before the `replaced` sources lose their evidence, and call `close` once verdicts have been carried over.

    `renamed` maps the id of each source that is about to go to the id of the one that its file has become.
    """

    def __init__(self, session: Session, replaced: Collection[int], renamed: Mapping[int, int]) -> None:
        self._session, self._replaced, self._renamed = session, replaced, renamed
        self._open = session.fixes.open_in(ids=replaced) if replaced and session.fixes.has_rejections() else []
        self._before: dict[int, set[int]] = defaultdict(set)
        sources = {fix.source for fix in self._open}
        for source, statement in session.rewordings.statements_in(ids=sources) if sources else ():
            self._before[renamed.get(source, source)].add(statement)

    def close(self, change: Change) -> int:
        """Returns how many fixes it closed."""
        if not self._open or change.run is None:
            return 0
        queries = self._session.fixes
        still_open = {fix[:2] for fix in queries.open_in(ids={*self._replaced, *self._before})}
        moved = [fix._replace(source=self._renamed.get(fix.source, fix.source)) for fix in self._open]
        arrived = {statement for _, statement in still_open.difference(fix[:2] for fix in moved)}
        gone = [fix for fix in moved if fix[:2] not in still_open]
        stated = self._session.rewordings.statements_in(ids=self._before)
        added = [(source, statement) for source, statement in stated if statement not in self._before[source]]
        words = read_words(self._session, {fix.statement for fix in gone} | {statement for _, statement in added})
        olds, news = (
            [Wording(words[statement].text, words[statement].scope.text, [source]) for source, statement in side]
            for side in ([fix[:2] for fix in gone], added)
        )
        successors = {old: added[new] for old, new in pair_edits(olds, news).items()}
        rows = []
        places: set[tuple[int, int]] = set()
        for at, fix in enumerate(gone):
            successor = successors.get(at)
            # An edit that mends only a typo takes the rejection with it, and so does a move to another page.
            if successor in still_open or (successor is None and fix.statement in arrived):
                continue
            rows.append((fix.source, fix.statement, successor[1] if successor else 0, fix.opened_at, fix.edition))
            places.update((fix.source, start) for start in fix.starts)
        queries.close(rows, run=change.run)
        return len(places)
