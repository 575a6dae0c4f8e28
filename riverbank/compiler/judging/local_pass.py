"""Has the local judge compare each statement with its nearest neighbours.

Model output is saved as it arrives, and the remaining work is read from the store, so a killed compile resumes.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from riverbank.compiler.judging.embeddings import EMBEDDING, Embeddings
from riverbank.compiler.judging.models import Models, Report
from riverbank.compiler.judging.rivalries import local_settings, renew_rivalries
from riverbank.judge.local.screen import NearPair
from riverbank.model.statements import JudgeName, Pair, Rivalry
from riverbank.store.database import Database
from riverbank.store.queries.binding import int_array
from riverbank.store.queries.semantic import PendingStatement
from riverbank.store.session import Session
from riverbank.store.statement_words import read_words
from riverbank.store.statements import rivalry_as_json

if TYPE_CHECKING:
    from riverbank.semantic.nearest import Neighbourhood, Space

_COLUMNS = ("statement", "settings", "place", "is_restricted", "others", "farthest")


@dataclass
class LocalPass:
    database: Database
    models: Models
    embeddings: Embeddings
    report: Report
    judged: int = 0

    def run(self) -> None:
        while not self._compare(local_settings()):
            pass  # another compile has changed the statements meanwhile

    def _compare(self, settings: str) -> bool:
        with self.database.write() as session:
            if session.semantic.has_other_settings(settings=settings):
                session.semantic.clear_neighbourhoods()
        self.embeddings.complete()
        with self.database.read() as session:
            pending, fingerprint = session.semantic.pending(), session.semantic.blocks_fingerprint()
            moved = [row for row in pending if row.has_moved]
            if moved and session.semantic.unembedded(settings=EMBEDDING):
                return False
            space = _read_space(session, moved) if moved else None
            bereft = session.semantic.neighbours_to(ids=[row.id for row in moved])
        renewed: dict[int, Neighbourhood] = {}
        if space:
            renewed = space.renew(bereft)
            self._judge(settings, space, renewed)
        with self.database.write() as session:
            if session.judging.judge() != JudgeName.LOCAL:
                return True
            if (session.semantic.pending(), session.semantic.blocks_fingerprint()) != (pending, fingerprint):
                return False
            session.semantic.drop_neighbourhoods(ids={*renewed, *(row.id for row in moved)})
            rows = [(key, settings, *own.place, int_array(own.others), own.farthest) for key, own in renewed.items()]
            session.copy("neighbourhood", _COLUMNS, rows)
            session.semantic.clear_pending()
            renew_rivalries(session, only={*renewed, *(row.id for row in pending)})
        return True

    def _judge(self, settings: str, space: "Space", renewed: Mapping[int, "Neighbourhood"]) -> None:
        wanted = {(min(one, other), max(one, other)) for one, own in renewed.items() for other in own.others}
        with self.database.read() as session:
            ones, others = ([pair[side] for pair in wanted] for side in (0, 1))
            pairs: list[Pair] = sorted(session.semantic.unjudged(ones=ones, others=others, settings=settings))
            words = read_words(session, {statement for pair in pairs for statement in pair})
        pairs, before = [pair for pair in pairs if pair[0] in words and pair[1] in words], self.judged

        def take(outcomes: Mapping[int, Rivalry | None]) -> None:
            rows = [(*pairs[at], rivalry_as_json(outcome)) for at, outcome in outcomes.items()]
            with self.database.write() as session:
                session.semantic.add_judgements(rows, settings=settings)
            self.judged += len(rows)
            self.report("judging", self.judged - before, len(pairs))

        if pairs:
            self.report("judging", 0, len(pairs))
            cosines = zip(pairs, space.nearness(pairs), strict=True)
            near = [NearPair(words[one], words[other], cosine) for (one, other), cosine in cosines]
            self.models.judge(near, take)


def _read_space(session: Session, moved: Sequence[PendingStatement]) -> "Space":
    from riverbank.semantic.nearest import Place, Space
    from riverbank.store.vector_index import read_index

    places = {row.id: Place(row.place, bool(row.is_restricted)) for row in moved if row.place is not None}
    return Space(read_index(session, EMBEDDING), places)
