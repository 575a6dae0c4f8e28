"""A pytest plugin that chooses the tests of `make test-quick`.

It leaves out property tests, those marked `slow`, and those that depend on a program or on outside data. Of the rest,
it takes every test that needs no store, and from each file the first tests that need one, which show its main use.
"""

from collections import Counter

import pytest

# A test with a store takes about half a second, and one without a hundredth.
WITH_A_STORE_FROM_EACH_FILE = 2


def _is_slow(item):
    is_marked = any(item.get_closest_marker(name) for name in ("slow", "skipif", "hypothesis"))
    return is_marked or "data" in item.fixturenames


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    chosen, left_out, with_a_store = [], [], Counter()
    for item in items:
        is_chosen = not _is_slow(item)
        if is_chosen and "server" in item.fixturenames:
            with_a_store[item.path] += 1
            is_chosen = with_a_store[item.path] <= WITH_A_STORE_FROM_EACH_FILE
        (chosen if is_chosen else left_out).append(item)
    config.hook.pytest_deselected(items=left_out)
    items[:] = chosen
