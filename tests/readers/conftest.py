import pytest

from helpers import SUPPLIERS

# A page's folder says who may read it.
BY_FOLDER = """
sources:
  - {match: "hr/*", readers: [hr]}
  - {match: "legal/*", readers: [legal]}
  - {match: "board/*", readers: [hr, legal]}
"""


@pytest.fixture
def company(project):
    """Compiles pages by their paths, with the suppliers' profile and the readers of BY_FOLDER. None deletes a page."""

    def compile_pages(pages, profile=SUPPLIERS, readers=BY_FOLDER):
        return project.compile(profile + readers, **pages)

    return compile_pages
