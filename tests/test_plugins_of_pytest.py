"""The plugins that decide what CI and `make test-quick` run."""

import os
import re
import subprocess
import sys
from pathlib import Path

SKIPPING = """
import pytest

@pytest.mark.skipif(True, reason="Chromium is not installed")
def test_program(): ...

def test_library():
    pytest.importorskip("no_such_library")

def test_data():
    pytest.skip("the outside data, ../shared/data, is missing")

@pytest.mark.xfail
def test_departure():
    assert False
"""
OF_MANY_SPEEDS = """
import pytest

@pytest.fixture
def server(): ...

@pytest.fixture
def kb(server): ...

@pytest.mark.slow
def test_slow(kb): ...

@pytest.mark.skipif(False, reason="Chromium is not installed")
def test_program(): ...

@pytest.mark.parametrize("number", range(3))
def test_store(kb, number): ...

def test_pure(): ...
"""


def outcomes(plugin, **files):
    for name, code in files.items():
        Path(f"{name}.py").write_text(code)
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parent), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", "-v", "--continue-on-collection-errors", "-p", plugin]
    output = subprocess.run(command, env=environment, capture_output=True, text=True).stdout
    return dict(re.findall(r"(?m)^\S+::(\S+) ([A-Z]+)", output)), output


def test_in_ci_only_a_skip_for_outside_data_stands():
    found, output = outcomes("strict_skips", test_a=SKIPPING, test_b="import pytest; pytest.importorskip('nothing')")
    assert found == {
        "test_program": "ERROR",
        "test_library": "FAILED",
        "test_data": "SKIPPED",
        "test_departure": "XFAIL",
    }
    assert "may not be skipped in CI: Chromium is not installed" in output and "ERROR test_b.py" in output


def test_the_quick_tests_are_those_with_no_store_and_the_first_few_with_one():
    found, _ = outcomes("quick_selection", test_a=OF_MANY_SPEEDS)
    assert list(found) == ["test_store[0]", "test_store[1]", "test_pure"]
