"""The predicates that open mode offers beside a profile's own, so that pages which say the same share one."""

from riverbank.model.profile.schema import Predicate, Role
from riverbank.model.terms import PREDICATE_NAMESPACE

_DUTIES = {"duty": Role.MUST, "recommendation": Role.SHOULD, "permission": Role.MAY}
# Each has the other names that a model may give it, which point the same way.
_PHRASES = {
    "description": ("definition", "defined as", "means", "is a"),
    "otherName": ("also known as", "abbreviation", "alias"),
    "purpose": ("used for", "goal", "objective", "function"),
    "effect": ("does", "causes", "results in", "controls", "sets"),
    "partOf": ("belongs to", "member of"),
    "includes": ("has part", "contains", "consists of"),
    "provides": ("offers", "gives"),
    "receives": ("entitled to", "eligible for", "gets"),
    "uses": ("relies on",),
    "requires": ("depends on", "needs", "prerequisite"),
    "supports": ("accepts", "works with", "allowed value"),
    "appliesTo": ("scope", "available to"),
    "responsibleFor": ("in charge of", "handles", "responsibility"),
    "owner": ("owned by", "maintained by"),
    "approver": ("approved by", "signed off by"),
    "contact": ("point of contact",),
    "location": ("located in", "located at", "stored in"),
    "defaultValue": ("default", "defaults to"),
    "amount": ("price", "cost"),
    "minimum": ("at least",),
    "maximum": ("at most", "limit"),
    "duration": ("lasts", "length of time"),
    "frequency": ("interval", "schedule"),
    "deadline": ("due", "due within"),
    "date": ("takes place on", "effective date"),
    "introducedIn": ("added in", "available since"),
    "replaces": ("supersedes",),
    "remedy": ("fixed by", "solution", "mitigation"),
}
# Its value is text even where it looks like a name, or the two names would be one entity.
OTHER_NAME = PREDICATE_NAMESPACE + "otherName"
COMMON = {
    predicate.iri: predicate
    for predicate in (
        *(Predicate(iri=PREDICATE_NAMESPACE + name, role=role, deontic=True) for name, role in _DUTIES.items()),
        *(Predicate(iri=PREDICATE_NAMESPACE + name, phrases=phrases) for name, phrases in _PHRASES.items()),
    )
}
