"""Coreference resolution: finds the antecedent of "it", "she" or "the company", unless another one competes."""

from dataclasses import dataclass, field, replace

from riverbank.extract.rules.topics import written_forms
from riverbank.model.extraction import Name, NameScope
from riverbank.model.names import Key, fold, name_key
from riverbank.model.profile.schema import Kind
from riverbank.text.words import nouns


@dataclass(frozen=True, slots=True)
class Referent:
    """What a noun phrase refers to. `name` is None if that is unknown.

    `since` is the source offset at which the quote must start to include the antecedent.
    """

    name: Name | None
    proper: bool = True
    indirect: bool = False
    since: int | None = None


UNKNOWN = Referent(None)


@dataclass(slots=True)
class _Known:
    kind: Kind | None = None
    gender: frozenset[str] | None = None
    nouns: set[str] = field(default_factory=set)


class CoreferenceResolver:
    def __init__(self, topic: Name | None, *, safe: bool) -> None:
        self.topic = topic
        self._topic_keys = {name_key(form) for form in written_forms(topic)} if topic else set()
        self._known: dict[Name, _Known] = {}
        self._people: list[Name] = []
        self._name = topic if safe else None
        self._since: int | None = None
        self._rival_thing = self._rival_person = self._rival_name = self._rival_it = False

    @property
    def subject(self) -> Name | None:
        """The most recent subject, which is the current antecedent."""
        return self._name

    def name_for(self, written: str) -> Name:
        """Resolves a written name to the topic or to a person named earlier, if it matches. Else makes a new name."""
        key = name_key(written)
        if self.topic and (key in self._topic_keys or Key(f"the {key.stem}", key.qualifier) in self._topic_keys):
            if self.topic.scope is not NameScope.GLOBAL or name_key(self.topic.text).qualifier:
                return self.topic
            self.topic = self._rename(self.topic, Name(written))  # prefer the text's spelling to the file name's
            return self.topic
        if self.topic and self.topic.scope is not NameScope.DOCUMENT:
            own = name_key(self.topic.text)
            if key == Key(own.stem):
                return self.topic
            if own == Key(key.stem):  # the text gives the topic its legal form
                self._topic_keys.add(key)
                self.topic = self._rename(self.topic, Name(written, self.topic.scope))
                return self.topic
        if " " not in key.stem and not key.qualifier:
            fitting = {name for name in self._people if key.stem in _ends(name.text)}
            if len(fitting) == 1:
                return fitting.pop()
        return Name(written)

    def is_topic_in_full(self, written: str) -> bool:
        """Whether "Nicholas D. Chabraja" is the topic "Nicholas Chabraja" with a middle name or a title."""
        if not self.topic:
            return False
        full = fold(written).split()
        for short in (fold(form).split() for form in written_forms(self.topic)):
            rest = iter(full)
            if len(short) > 1 and short[-1] == full[-1] and all(word in rest for word in short):
                return full.count("of") == short.count("of")
        return False

    def also_called(self, written: str) -> None:
        self._topic_keys.add(name_key(written))

    def kind_of(self, name: Name | None) -> Kind | None:
        return self._known[name].kind if name in self._known else None

    def learn(self, name: Name, kind: Kind | None = None, noun: str = "") -> None:
        known = self._known.setdefault(name, _Known())
        if noun:
            known.nouns.add(noun)
            known.gender = known.gender or _gender(noun)
            kind = kind or ("person" if noun in nouns.PEOPLE - nouns.OFFICES - _ALSO_FIRMS else None)
        known.kind = known.kind or kind
        if known.kind == "person" and " " in name.text and name not in self._people:
            self._people.append(name)

    def pronoun(self, word: str) -> Referent:
        if self._name is None or word in ("they", "their", "we", "our", "i", "my", "you", "your", "there"):
            return UNKNOWN
        known = self._known.setdefault(self._name, _Known())
        gender = _gender(word)
        if gender is None:
            return UNKNOWN if self._rival_it or known.kind == "person" else self._referent()
        if known.gender is None:
            is_person = known.kind == "person" or not (known.kind or known.nouns & nouns.THINGS or self._rival_name)
            # A single word may be capitalised only because it opened the sentence.
            is_a_name = known.kind == "person" or self._name == self.topic or " " in self._name.text
            if self._rival_person or not (is_person and is_a_name) or name_key(self._name.text).qualifier:
                return UNKNOWN
            known.gender = gender
            self.learn(self._name, "person")
        return self._referent() if known.gender is gender else UNKNOWN

    def stand_in(self, noun: str) -> Referent:
        """Resolves a definite noun phrase such as "the company" or "this film"."""
        if self.topic and self.topic.scope is NameScope.DOCUMENT:
            return Referent(self.topic, indirect=True) if noun in nouns.DOCUMENTS else UNKNOWN
        if self._name is None or (self.topic and self._name != self.topic):
            return UNKNOWN
        known = self._known.get(self._name, _Known())
        group = next((group for group in nouns.STAND_INS if noun in group), frozenset((noun,)))
        described = known.nouns & (nouns.THINGS | group)
        if known.kind == "person" or (described and not described & group):
            return UNKNOWN
        if name_key(self._name.text).qualifier and group is not nouns.ORGANISATIONS:
            return UNKNOWN
        # Any name could be a company or a service. Another film is nearly always called a film, or is in quotes.
        easily_confused = not described or group in (nouns.ORGANISATIONS, nouns.SYSTEMS)
        return UNKNOWN if self._rival_name or (easily_confused and self._rival_thing) else self._referent()

    def owner(self) -> Referent:
        """Resolves the implied owner of a role: the company whose CEO "the CEO" is."""
        safe = self._name is not None and self._name == self.topic and not self._rival_thing
        return self._referent() if safe else UNKNOWN

    def new_paragraph(self) -> None:
        if self._name != self.topic:
            self._name = None

    def move_to(self, subject: Referent, start: int) -> None:
        """Makes `subject` the current antecedent. `start` is the offset of its sentence."""
        if not subject.indirect:
            self._since = None if subject.name == self.topic else start
        self._name = subject.name
        self._rival_thing = self._rival_person = self._rival_name = self._rival_it = False

    def add_rival(
        self, *, thing: bool = False, person: bool = False, same_kind: bool = False, it: bool = False
    ) -> None:
        """Records a competing antecedent. `it` marks one that competes for "it" but not for "the company"."""
        self._rival_it |= it or thing or same_kind
        self._rival_thing |= thing or same_kind
        self._rival_person |= person
        self._rival_name |= same_kind

    def kindred_nouns(self) -> set[str]:
        """The nouns that can stand in for the current antecedent, and so for another of its kind."""
        known = self._known.get(self._name) if self._name else None
        return {noun for group in nouns.STAND_INS if known and known.nouns & group for noun in group}

    def _referent(self) -> Referent:
        return Referent(self._name, indirect=True, since=self._since)

    def _rename(self, old: Name, new: Name) -> Name:
        if old in self._known:
            self._known[new] = replace(self._known[old])
        if self._name == old:
            self._name = new
        return new


_ALSO_FIRMS = frozenset("developer producer manager designer investor player editor partner consultant".split())


def _gender(word: str) -> frozenset[str] | None:
    return next((gender for gender in (nouns.MALE, nouns.FEMALE) if word in gender), None)


def _ends(name: str) -> tuple[str, str]:
    words = fold(name).partition(" (")[0].split() or [""]
    return words[0], words[-1]
