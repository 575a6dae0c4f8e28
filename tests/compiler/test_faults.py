"""A few rounds of benchmarks/faults.py, which has the checks."""

import sys

import pytest

from benchmarks import faults


@pytest.mark.skipif(sys.platform != "linux", reason="it finds processes through /proc")
def test_after_each_kind_of_fault_the_next_compile_reaches_the_clean_result(tmp_path):
    assert faults.run(tmp_path, ["postmaster", "helper", "ctrl-c", "two compiles"], seed=3).total() > 0
