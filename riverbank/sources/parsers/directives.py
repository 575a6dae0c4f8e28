"""Says what Sphinx's directives and roles mean for a reader. reStructuredText and MyST share them."""

import re
from enum import Enum, auto

from riverbank.text.words.grammar import word_set


class Directive(Enum):
    CALLOUT = auto()  # its argument is the start of its text
    TITLED = auto()  # its argument is its title
    PLAIN = auto()  # its argument is no text
    TAB = auto()
    BRANCH = auto()
    CODE = auto()
    NOTHING = auto()
    INCLUDE = auto()
    UNKNOWN = auto()


_NAMES = {
    Directive.CALLOUT: """attention caution danger epigraph error highlights hint important note pull-quote seealso tip
        warning centered""",
    Directive.TITLED: """admonition attribute card class classmethod cmdoption collapse confval data decorator
        deprecated describe dropdown envvar exception function grid-item-card method object option property rubric
        setting sidebar staticmethod topic type versionadded versionchanged versionremoved get post put patch delete
        version-added version-changed version-deprecated version-removed list-table table""",
    Directive.PLAIN: """compound container figure glossary grid grid-item hlist line-block margin rst-class tab-set
        tabs toggle""",
    Directive.TAB: "group-tab tab tab-item",
    Directive.BRANCH: "ifconfig only",
    Directive.CODE: """code code-block code-cell code-tab doctest graphviz math mermaid parsed-literal productionlist
        prompt sourcecode testcode testoutput uml""",
    Directive.NOTHING: """codeauthor contents currentmodule default-domain default-role footer header highlight image
        index meta module moduleauthor program role sectionauthor sectnum tabularcolumns target-notes testcleanup
        testsetup title toc toctree todo todolist youtube""",
    Directive.INCLUDE: """autoattribute autoclass autodata autoexception autofunction automethod automodule autosummary
        include literalinclude mdinclude""",
}
_DIRECTIVES = {name: kind for kind, names in _NAMES.items() for name in names.split()}
_IN_WORDS = word_set(
    """abbr abbreviation any cite dfn doc download emphasis guilabel menuselection numref ref strong sub subscript term
    title-reference"""
)
_SERIES = {"pep": "PEP ", "rfc": "RFC ", "sup": " ^", "superscript": " ^"}


def directive(name: str) -> Directive:
    """A domain, as in "py:function", makes no difference."""
    return _DIRECTIVES.get(name.lower().rpartition(":")[2], Directive.UNKNOWN)


def directive_title(name: str, argument: str) -> str:
    """Words a version note as Sphinx does."""
    change = name.removeprefix("version").lstrip("-")
    return f"{change.title()} in version {argument}" if change != name or name == "deprecated" else argument


def role_text(name: str, content: str) -> tuple[str, bool]:
    """Returns the words that a role shows, and whether they are code. "the guide <install>" shows "the guide"."""
    name, content = name.lower().rpartition(":")[2], " ".join(content.split())
    if name != "samp" and (titled := re.fullmatch(r"(.+?) <[^<>]+>", content)):
        return titled[1], False
    if name in _SERIES or name in _IN_WORDS:
        return _SERIES.get(name, "") + content.lstrip("/").replace("&", "&" * (name != "guilabel")), False
    return content.rpartition(".")[2] if re.fullmatch(r"~[\w.]+", content) else content.lstrip("!"), True
