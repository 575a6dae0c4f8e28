"""Records how well the graph covers each profile class and predicate, and each concept that a question names."""

from riverbank.model.profile.pool import Pool
from riverbank.model.terms import iri, node
from riverbank.settle.change import Change
from riverbank.store.rows import CoverageRow
from riverbank.store.session import Session


def settle_coverage(session: Session, change: Change, pool: Pool) -> None:
    ids = {change.terms.add(iri(name)): change.terms.add(node("coverage", name)) for name in pool.concepts}
    levels = session.settle.coverage_levels(ids=ids)
    wanted = {CoverageRow(ids[concept], concept, level) for concept, level in levels}
    session.replace("coverage", wanted, set(session.settle.coverage()))
