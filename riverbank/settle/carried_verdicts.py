"""Carries verdicts over edits: onto a statement that means the same, and otherwise into the review queue."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

from riverbank.model.statements import ScopedText
from riverbank.settle.change import Change
from riverbank.settle.passes import settle
from riverbank.store.queries.statements import FactOfStatement
from riverbank.store.session import Session
from riverbank.store.statement_words import read_words
from riverbank.text.edits import Wording, pair_edits
from riverbank.text.same_meaning import fills_blanks, means_the_same
from riverbank.text.stems import STOP_WORDS, plain_words
from riverbank.text.ticks import in_words

# The ids of an old statement and of one that was made of it.
Succession = tuple[int, int]
# A statement that has this share of a vanished one's words is shown that one's verdict.
_MOST_WORDS = 0.8


class VerdictCarrier:
    """Make it before the `replaced` sources lose their evidence, and call `carry` once their successors are settled.

    `renamed` maps the id of each source that is about to go to the id of the one that its file has become.
    """

    def __init__(self, session: Session, replaced: Collection[int], renamed: dict[int, int]) -> None:
        self._session = session
        self._before: dict[int, set[int]] = defaultdict(set)
        self._gave: dict[int, list[FactOfStatement]] = defaultdict(list)
        ruled = session.rewordings.ruled_statements() if replaced else []
        self._ruled = {statement for statement, _ in ruled}
        # What no source states any more may come back, mended, in any file.
        self._orphans = {statement for statement, is_stated in ruled if not is_stated}
        if self._ruled:
            sources = [*replaced, *(old for old, new in renamed.items() if new in replaced)]
            for source, statement in session.rewordings.statements_in(ids=sources):
                self._before[renamed.get(source, source)].add(statement)
            for row in session.statements.facts_read_from(ids=self._ruled & set().union(*self._before.values())):
                self._gave[row.statement].append(row)

    def carry(self, stated: Collection[tuple[int, int]], change: Change) -> None:
        """`stated` pairs each of the new sources with each of its statements."""
        if not self._ruled:
            return
        now: dict[int, set[int]] = defaultdict(set)
        for source, statement in stated:
            now[source].add(statement)
        added = _by_statement({source: own - self._before.get(source, set()) for source, own in now.items()})
        removed = _by_statement({source: own - now.get(source, set()) for source, own in self._before.items()})
        olds = self._orphans.union(self._ruled.intersection(removed)).difference(added)
        ruled_on = set(self._over_edits(olds, removed, dict(added), change) if olds and added else ())
        # A partial's rejected line stays rejected on a page that has come to include it.
        readings = self._session.rewordings.other_readings(ids=self._ruled.intersection(change.recorded))
        for old, new in (pair for pair in readings if pair[1] in added):
            ruled_on.update(self._copy_rejections(old, new))
        if ruled_on:
            following = Change.by_verdict(change.actor, ruled_on)
            following.run = change.run
            settle(self._session, following)

    def _over_edits(
        self, olds: set[int], removed: dict[int, set[int]], added: dict[int, set[int]], change: Change
    ) -> Iterator[int]:
        """Yields the claims that have taken over verdicts."""
        edited = {source for old in olds for source in removed.get(old, ())}
        removed = {old: sources for old, sources in removed.items() if not edited.isdisjoint(sources)}
        words = read_words(self._session, olds.union(removed)) | {new: change.recorded[new].words for new in added}
        # An earlier release stored ticks and crosses as they were written.
        words = {statement: in_words(stored) for statement, stored in words.items()}
        same = [pair for pair in _alike(olds, added, words) if means_the_same(words[pair[0]], words[pair[1]])]
        same += _splits(olds.difference(old for old, _ in same), removed, added, words)
        for old, new in same:
            removed.pop(old, None)
            added.pop(new, None)
        reworded: list[Succession] = []
        for old, new in (pair for pair in _edits(removed, added, words) if pair[0] in olds):
            (same if means_the_same(words[old], words[new]) else reworded).append((old, new))
        unpaired = olds.difference(old for old, _ in (*same, *reworded))
        successions = [*reworded, *_rearranged(unpaired, added, words)]
        # An edit of the very words that were rejected is what the verdict asked for.
        rejected = {old: words[old].text[slice(*span)] for old, span in self._session.fixes.rejected_words(ids=olds)}
        lapsed = [(old, new) for old, new in successions if _has_words(words[new].text, rejected.get(old, ""))]
        self._session.rewordings.add_rewordings(lapsed)
        yield from (claim for pair in same for claim in self._copy(*pair))
        for old, new in (pair for pair in same if rejected.get(pair[0])):
            if len(found := _places_of(rejected[old], words[new].text)) == 1:
                self._session.fixes.carry_words(old=old, new=new, start=found[0].start(), end=found[0].end())
        # A row whose blanks are filled, as by reading a picture or a merged cell, still says what was rejected.
        for old, new in (pair for pair in reworded if fills_blanks(words[pair[0]], words[pair[1]])):
            yield from self._copy_rejections(old, new)

    def _copy_rejections(self, old: int, new: int) -> list[int]:
        return self._session.rewordings.copy_verdicts(old=old, new=new, only_rejections=True)

    def _copy(self, old: int, new: int) -> Iterator[int]:
        """Copies the verdicts on a statement and on the facts read from it. Yields the claims that they are now on."""
        queries = self._session.rewordings
        queries.inherit_rewordings(old=old, new=new)
        yield from queries.copy_pair_verdicts(old=old, new=new)
        yield from queries.copy_verdicts(old=old, new=new, only_rejections=False)
        before, after = self._gave[old], self._session.statements.facts_read_from(ids=[new])
        for predicate in {row.predicate for row in before}:
            olds, news = ({row.fact for row in rows if row.predicate == predicate} for rows in (before, after))
            if len(olds - news) == len(news - olds) == 1:
                yield from queries.copy_verdicts(old=min(olds - news), new=min(news - olds), only_rejections=False)
        # Mending a word can let the rules find a fact that they had missed.
        unseen = {row.fact for row in after}.difference(row.fact for row in before)
        for fact in self._session.statements.facts_resting_on(ids=[new], facts=unseen):
            yield from self._copy_rejections(new, fact.id)


def _has_words(text: str, words: str) -> bool:
    return not words or bool(_places_of(words, text))


def _places_of(words: str, text: str) -> list[re.Match[str]]:
    return list(re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", text, re.IGNORECASE))


def _by_statement(statements: dict[int, set[int]]) -> dict[int, set[int]]:
    sources: dict[int, set[int]] = defaultdict(set)
    for source, own in statements.items():
        for statement in own:
            sources[statement].add(source)
    return dict(sources)


def _alike(olds: Collection[int], news: Collection[int], words: dict[int, ScopedText]) -> Iterator[Succession]:
    """The pairs, from any two files, whose words have the same initials or all the same letters."""

    def keys(statement: int) -> tuple[str, str]:
        found = re.findall(r"[^\W_]+", words[statement].text.lower())
        return " ".join(word if word.isdigit() else word[0] for word in found), "".join(found)

    having: dict[str, set[int]] = defaultdict(set)
    for old in olds:
        for key in keys(old):
            having[key].add(old)
    for new in sorted(news):
        yield from ((old, new) for old in sorted({old for key in keys(new) for old in having.get(key, ())}))


def _splits(
    olds: Collection[int], removed: dict[int, set[int]], added: dict[int, set[int]], words: dict[int, ScopedText]
) -> list[Succession]:
    """Pairs each statement that a missing full stop had run together with the two sentences that it has become."""
    found = []
    for old in (old for old in olds if old in removed):
        near = [new for new in added if words[new].scope == words[old].scope and added[new] & removed[old]]
        for first in (new for new in near if words[old].text.startswith(words[new].text.rstrip(".!"))):
            for second in near:
                if means_the_same(words[old], words[old]._replace(text=f"{words[first].text} {words[second].text}")):
                    found += [(old, first), (old, second)]
    return found


def _rearranged(olds: Collection[int], news: Collection[int], words: dict[int, ScopedText]) -> list[Succession]:
    """Pairs each old statement with the new one, in any file, that has most of its words in any order."""

    def content(statement: int) -> set[str]:
        return set(plain_words(words[statement].text)) - STOP_WORDS

    own = {old: content(old) for old in olds}
    having: dict[str, list[int]] = defaultdict(list)
    for old, said in own.items():
        for word in said:
            having[word].append(old)
    best: dict[int, tuple[int, int, int]] = {}
    for new in news if own else ():
        said = content(new)
        for old, shared in Counter(old for word in said for old in having.get(word, ())).items():
            if shared >= max(2, _MOST_WORDS * len(own[old])):
                best[old] = max(best.get(old, (0, 0, 0)), (shared, -len(said), new))
    return [(old, new) for old, (*_, new) in best.items()]


def _edits(removed: dict[int, set[int]], added: dict[int, set[int]], words: dict[int, ScopedText]) -> list[Succession]:
    edited = set[int]().union(*removed.values())
    olds, news = sorted(removed), sorted(new for new, sources in added.items() if not edited.isdisjoint(sources))
    before = [Wording(words[old].text, words[old].scope.text, removed[old]) for old in olds]
    after = [Wording(words[new].text, words[new].scope.text, added[new]) for new in news]
    pairs = pair_edits(before, after)
    # A sentence that was written anew shares no words, but may be all that changed in its section.
    sections: dict[tuple[int, str], tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, (wordings, paired) in enumerate(((before, pairs.keys()), (after, set(pairs.values())))):
        for at in (at for at in range(len(wordings)) if at not in paired):
            for source in wordings[at].sources:
                sections[source, wordings[at].scope][side].append(at)
    pairs |= {left[0]: right[0] for left, right in sections.values() if len(left) == len(right) == 1}
    return [(olds[old], news[new]) for old, new in pairs.items()]
