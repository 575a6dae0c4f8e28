"""Extracts obligations and permissions. Keeps each action in the document's own words, with any condition on it."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, repeat, takewhile
from typing import NamedTuple

from riverbank.model.extraction import Name, NameScope
from riverbank.model.names import tidy
from riverbank.model.profile.schema import Role
from riverbank.model.status import Modality
from riverbank.text.factuality import Factuality, duty_at
from riverbank.text.hedges import has_hedge
from riverbank.text.lemmas import ends_in_s, is_participle, is_present_participle, is_verb
from riverbank.text.tokens import END, Kind, Token, phrase_at, tokenize
from riverbank.text.words import grammar, nouns, stance

_OPENERS = grammar.PREPOSITIONS | grammar.SUBORDINATORS | grammar.ADVERBS | {"where"}
_BEFORE_A_SUBJECT = (grammar.ADVERBS - {"once", "otherwise"}) | {",", "however", "regardless", "and", "but"}
_QUALIFYING = frozenset(
    ("but", "only", "not", "provided", "subject", "including", "excluding", "with", "for", "however")
)
_CONNECTIVES = frozenset(
    """in particular addition general fact short turn for example instance of course to be clear the same vein , that is
    as such""".split()
)
_RELATIVES = frozenset(("which", "who", "that", "whose", "where"))
_SETTINGS = frozenset("in during while after before outside for at on only except".split())
_GRANTING = frozenset(("permitted", "allowed", "entitled", "authorised", "authorized", "forbidden", "recommended"))
_SOME_DAY = (("in", "the", "future"), ("later", "."), ("eventually",), ("someday",), ("at", "some", "point"))
_BUT = ((",", "but"),)
_LONGEST_SUBJECT = 32
_LIMIT = re.compile(
    r"(?:(?:be|have|contain|last)(?: of)? (?:(?P<least>at least|no (?:less|fewer|shorter) than|a minimum of)"
    r"|at most|up to|no (?:more|longer|larger) than|a maximum of|limited to)"
    r"|(?P<over>exceed|be (?:more|longer|larger) than)) (?P<amount>[$€£]?\d[\d,.]*(?: ?%| \w+)?)"
    r"(?= long\b|[',]| in \w+$|$)"
)


class Duty(NamedTuple):
    """`action` is empty where a list that follows gives the actions."""

    holder: Name
    action: str
    circumstance: str
    wording: Factuality

    def value(self, action: str = "") -> str:
        return f"{action or self.action} ({self.circumstance})" if self.circumstance else action or self.action

    def limit(self) -> tuple[Role, str] | None:
        """The bound in "must be at least 12 characters long" or "must not exceed 5 MB"."""
        found = _LIMIT.match(self.action)
        if not found or self.circumstance or (found["over"] is not None) != self.wording.denied:
            return None
        return Role.MINIMUM if found["least"] else Role.MAXIMUM, found["amount"]


class _Modal(NamedTuple):
    start: int
    stop: int
    modality: Modality
    negative: bool


def find_duties(tokens: Sequence[Token], plain: str) -> Iterator[Duty]:
    if tokens[-1].word == "?":
        return
    if len(tokens) == 1 and tokens[0].inner:
        tokens = tokens[0].inner  # a whole sentence in parentheses
    start, condition = 0, ""
    for index, token in enumerate([*tokens, END]):
        labelled = token.word == ":" and index < 3 and index + 1 < len(tokens)
        if token is END or labelled or _ends_a_thought(tokens, index):
            segment = _Segment(tokens[start:index], plain, condition)
            yield from segment.duties() if index > start else ()
            start, condition = index + 1, segment.condition


def circumstance_in(label: str) -> str:
    """Returns a heading or a lead-in if it only says when or where the duties under it apply: "During an incident"."""
    words = tidy(label).rstrip(":")
    tokens = tokenize(words.lower())
    has_a_main_clause = any(token.word in (",", ".") or duty_at(tokens, at) for at, token in enumerate(tokens))
    is_a_remark = all(token.word in _CONNECTIVES | {"summary", "practice", "conclusion"} for token in tokens)
    opens = bool(tokens) and tokens[0].word in _SETTINGS and not (has_a_main_clause or is_a_remark)
    return words[0].lower() + words[1:] if opens else ""


def _ends_a_thought(tokens: Sequence[Token], index: int) -> bool:
    """True of a semicolon or a dash, unless it is one of a pair of dashes, or a qualifier follows it."""
    word = tokens[index].word
    if word not in (";", "—") or (word == "—" and sum(token.word == "—" for token in tokens) > 1):
        return False
    following = tokens[index + 1].word if index + 1 < len(tokens) else ""
    has_own_duty = any(duty_at(tokens, at) or tokens[at].word == "may" for at in range(index + 1, len(tokens)))
    is_limit = following in _QUALIFYING or phrase_at(tokens, index + 1, stance.LIMITING) > 0
    return not is_limit or (has_own_duty and following not in ("provided", "however"))


def _is_an_agent(holder: Name) -> bool:
    head = re.split(r" (?:who|that|which|with|in|on|of|for|from|to) ", holder.text.lower())[0].split()[-1]
    is_agent = head in nouns.AGENTS or head.removesuffix("s").endswith(("er", "or", "ee"))
    return is_agent and head.removesuffix("s") not in nouns.ADVERSARIES


class _Segment:
    """A sentence up to a semicolon or a dash. A `condition` that opens it holds for each clause, and for the next."""

    def __init__(self, tokens: Sequence[Token], plain: str, condition: str) -> None:
        self._tokens = tokens
        self._plain = plain
        self.condition = self._circumstance(0, self._condition_end()) or condition

    def duties(self) -> Iterator[Duty]:
        size = 2 if (self._word(0), self._word(1)) == ("do", "not") else int(self._word(0) in ("never", "always"))
        if size and self._is_action(size):
            has_object = any(token.text[:1].isalnum() or token.delimited for token in self._tokens[size + 1 :])
            if self._word(size) in stance.REASSURING:
                return
            if not has_object or self._word(len(self._tokens) - 1) == ":":
                return  # it is a label, as "Do not disturb" is, or is complete only with what follows
            wording = Factuality(denied=self._word(0) != "always", modality=Modality.MUST)
            yield Duty(Name("you", NameScope.LOCAL), self._text(size, len(self._tokens)), self.condition, wording)
            return
        modals = list(self._modals())
        # A clause ends where the next modal's own clause is joined on. A modal in a relative clause ends nothing.
        clauses: list[tuple[int, int, _Modal]] = []
        for modal in modals:
            after = clauses[-1][2].stop if clauses else 0
            joint = self._joint(after, modal.start)
            if not clauses or joint is not None:
                clauses.append((joint or 0, 0 if joint is None else joint + 1, modal))
        previous: Duty | None = None
        for number, (_, start, modal) in enumerate(clauses):
            stop = clauses[number + 1][0] if number + 1 < len(clauses) else len(self._tokens)
            previous = self._duty(start, modal, stop, previous)
            if previous:
                yield previous

    def _word(self, index: int) -> str:
        return self._tokens[index].word if 0 <= index < len(self._tokens) else ""

    def _text(self, start: int, stop: int) -> str:
        while stop > start and self._word(stop - 1) in (".", ",", ":", "!"):
            stop -= 1
        return tidy(self._plain[self._tokens[start].start : self._tokens[stop - 1].end]) if stop > start else ""

    def _modals(self) -> Iterator[_Modal]:
        index = 0
        while index < len(self._tokens):
            found = duty_at(self._tokens, index)
            if not found and self._tokens[index].text == "may":
                found = (Modality.MUST, True, 2) if self._word(index + 1) == "not" else (Modality.MAY, False, 1)
            if found:
                start = index
                while self._word(start - 1) in grammar.BE | grammar.DO | grammar.PLAIN_ADVERBS | {"will"}:
                    start -= 1
                is_passive = is_participle(self._word(index + found[2] - 2)) and found[2] > 1
                if not is_passive or any(self._word(at) in grammar.BE for at in range(start, index)):
                    yield _Modal(start, index + found[2], found[0], found[1])
            index += found[2] if found else 1

    def _joint(self, start: int, modal: int) -> int | None:
        """Finds the conjunction that starts the clause of the modal at `modal`, if there is one."""
        for index in range(modal - 1, max(start, self._condition_end()), -1):
            word = self._word(index)
            if word in _RELATIVES or word in grammar.FINITE or word in grammar.QUESTION_WORDS:
                return None
            after_comma = self._word(index - 1) == ","
            joins = (word == "and" and (after_comma or index == modal - 1 or start)) or (
                word == "or" and after_comma and start
            )
            if joins or word in ("but", "while", "although", "though", "so"):
                is_last_item = word == "and" and not start and index < modal - 1 and not self._has_verb(0, index)
                return None if is_last_item else index
        return None

    def _condition_end(self) -> int:
        """Finds the comma that ends an opening "if" clause. A conjunction before it joins parts of the condition."""
        commas = (index for index, token in enumerate(self._tokens) if token.word == ",")
        is_conditional = self._word(0) in ("once", "after", "before") or phrase_at(self._tokens, 0, stance.LIMITING)
        return next(commas, 0) if is_conditional and self._word(0) != "while" else 0

    def _has_verb(self, start: int, stop: int) -> bool:
        """Whether a finite verb stands here outside a relative clause."""
        for index in range(start, stop):
            word = self._word(index)
            if word in _RELATIVES and index > start:
                return False
            has_object = self._word(index + 1) in grammar.DETERMINERS
            if word in grammar.FINITE or (index > start and ends_in_s(word) and is_verb(word) and has_object):
                return True
        return False

    def _is_action(self, index: int) -> bool:
        word = self._word(index)
        allowed = grammar.ADVERBS | {"be", "have", "do", "either", "at", "not"}
        return (
            word.isalpha()
            and self._tokens[index].text.islower()
            and (word in allowed or word not in grammar.FUNCTION_WORDS)
        )

    def _duty(self, start: int, modal: _Modal, stop: int, previous: Duty | None) -> Duty | None:
        leads_a_list = self._word(modal.stop) == ":" and modal.stop + 1 == len(self._tokens)
        action = modal.stop
        if self._word(action) == ",":  # "MUST, on receipt, close"
            action = next((index + 1 for index in range(action + 1, stop) if self._word(index) == ","), action)
        if not leads_a_list and not self._is_action(action):
            return None
        subject = self._subject_start(start, modal.start)
        if subject is None:
            return None
        circumstance = self._circumstance(start, subject) or self.condition
        if subject == modal.start:
            holder = previous.holder if previous else None
        elif self._word(subject) in ("it", "they", "he", "she") and subject + 1 == modal.start:
            holder = previous.holder if previous else self._antecedent(start, subject)
        elif self._text(subject, modal.start).lower() in ("nobody", "no one"):
            holder = Name("anyone", NameScope.LOCAL)
        else:
            holder = self._holder(subject + (self._word(subject) in ("no", "neither")), modal.start)
        if holder is None or self._is_forecast(modal, action, holder) or self._has_no_action(modal, stop, holder):
            return None
        excludes = self._word(subject) in ("no", "neither", "nobody")
        modality = Modality.MUST if excludes and modal.modality is Modality.MAY else modal.modality
        hedged = has_hedge(self._tokens[start : modal.start])
        wording = Factuality(denied=modal.negative or excludes, modality=modality, hedged=hedged)
        holder = Name(holder.text.replace(" nor ", " and "), holder.scope)
        if self._word(subject - 1) == "only":
            circumstance = "; ".join(filter(None, (circumstance, "and no others")))
        return Duty(holder, self._text(modal.stop + (self._word(modal.stop) == ","), stop), circumstance, wording)

    def _has_no_action(self, modal: _Modal, stop: int, holder: Name) -> bool:
        """Whether a noun follows, as in "entitled to leave pay", or the action needs what is after it."""
        words = [self._word(index) for index in range(modal.stop, stop)]
        is_cut_short = words[-1:] == [":"] and words[:-1] not in ([], ["either"])
        if is_cut_short or (("the", "following") in pairwise(words) and ":" not in words and self._points_on(modal)):
            return True
        first, second = (*words, "", "")[:2]
        given = self._word(modal.stop - 2)
        if self._word(modal.stop - 1) != "to" or given not in _GRANTING or first in ("be", "have", "do", ":", ","):
            return False
        if is_participle(first) or ends_in_s(first) or is_present_participle(first):
            return True
        if _is_an_agent(holder) and given != "entitled":
            return False
        return not is_verb(first) or (second in nouns.AGENTS and not _is_an_agent(holder))

    def _points_on(self, modal: _Modal) -> bool:
        """Whether "the following" stands for a list, which it doesn't in "the following day"."""
        after = (self._word(at + 1) for at in range(modal.stop, len(self._tokens)) if self._word(at) == "following")
        return any(ends_in_s(word) or not word.isalpha() for word in after)

    def _is_forecast(self, modal: _Modal, action: int, holder: Name) -> bool:
        """Whether the modal expresses likelihood, not obligation or permission: "the effects may be subtle"."""
        written = [token.text for token in self._tokens[modal.start : modal.stop]]
        while self._word(action) in grammar.PLAIN_ADVERBS - {"only"}:
            action += 1
        verb, following = self._word(action), self._word(action + 1)
        if verb == "have" and (is_participle(following) or following == "been") and not any(map(str.isupper, written)):
            return True
        if "may" in written:
            # "We may not reply" is as likely to mean that it might not happen.
            is_agent = _is_an_agent(holder) and not (modal.negative and holder.text.lower() == "we")
            # "You may not like it, but…" concedes a possibility.
            if modal.negative and any(phrase_at(self._tokens, at, _BUT) for at in range(action, len(self._tokens))):
                return True
            if any(phrase_at(self._tokens, at, _SOME_DAY) for at in range(action, len(self._tokens))):
                return True
            limits = verb == "only" or (
                verb == "be" and following in ("used", "given", "up", "issued", "shared", "granted")
            )
            return not (limits or (is_agent and verb not in stance.FORECASTS | {"be", "have"}))
        return "should" in written and verb in stance.FORECASTS - {"contain", "give", "take", "indicate"}

    def _subject_start(self, start: int, modal: int) -> int | None:
        while start < modal and (self._word(start) in _BEFORE_A_SUBJECT or self._is_remark(start)):
            start += 1
        if (self._word(start), self._word(start + 1)) == ("note", "that"):
            start += 2
        word = self._word(start)
        if start == modal or not (word in _OPENERS or is_present_participle(word) or is_participle(word)):
            return start
        cuts = [index + 1 for index in range(start, modal - 1) if self._word(index) in (",", "then")]
        starting_well = [cut for cut in cuts if self._word(cut) in grammar.DETERMINERS | grammar.SUBJECT_PRONOUNS]
        if cuts:
            cut = (starting_well or cuts)[-1]
            return cut + (self._word(cut) == "then")
        return None if word in _OPENERS else start

    def _is_remark(self, index: int) -> bool:
        """Whether the word is a sentence adverb, such as "Accordingly,"."""
        return self._word(index).endswith("ly") and self._word(index + 1) == ","

    def _circumstance(self, start: int, stop: int) -> str:
        while start < stop and (self._word(start) in _BEFORE_A_SUBJECT or self._is_remark(start)):
            start += 1
        stop -= self._word(stop - 1) == "then"
        if all(self._word(index) in _CONNECTIVES | {"note"} for index in range(start, stop)):
            return ""
        text = self._text(start, stop)
        return text[0].lower() + text[1:] if self._word(start) else text

    def _antecedent(self, start: int, pronoun: int) -> Name | None:
        """The subject of the opening clause in "If the server can't, it must ..."."""
        if (
            self._word(start) not in grammar.SUBORDINATORS | {"after", "before"}
            or self._word(start + 1) not in grammar.ARTICLES
        ):
            return None
        for verb in range(start + 3, min(start + 6, pronoun)):
            word = self._word(verb)
            if word in grammar.FINITE or (ends_in_s(word) and is_verb(word)):
                holder = self._holder(start + 1, verb)
                head = self._word(verb - 1)
                return holder if head in nouns.AGENTS or head.endswith(("er", "or", "ee")) else None
        return None

    def _reports(self, index: int, modal: int) -> bool:
        """Whether the duty is only mentioned, not imposed: "the claim that the server must", "whether a client may"."""
        following = self._word(index + 1)
        is_subject = following in grammar.DETERMINERS or (index + 2 == modal and not is_verb(following))
        return self._word(index) == "whether" or (self._word(index) == "that" and is_subject)

    def _is_a_noun_phrase(self, start: int, stop: int) -> bool:
        """False if the words hold another clause, or the end of a list that began before them."""
        words = [self._word(index) for index in range(start, stop)]
        own = list(takewhile(lambda word: word not in _RELATIVES, words))
        has_a_verb = any(
            ends_in_s(word) and (following in ("what", "how", "why") or (following == "that" and is_verb(word)))
            for word, following in pairwise(words[1:] if len(words) > 1 and words[1] == "that" else words)
        )
        has_a_subject = (
            len(words) > 1 and words[-1] in grammar.SUBJECT_PRONOUNS and words[-2] not in ("and", "or")
        ) or (not {"so", "nothing", "none"}.isdisjoint(words))
        is_spliced = "," in own and {"and", "or", "including", "such"}.isdisjoint(own) and self._word(stop) != ","
        is_a_rest = is_present_participle(words[0]) and self._word(start - 1) in ("and", "or", "while")
        return not (has_a_verb or has_a_subject or is_a_rest or (is_spliced and own[-1] != "," and words == own))

    def _holder(self, start: int, stop: int) -> Name | None:
        first = self._word(start)
        stop -= self._word(stop - 1) == ","
        if not 0 < stop - start <= _LONGEST_SUBJECT or self._has_verb(start, stop):
            return None
        if self._word(stop - 1) in grammar.FUNCTION_WORDS - {"you", "we", "everyone", "anyone", "it", "them"}:
            return None
        if first in grammar.FUNCTION_WORDS - grammar.DETERMINERS - {"you", "we", "everyone", "anyone"}:
            return None
        if self._tokens[start].kind is Kind.ASIDE or any(map(self._reports, range(start, stop), repeat(stop))):
            return None
        if not self._is_a_noun_phrase(start, stop):
            return None
        bare = start + (first in ("the", "a", "an", "all", "each", "every", "any"))
        text = self._text(bare, stop)
        if not text:
            return None
        is_name = self._tokens[bare].kind is Kind.NAME and stop == bare + 1 and bare > 0
        is_general = ends_in_s(text.lower()) or text.lower().endswith(("staff", "data", "personnel"))
        is_shared = (
            (is_name or is_general) and first not in ("the", "this", "these", "those", "such") and stop - bare <= 4
        )
        return Name(text, NameScope.GLOBAL if is_shared else NameScope.LOCAL)
