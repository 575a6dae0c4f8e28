"""Defines what a source's reading depends on besides its own text: its profile, its site and the pages around it."""

from typing import NamedTuple

from riverbank.model.dates import DateOrder
from riverbank.model.metadata import Metadata, Standing

UNPUBLISHED = Metadata(Standing.DRAFT, "a file that its site doesn't publish")


class Host(NamedTuple):
    """A place where a page includes a partial. `title` is "" if the page has none.

    `selection` names the section or the lines that it takes, and is "" for the whole. `bound` has the names, in
    lower case, to which the page may give values of its own.
    """

    title: str
    headings: tuple[str, ...]
    metadata: Metadata
    selection: str = ""
    bound: tuple[str, ...] = ()


class Surroundings(NamedTuple):
    """The profile's word, `ruled`, beats the page's own metadata, and that beats what is `conventional` for its path.

    `variables` has the site's values for the names that the text uses. `included` has those of its includes' targets
    that are compiled. A source that `is_partial` lies where its site keeps partials, and `hosts` include it.

    A document that is not a file comes with the `suffix` of its format, and may come with a `title` and with `stated`
    metadata. Those beat the page's own.
    """

    ruled: Metadata = Metadata()
    conventional: Metadata = Metadata()
    date_order: DateOrder | None = None
    variables: tuple[tuple[str, str], ...] = ()
    included: tuple[str, ...] = ()
    is_partial: bool = False
    hosts: tuple[Host, ...] = ()
    suffix: str = ""
    title: str = ""
    stated: Metadata = Metadata()

    def form(self, path: str) -> str:
        """A file name that tells the format of the source at the path."""
        return f"document{self.suffix}" if self.suffix else path
