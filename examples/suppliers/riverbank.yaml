name: suppliers
extends: general
prefixes:
  ex: "http://example.org/"
entity_namespace: "http://example.org/entity/"

predicates:
  - iri: ex:paymentTerms
    label: payment terms
    domain: ex:Supplier
    range: xsd:duration
    functional: true
    phrases: [is paid within]

aliases:
  Acme Corporation: [Acme Fasteners]

absence_rules:
  - predicate: gen:auditor
    subject_class: ex:Supplier
    summary: No auditor is named for this supplier.

construct_rules:
  - id: country
    sparql: CONSTRUCT { ?firm ex:country ?land } WHERE { ?firm gen:headquarters/gen:locatedIn ?land }

competency_questions:
  - id: ownership
    description: Who owns each supplier?
    sparql: SELECT * { ?supplier gen:owner ?owner }
