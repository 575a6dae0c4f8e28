"""Keeps a store's vectors in this process, and reads again only the blocks that have changed."""

from typing import NamedTuple

from riverbank.semantic.index import Block, Index
from riverbank.store.session import Session

# The SQL function `block_of` gives a number below this. A block with no row is empty, and has the version 0.
_BLOCKS = 1024


class _Kept(NamedTuple):
    versions: list[int]
    blocks: list[Block]
    vectors: Index


_NOTHING = _Kept([0] * _BLOCKS, [Block(b"", b"")] * _BLOCKS, Index([]))
# By settings, those of the store that was last read. Versions are random, so no two states of any stores share one.
_KEPT: dict[str, _Kept] = {}


def read_index(session: Session, settings: str) -> Index:
    """The live statements that have an embedding. It has hidden ones too, as it serves every reader."""
    kept = _KEPT.get(settings, _NOTHING)
    if changed := session.semantic.changed_blocks(versions=kept.versions, settings=settings):
        versions, blocks = list(kept.versions), list(kept.blocks)
        for row in changed:
            versions[row.number], blocks[row.number] = row.version, Block(row.points, row.vectors)
        _KEPT[settings] = kept = _Kept(versions, blocks, Index(blocks))
    return kept.vectors
