"""A pytest plugin for CI, where a test that skips has lost its program or its library, and so fails.

Only a skip for the outside data stands, and its reason has to start with those words.
"""

import pytest

EXCUSE = "the outside data"


def _fail_if_unexcused(report):
    if report.skipped and not hasattr(report, "wasxfail"):
        reason = report.longrepr[2].removeprefix("Skipped: ")
        if not reason.startswith(EXCUSE):
            report.outcome, report.longrepr = "failed", f"This may not be skipped in CI: {reason}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _fail_if_unexcused((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return _fail_if_unexcused((yield))
