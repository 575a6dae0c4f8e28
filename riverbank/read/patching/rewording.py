"""Rewords one statement of a page, and proves by parsing the result that nothing else has changed."""

from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

from riverbank.errors import SourceError
from riverbank.extract.base import FragmentInContext
from riverbank.extract.statements import find_statements
from riverbank.model.document import Field, Fragment, Span
from riverbank.model.numerals import Notation
from riverbank.model.statements import Form, FoundStatement, ScopedText
from riverbank.model.surroundings import Surroundings
from riverbank.read.patching.changes import changes
from riverbank.read.patching.edits import Edit, Editor, edited, realigning
from riverbank.read.patching.escapes import spellings
from riverbank.read.patching.refusal import UnpatchableError
from riverbank.read.patching.source_map import characters
from riverbank.sources.parse import parse
from riverbank.sources.parsers.front_matter import is_well_formed

# Each try parses the page again.
_MOST_TRIES = 12


class _Stated(NamedTuple):
    statement: FoundStatement
    fragment: Fragment


class Page:
    """A source's text and its statements. `around` is what its compile knew of its place."""

    def __init__(self, path: str, text: str, around: Surroundings) -> None:
        self.path, self.text, self._around = path, text, around
        document = parse(path, text, around)
        self._stated = [
            _Stated(statement, fragment)
            for fragment in document.fragments
            for statement, _ in find_statements(FragmentInContext.of(document, fragment))
        ]

    @property
    def statements(self) -> list[FoundStatement]:
        return [own.statement for own in self._stated]

    def reworded(self, span: Span, old: str, new: str) -> tuple["Page", list[Edit]]:
        """The page with `new` in place of the statement `old` at `span`, and the edits that make it so."""
        new = " ".join(new.split())
        there = [own for own in self._stated if own.statement.span.overlaps(span)]
        target = next((own for own in there if own.statement.words.text == old), None)
        if target is None:
            if any(own.statement.words.text == new for own in there):  # a row and the sentence in it are two fixes
                return self, []
            raise UnpatchableError("the statement is no longer read there. Compile again")
        for edits in islice(self._tries(target, new), _MOST_TRIES):
            try:
                page = Page(self.path, edited(self.text, edits), self._around)
            except SourceError:
                continue
            if self._differs_only_in(page, target.statement, new):
                if not page._reads_numbers_as(target.statement, new):
                    raise UnpatchableError("the page has another notation for numbers, and would give another value")
                return page, edits
        raise UnpatchableError("the new words don't fit into the markup there without changing what the page says")

    def _tries(self, target: _Stated, new: str) -> Iterator[list[Edit]]:
        statement, fragment = target
        is_field = any(isinstance(block, Field) and block.span == statement.span for block in fragment.blocks)
        mapped = characters(statement, fragment, self.text, is_field=is_field)
        editor = Editor(self.text, mapped, dict(self._around.variables))
        ways = [editor.possible(own) for own in changes(statement.words.text, new)]
        is_row, is_padded = statement.words.form is Form.ROW, "  " in self.text[slice(*statement.span)]
        tried: list[list[Edit]] = []
        for chosen in islice(product(*ways), _MOST_TRIES):
            for spelling in spellings(self.path, new, is_field=is_field):
                plain = editor.edits(chosen, spelling)
                aligned = [*plain, *realigning(self.text, plain)] if is_row else plain
                for edits in (aligned, plain) if is_padded else (plain, aligned):
                    if edits not in tried:
                        tried.append(edits)
                        yield edits

    def _differs_only_in(self, page: "Page", target: FoundStatement, new: str) -> bool:
        span = Span(target.span.start, target.span.end + len(page.text) - len(self.text))
        before = [own.words for own in self.statements if not own.span.overlaps(target.span)]
        after = [own.words for own in page.statements if not own.span.overlaps(span)]
        there = [own.words for own in page.statements if own.span.overlaps(span)]
        texts = list(dict.fromkeys(words.text for words in there))
        return (
            new in (*texts, " ".join(texts))
            and any(words.scope.text == target.words.scope.text for words in there)
            and [_led_in_by(words, target.words.text, new) for words in before] == after
            and is_well_formed(page.text) >= is_well_formed(self.text)
        )

    def _reads_numbers_as(self, target: FoundStatement, new: str) -> bool:
        """A scope has a notation only if some number depends on it, as "1,250" does."""
        there = (own.words for own in self.statements if own.span.overlaps(target.span) and own.words.text in new)
        return all(words.scope.notation in (Notation.POINT, target.words.scope.notation) for words in there)


def _led_in_by(words: ScopedText, old: str, new: str) -> ScopedText:
    """A sentence that introduces a list or a table is in the scope of its items."""
    lead_ins = tuple(new.rstrip(":") if own == old.rstrip(":") else own for own in words.scope.lead_ins)
    return words._replace(scope=words.scope._replace(lead_ins=lead_ins))
