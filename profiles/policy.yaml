name: policy
description: Policies, standards and RFCs. Who must do what, limits and periods.
prefixes:
  policy: "urn:riverbank:policy:"

predicates:
  # The value is the action in the document's words, with any condition after it in parentheses.
  # "Must not" is a denial of policy:requires with the modality "must".
  - {iri: policy:requires, label: duty, deontic: true, role: must}
  - {iri: policy:recommends, label: recommendation, deontic: true, role: should}
  - {iri: policy:permits, label: permission, deontic: true, role: may}

  - iri: policy:retentionPeriod
    range: xsd:duration
    functional: true
    phrases: [retained for, kept for, stored for, retention]
  - iri: policy:minimumRetention
    range: xsd:duration
    functional: true
    phrases: [retained for at least, kept for at least, stored for at least, retained for a minimum of]
  - iri: policy:maximumRetention
    range: xsd:duration
    functional: true
    phrases: [
      retained for at most, kept for at most, retained for no more than, kept for no more than, retained for up to,
      kept for up to, retained for no longer than, kept for no longer than, deleted within, deleted after]
  - iri: policy:reviewInterval
    range: xsd:duration
    functional: true
    phrases: [reviewed every, review cycle, review frequency]
  - iri: policy:rotationInterval
    range: xsd:duration
    functional: true
    phrases: [rotated every, changed every, rotation period]
  - iri: policy:lifetime
    range: xsd:duration
    functional: true
    phrases: [expires after, times out after, valid for, timeout]
  - iri: policy:reportingDeadline
    range: xsd:duration
    functional: true
    phrases: [reported within]
  - iri: policy:responseDeadline
    range: xsd:duration
    phrases: [acknowledged within, answered within, responds within, response time]
  - {iri: policy:minimum, role: minimum}
  - {iri: policy:maximum, role: maximum}

  - {iri: policy:appliesTo, label: applies to, phrases: [applies to]}
  - {iri: policy:owner, range: owl:Thing, phrases: [owned by, policy owner, document owner]}
  - {iri: policy:approver, range: owl:Thing, role: field, phrases: [approved by]}
  - {iri: policy:effectiveDate, range: xsd:date, functional: true, role: field, phrases: [effective, effective from]}
  - {iri: policy:version, functional: true, role: field}
  - {iri: policy:category, role: field}
  - {iri: policy:obsoletes, role: field}

words:
  rewordings:
    owned: [responsible]
    retained: [hold, preserve]
    obsoletes: [replace, supersede]
    maximum: [max, limit, at most]
    minimum: [min, at least]
