import pytest

from riverbank.model.document import Span
from riverbank.text.change_cues import change_cue


@pytest.mark.parametrize(
    ("marked", "cue"),
    [
        ("The limit is now [20].", "now"),
        ("We now pay invoices through [Airbase].", "now"),
        ("We [no longer] use Jamf.", "no longer"),
        ("The meeting has moved to [Tuesdays].", "has moved to"),
        ("The limit was raised from 10 to [20].", "was raised from 10 to"),
        ("The limit was raised from [10] to 20.", None),
        ("Logs are moved to [the archive].", None),
        ("Logs are kept no longer than [30 days].", None),
        ("Accounts that are no longer used last [30 days].", None),
        ("If the meeting has moved to [Tuesday], tell us.", None),
        ("Now wait [10 minutes].", None),
        ("You should now see [3] pods.", None),
        ("For now the limit is [20].", None),
        ("The form is now online, and takes [5 minutes].", None),
    ],
)
def test_a_cue_counts_only_where_it_presents_the_value_as_a_change(marked, cue):
    value = Span(marked.index("["), marked.index("]") - 1)
    assert change_cue(marked.replace("[", "").replace("]", ""), value) == cue
