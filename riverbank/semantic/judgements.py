"""Describes what a natural language inference model says of a premise and a hypothesis."""

import math
from collections.abc import Sequence
from typing import NamedTuple

# In tokens, with the special ones.
LONGEST_PAIR = 384
# A probability is kept this far from 0 and 1, so that its log-odds are finite.
LEAST_CHANCE = 1e-5


class Judgement(NamedTuple):
    """The log-odds of each label against the others. `state` is the pooled vector that they were computed from."""

    entailment: float
    contradiction: float
    state: Sequence[float] = ()
    is_read: bool = True


# Of a pair that is too long to read whole: it is neither entailed nor contradicted. Windows can't decide it, because
# a denial or a restriction in one window is no contradiction without the words in another that it applies to.
UNREAD = Judgement(-math.inf, -math.inf, is_read=False)
