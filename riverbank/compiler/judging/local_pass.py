"""Has the local judge compare each statement with its nearest neighbours.

Model output is saved as it arrives, and the remaining work is read from the store, so a killed compile resumes.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from riverbank.compiler.judging.embeddings import EMBEDDING, Embeddings
from riverbank.compiler.judging.models import Models, Report
from riverbank.compiler.judging.rivalries import local_settings, renew_rivalries
from riverbank.judge.local.screen import NearPair
from riverbank.model.statements import JudgeName, Pair, Rivalry
from riverbank.store.database import Database
from riverbank.store.queries.binding import int_array
from riverbank.store.statement_words import read_words
from riverbank.store.statements import rivalry_as_json

if TYPE_CHECKING:
    from riverbank.semantic.nearest import Neighbourhood, Space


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
        with self.database.read() as session:
            state = session.semantic.meaning_state(settings=settings)
        renewed: dict[int, Neighbourhood] = {}
        places: dict[int, int] = {}
        if state.is_due:
            self.embeddings.complete()
            space, kept, places = self._read_space(settings)
            renewed = space.renew(kept)
            self._judge(settings, space, renewed)
        with self.database.write() as session:
            if session.judging.judge() != JudgeName.LOCAL:
                return True
            if session.semantic.meaning_state(settings=settings).fingerprint != state.fingerprint:
                return False
            if state.is_due:
                session.semantic.drop_neighbourhoods(ids=renewed)
                rows = [
                    (statement, settings, places[statement], int_array(own.others), own.farthest)
                    for statement, own in renewed.items()
                ]
                session.copy("neighbourhood", ("statement", "settings", "place", "others", "farthest"), rows)
            renew_rivalries(session)
        return True

    def _read_space(self, settings: str) -> tuple["Space", dict[int, "Neighbourhood"], dict[int, int]]:
        """Returns the vector space, the stored neighbourhoods that match the current places, and each place."""
        from riverbank.semantic.nearest import Neighbourhood, Point, Space

        with self.database.read() as session:
            rows = session.semantic.points(embedding=EMBEDDING, settings=settings)
        kept = {
            row.id: Neighbourhood(row.others, row.farthest)
            for row in rows
            if row.others is not None and row.farthest is not None
        }
        return Space([Point(*row[:5]) for row in rows]), kept, {row.id: row.place for row in rows}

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
            near = [NearPair(words[one], words[other], space.nearness(one, other)) for one, other in pairs]
            self.models.judge(near, take)
