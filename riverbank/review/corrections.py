"""Lets a reviewer state a fact or a statement, in the place of a wrong one or where one was missed."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product
from pathlib import PurePosixPath

from riverbank.check.claim_triples import literals_for
from riverbank.compiler.locations import source_id
from riverbank.compiler.record_correction import Correction
from riverbank.compiler.spellings import Speller
from riverbank.compiler.store_sources import replace_sources
from riverbank.errors import NotFoundError, TransitionError, UsageError, nearest
from riverbank.extract.base import FragmentInContext
from riverbank.extract.gate.gate import Gate
from riverbank.extract.rules.extractor import RulesExtractor
from riverbank.extract.statements import find_statements
from riverbank.model.audience import NOBODY, Audience, readers_of_all
from riverbank.model.dates import UnreadableValueError
from riverbank.model.entity_resolution import Rank, Spelling
from riverbank.model.extraction import Name, NameScope
from riverbank.model.literals import spell
from riverbank.model.names import DOCUMENT, Key, fold, name_key
from riverbank.model.profile.schema import DUTY_ROLES, STEP_ROLES, Predicate, Role, words_of
from riverbank.model.statements import ScopedText
from riverbank.model.status import Grade, Modality, Status
from riverbank.model.terms import RDF_TYPE, THING, Term, iri, local_name, shorten
from riverbank.read.lookup import find_fact, find_things
from riverbank.read.reader import Reader
from riverbank.results.knowledge import Fact
from riverbank.review import verdicts
from riverbank.review.verdicts import Reviewer, typed_words
from riverbank.settle.change import Change
from riverbank.sources.parse import parse
from riverbank.store.audiences import Audiences
from riverbank.store.places import read_places
from riverbank.store.reader_views import as_owner
from riverbank.store.statement_words import read_words
from riverbank.store.term_ids import term_id

_LONGEST = 5000


def correct(reader: Reader, argument: str, value: str, reviewer: Reviewer, expect: str | None) -> list[Fact]:
    wrong = find_fact(reader, argument)
    verdicts.require_status(reader.session, wrong, expect)
    old = reader.facts([wrong])[wrong]
    if old.status is Status.DEPRECATED:
        raise TransitionError(
            "A deprecated or archived fact can't be corrected. Add the right one, or undo its rejection first.",
            hint="Use `review add`, or `review undo`.",
        )
    action, written = reader.session.verdicts.next_action(), _given(value, "value")
    audiences = Audiences(reader.session)
    readers = audiences.of(wrong)
    if old.kind == "statement":
        words = read_words(reader.session, [wrong])[wrong]._replace(text=written)
        correction = Correction(action, reviewer.name, words.scope.text, written)
        # If its own words gave the statement no modality, a heading or a lead-in did, and still does.
        inherited = old.modality if _modality(old.text) is Modality.IS else Modality.IS
        own = _modality(written)
        right = correction.statement(words, inherited if own is Modality.IS else own)
        correction.open_to(readers)
        shared = (piece.path for piece in old.evidence if audiences.of(source_id(piece.path)).includes(readers))
        _add_facts(reader, correction, words, next(shared, ""))
        return _rule(reader, correction, lambda: right, wrong, action, reviewer)
    predicate = reader.pool.described.get(old.predicate) or Predicate(iri=old.predicate, range=old.datatype or THING)
    subject = _spelling(reader, term_id(iri(old.subject)), readers) or _new_name(
        reader, Name(old.subject_label, NameScope.IRI, old.subject)
    )
    return _state(reader, action, reviewer, subject, predicate, written, (old.denied, old.modality), wrong)


def _add_facts(reader: Reader, correction: Correction, words: ScopedText, path: str) -> None:
    """Adds the facts that the rules would find if the source at `path` had these words."""
    digests = [row.profile for row in reader.session.check.source_to_replay(id=source_id(path))]
    profiles = [one for one in reader.pool.profiles if one.digest in digests] or reader.pool.profiles
    for profile, fragment in product(profiles[:1], parse("correction.md", words.text).fragments):
        topic, rules = words.scope.title or PurePosixPath(path).stem, RulesExtractor(profile)
        passage = FragmentInContext(replace(fragment, headings=words.scope.headings), topic, bool(words.scope.title))
        found = Gate(profile).check(rules.extract(passage), passage)
        speller, threshold = Speller(path, topic, profile, (), ()), profile.editorial_policy.confidence_threshold
        for one in found.candidates:
            role = profile.by_iri[one.predicate].role if one.predicate in profile.by_iri else Role.SECTION
            is_undated = not (one.valid_from or one.valid_until)
            if one.grade(threshold) is Grade.FIRM and is_undated and role not in (Role.SECTION, *STEP_ROLES):
                value = speller.spell(one.object) if isinstance(one.object, Name) else one.object
                correction.fact(speller.spell(one.subject), one.predicate, value, one.denied, one.modality)


def add(reader: Reader, subject: str, predicate: str, value: str, reviewer: Reviewer) -> list[Fact]:
    known = _predicate(reader, _given(predicate, "predicate"))
    modality = Modality(known.role or "") if known.role in DUTY_ROLES else Modality.IS
    name, action = _entity(reader, _given(subject, "subject")), reader.session.verdicts.next_action()
    return _state(reader, action, reviewer, name, known, _given(value, "value"), (False, modality), None)


def _state(
    reader: Reader,
    action: int,
    reviewer: Reviewer,
    subject: Spelling,
    predicate: Predicate,
    written: str,
    stance: tuple[bool, Modality],
    wrong: int | None,
) -> list[Fact]:
    readers = NOBODY if wrong is None else Audiences(reader.session).of(wrong)
    value = _value(reader, predicate, written, readers)
    label = (
        value.written
        if isinstance(value, Spelling)
        else words_of(value.lexical)
        if value.kind == "iri"
        else spell(value)
    )
    text = reader.in_words(subject.written, predicate.iri, label, *stance)
    correction = Correction(action, reviewer.name, subject.written, text)
    evidence = correction.fact(subject, predicate.iri, value, *stance)
    if wrong is None:
        readers = readers_of_all(map(Audiences(reader.session).of, _names_like(reader, subject, value)))
    correction.open_to(readers)
    return _rule(reader, correction, lambda: reader.session.verdicts.fact_of(id=evidence), wrong, action, reviewer)


def _rule(
    reader: Reader, correction: Correction, stated: Callable[[], int], wrong: int | None, action: int, by: Reviewer
) -> list[Fact]:
    """`stated` returns the id of what the correction states, which is known once its names are resolved."""
    change = Change(correction.records.terms, actor=by.name, is_a_correction=True)
    seen = None if wrong is None else verdicts.Corrected.of(reader.session, wrong)
    if wrong is not None:
        correction.stand_beside(read_places(reader.session, [wrong])[wrong])
    with as_owner(reader.session):
        replace_sources(reader.session, correction.records, [], change)
    if (right := stated()) == wrong:
        raise UsageError("That is the value that it has. To verify it, accept it.", hint="Use `review accept`.")
    return list(reader.facts(verdicts.state(reader.session, right, seen, action, by)).values())


def _given(text: str, what: str) -> str:
    written = " ".join((typed_words(text) or "").split())
    if not 0 < len(written) <= _LONGEST:
        raise UsageError(f"A {what} has from 1 to {_LONGEST:,} characters.")
    return written


def _modality(text: str) -> Modality:
    passages = (FragmentInContext(one, "", False) for one in parse("correction.txt", text).fragments)
    return next((found.modality for passage in passages for found, _ in find_statements(passage)), Modality.IS)


def _predicate(reader: Reader, written: str) -> Predicate:
    known = {RDF_TYPE: Predicate(iri=RDF_TYPE, label="type", range=THING)} | reader.pool.predicates
    fitting = [one for one in known.values() if fold(written) in (*_spellings(reader, one.iri), fold(one.title))]
    if len(fitting) > 1:
        names = ", ".join(shorten(one.iri, reader.pool.prefixes) for one in fitting)
        raise UsageError(f"`{written}` could be any of: {names}.")
    if not fitting:
        titles = (one.title for one in known.values())
        raise NotFoundError(f"No profile in the store has a predicate `{written}`. {nearest(written, titles)}")
    return fitting[0]


def _spellings(reader: Reader, name: str) -> set[str]:
    return set(map(fold, (name, shorten(name, reader.pool.prefixes), local_name(name), words_of(name))))


def _value(reader: Reader, predicate: Predicate, written: str, readers: Audience) -> Spelling | Term:
    if predicate.iri == RDF_TYPE:
        classes = [one for one in reader.pool.classes if fold(written) in _spellings(reader, one)]
        if len(classes) != 1:
            names = (shorten(one, reader.pool.prefixes) for one in reader.pool.classes)
            raise UsageError(f"`{written}` is not one of the profiles' classes. {nearest(written, names)}")
        return iri(classes[0])
    if predicate.values:
        listed = [one for one in predicate.values if fold(one) == fold(written)]
        if not listed:
            raise UsageError(
                f"`{written}` is no {predicate.title} of the profile. {nearest(written, predicate.values)}"
            )
        written = listed[0]
    if predicate.datatype is None:
        return _entity(reader, written, readers)
    try:
        terms = literals_for(reader, predicate, written)
    except UnreadableValueError as error:
        raise UsageError(f"{predicate.title}: {error}.") from None
    if len(terms) > 1:
        raise UsageError(f"“{written}” could be {' or '.join(map(spell, terms))}. Write it in one of those ways.")
    return terms[0]


def _entity(reader: Reader, written: str, readers: Audience = NOBODY) -> Spelling:
    found: tuple[int, ...] = ()
    with suppress(NotFoundError):
        found = find_things(reader, written).entities
    names = [name for one in found if (name := _spelling(reader, one, readers))]
    if len(names) > 1:
        terms, labels = reader.labelled(found)
        options = "".join(f"\n  {terms[one].lexical}  {labels[one]}" for one in found)
        raise NotFoundError(f'"{written}" is more than one entity. Give its IRI:{options}')
    if names and name_key(written).qualifier in ("", name_key(names[0].written).qualifier):
        return names[0]
    return _new_name(reader, Name(written))


def _spelling(reader: Reader, entity: int, readers: Audience) -> Spelling | None:
    """A name for the entity that adds nothing to how others resolve, and that stays with it if its file is renamed.

    It is one that all the `readers` may read, and an open one if there is any.
    """
    audiences, names = Audiences(reader.session), reader.session.upkeep.names_of_entities(ids=[entity])
    known = (row for row in names if audiences.of(row.id).includes(readers))
    for row in sorted(known, key=lambda row: audiences.of(row.id).is_restricted)[:1]:
        name = row.spelling
        namesakes = {one.entity for one in reader.session.settle.names_by_stem(stems=[row.stem]) if one.live}
        key = Key(row.stem) if row.qualifier.startswith(DOCUMENT) and namesakes == {entity} else name.key
        return name._replace(key=key, rank=Rank.REFERENCE, short=name.short if name.is_of_an_iri else "")
    return None


def _names_like(reader: Reader, *ends: Spelling | Term) -> Iterator[int]:
    """For each name, the id of the stored one that it was taken from, if any."""
    audiences = Audiences(reader.session)
    for name in (end for end in ends if isinstance(end, Spelling)):
        rows = reader.session.settle.names_by_stem(stems=[name.key.stem])
        same = (row.id for row in rows if row.live and row.written == name.written)
        yield from sorted(same, key=lambda key: audiences.of(key).is_restricted)[:1]


def _new_name(reader: Reader, name: Name) -> Spelling:
    profiles = sorted(reader.pool.profiles, key=lambda one: one.entity_namespace is None)
    if not profiles:
        raise NotFoundError("The store has no sources. Compile some first.")
    return Speller("", "", profiles[0], [name], ()).spell(name)
