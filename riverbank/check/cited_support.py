"""Turns what a context cites into premises for the judge."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from riverbank.check.fact_sentences import in_a_sentence
from riverbank.judge.interface import Premise
from riverbank.model.statements import Form, ScopedText
from riverbank.model.terms import iri
from riverbank.read.reader import Reader, fact_id, fragment_id
from riverbank.results.contexts import Citation, Context
from riverbank.results.knowledge import Fact
from riverbank.retrieve.statements.pieces import points_back
from riverbank.store.fragment_statements import Worded, statements_in
from riverbank.store.term_ids import term_id
from riverbank.text.stems import plain_words
from riverbank.text.tokens import split_sentences

_CODE = re.compile(r"```\n(.*?)\n```", re.DOTALL)


class Cited(NamedTuple):
    """A premise, with the fact or the statement that it is the wording of, if any."""

    premise: Premise
    claim: Fact | None


@dataclass(frozen=True)
class CitedSource:
    """One citation, with the facts and the statements that cite it or, for a passage, that it shows."""

    citation: Citation
    facts: list[Fact]
    texts: list[Cited]


def sources_of(reader: Reader, context: Context) -> dict[int, CitedSource]:
    fragments = {term_id(iri(citation.fragment)) for citation in context.citations if citation.fragment}
    rows = statements_in(reader.session, fragments)
    given = {fact_id(statement): statement for statement in context.statements}
    shown = {
        citation.number: [
            (worded, before)
            for own in [rows[term_id(iri(citation.fragment))] if citation.fragment else []]
            for before, worded in zip([None, *own], own, strict=False)
            if (worded.text in citation.text if citation.kind == "passage" else worded.row.id in given)
            and (citation.kind == "passage" or given[worded.row.id].id in citation.facts)
        ]
        for citation in context.citations
    }
    ids = {worded.row.id for own in shown.values() for worded, _ in own}
    statements = reader.statements(ids) if ids else {}  # with the statuses that they have now
    sources = {}
    for citation in context.citations:
        texts = [_statement(citation, statements[own.row.id], own, before) for own, before in shown[citation.number]]
        facts = [fact for fact in context.facts if _cites(fact, citation)]
        worded = [Cited(premise, fact) for fact in facts for premise in _wordings(reader, fact, citation)]
        rest = [
            Cited(premise, _introducing(premise.words.text, citation, texts))
            for premise in _other_text(citation, context, [*worded, *texts])
        ]
        sources[citation.number] = CitedSource(citation, facts, [*worded, *texts, *rest])
    return sources


def _introducing(code: str, citation: Citation, statements: list[Cited]) -> Fact | None:
    """A block of code stands or falls with the statement that leads into it."""
    return next((claim for own, claim in statements if f"{own.words.text}\n```\n{code}\n```" in citation.text), None)


def _cites(fact: Fact, citation: Citation) -> bool:
    if citation.kind != "passage":
        return fact.id in citation.facts
    said = " ".join(plain_words(citation.text))
    return any(piece.path == citation.path and " ".join(plain_words(piece.quote)) in said for piece in fact.evidence)


def _statement(citation: Citation, statement: Fact, worded: Worded, before: Worded | None) -> Cited:
    row, text, scope = worded
    words = ScopedText(text, scope, Form(row.form))
    antecedent = before.text if before and points_back(text) and before.text in citation.text else ""
    evidence = [piece for piece in statement.evidence if fragment_id(piece) == row.fragment] or statement.evidence
    return Cited(Premise(words, citation.path, row.char_start, antecedent), replace(statement, evidence=evidence))


def _wordings(reader: Reader, fact: Fact, citation: Citation) -> Iterator[Premise]:
    """The fact in riverbank's words and its template's, and the sentences of its quote or of its long value."""
    quoted = citation.text if citation.kind == "fact" and citation.text else fact.object_label
    sentences = (sentence for line in quoted.splitlines() for sentence in split_sentences(line))
    for text in dict.fromkeys((fact.text, in_a_sentence(reader.pool, fact).sentence, *sentences)):
        yield Premise.of(text, fact.subject_label)._replace(page=citation.path)


def _other_text(citation: Citation, context: Context, known: list[Cited]) -> Iterator[Premise]:
    """Code, an absence, a reviewer's objection, and whatever else is no statement. A passage may be quoted whole."""
    arguments = (argument for conflict in context.conflicts for argument in conflict.arguments)
    objections = [own.objection for own in arguments if own.by is not None and own.claim in citation.facts]
    title, _, text = citation.text.partition("\n") if citation.kind == "passage" else ("", "", citation.text)
    code = [line for block in _CODE.findall(text) for line in (block, *block.splitlines())]
    prose = (sentence for line in _CODE.sub("", text).splitlines() for sentence in split_sentences(line))
    taken = [cited.premise.words.text for cited in known]
    rest = [part for part in prose if not any(own in part or part in own for own in taken)]
    for part in dict.fromkeys(filter(str.strip, (*objections, *code, *rest))):
        yield Premise.of(part, title)._replace(page=citation.path, place=len(citation.text))
