name: decisions
description: Decision records, in the Nygard and MADR layouts.
prefixes:
  dec: "urn:riverbank:decisions:"
# "ADR 12" in a record is the record whose file name or title starts with that number.
documents: {type: dec:Decision, series: ADR}

predicates:
  - {iri: dec:date, range: xsd:date, functional: true, role: field, phrases: [decided on, decision date]}
  - iri: dec:status
    functional: true
    role: field
    values: [
      Draft, Proposed, Pending, Accepted, Approved, Rejected, Withdrawn, Deprecated, Superseded, Partly superseded,
      Partially superseded]
  - {iri: dec:decider, range: owl:Thing, role: field, phrases: [decision makers, decided by]}
  - {iri: dec:context, role: section, phrases: [context and problem statement, problem statement, background]}
  - {iri: dec:decision, role: section, phrases: [decision outcome, what we decided]}
  - {iri: dec:proposal, role: section}
  - {iri: dec:alternatives, role: section, phrases: [considered options, options considered, alternatives considered]}
  - {iri: dec:consequences, role: section, phrases: [positive consequences, negative consequences]}
  - {iri: dec:confirmation, role: section, phrases: [validation]}
  - {iri: dec:supersedes, range: dec:Decision, common_nouns: false, phrases: [supersedes]}
  - {iri: dec:partlySupersedes, range: dec:Decision, common_nouns: false, phrases: [partly supersedes]}
  - {iri: dec:amends, range: dec:Decision, common_nouns: false, phrases: [amends]}

absence_rules:
  - {predicate: dec:date, subject_class: dec:Decision, summary: The record has no date.}
  - {predicate: dec:status, subject_class: dec:Decision, summary: The record has no status.}
  - {predicate: dec:decision, subject_class: dec:Decision, summary: No decision is recorded.}
  - {predicate: dec:consequences, subject_class: dec:Decision, summary: No consequences are recorded.}

words:
  rewordings:
    decision: [choose, agree, conclude, settle on]
    context: [motivation, rationale, prompted, why, reason]
    consequences: [implications, trade offs, tradeoffs, effects, results, downsides]
    supersedes: [replace]
    amends: [change, modify, update]
    status: [state]
