name: procedural
description: Runbooks and other procedures.
prefixes:
  proc: "http://procedural-knowledge.example/"
documents: {type: proc:Procedure}

predicates:
  - iri: proc:meaning
    role: section
    phrases: [description, summary, overview, purpose, what it means, what this means, what this alert means]
  - iri: proc:impact
    role: section
    phrases: [user impact, customer impact, business impact, consequences, effects]
  - iri: proc:diagnosis
    role: section
    phrases: [
      diagnostics, diagnose, diagnostic steps, diagnosis steps, troubleshooting, troubleshooting steps, investigation,
      investigation steps, triage, debugging, how to diagnose, how to investigate]
  - iri: proc:mitigation
    role: section
    phrases: [
      mitigate, mitigation steps, remediation, remediation steps, resolution, resolution steps, recovery, fix, solution,
      workaround, resolve, corrective actions, what to do]
  - iri: proc:rollback
    role: section
    phrases: [roll back, rollback plan, rollback procedure, rolling back, backout, backout plan]
  - iri: proc:verification
    role: section
    phrases: [validation, verify]
  - iri: proc:escalation
    role: section
    phrases: [escalation path]
  - iri: proc:precondition
    role: precondition
    phrases: [prerequisites, pre-requisites, requirements, requires, before you begin, before you start]

  - {iri: proc:hasStep, label: step, range: proc:Step, role: step}
  - {iri: proc:instruction, domain: proc:Step, role: step_text}
  - {iri: proc:stepNumber, domain: proc:Step, range: xsd:integer, role: step_number}
  - {iri: proc:nextStep, domain: proc:Step, range: proc:Step, role: next_step}
  - {iri: proc:command, role: command}
  - iri: proc:hasErrorHandlingPath
    label: error-handling path
    role: error_path
    phrases: [error handling]

  - {iri: proc:owner, range: owl:Thing, role: field, phrases: [owned by, owning team, maintainer]}
  - {iri: proc:severity, functional: true, role: field}
  - {iri: proc:lastReviewed, range: xsd:date, functional: true, role: field, phrases: [reviewed]}

absence_rules:
  - {predicate: proc:meaning, subject_class: proc:Procedure, summary: No meaning is given.}
  - {predicate: proc:impact, subject_class: proc:Procedure, summary: No impact is given.}
  - {predicate: proc:diagnosis, subject_class: proc:Procedure, summary: No diagnosis is given.}
  - {predicate: proc:mitigation, subject_class: proc:Procedure, summary: No mitigation is given.}
  - predicate: proc:hasErrorHandlingPath
    subject_class: proc:Step
    summary: No error-handling path is given for this step.

words:
  fillers: [fire, fires, fired, firing, paged, triggers, triggered, alarm]
  rewordings:
    maintained: [look after]
    owned: [responsible]
    meaning: [indicate, signify, stand for, telling, trigger, fire, definition]
    impact: [affect, happen, break, risk, at stake]
    diagnosis: [check, investigate, look at, look into, inspect]
    mitigation: [handle, deal with, remedy, remediate, repair, solve, respond, do about, do when, do if, do for]
    consequences: [implications, trade offs, tradeoffs, effects, results, downsides]
