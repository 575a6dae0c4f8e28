"""Exports all of riverbank's vocabularies, as data and as a TypeScript module."""

import json

from riverbank.confidence import tone
from riverbank.model.bases import BASIS_SETS
from riverbank.model.words.definitions import MEANINGS

Taxonomy = dict[str, list[dict[str, str]]]

_CONFIDENCE = """
export const confidenceSchema = <Basis extends z.ZodTypeAny>(basis: Basis) =>
  z.object({
    level: LevelSchema,
    basis,
    reasoning: z.string().default(""),
    evidence: z.array(z.string()).default([]),
    type: ClaimTypeSchema.nullish(),
    label: z.string().nullish(),
  });
"""


def taxonomy() -> Taxonomy:
    """Each vocabulary's terms: a `value` and a `description`, and a level's `tone` or a basis's `strength`."""
    terms = {
        name: [{"value": word, "description": meaning} for word, meaning in words.items()]
        for name, words in MEANINGS.items()
    }
    for level in terms["Level"]:
        level["tone"] = tone(level["value"])
    return terms | {
        bases.__name__: [
            {"value": one.value, "description": one.description, "strength": one.strength.value} for one in bases
        ]
        for bases in BASIS_SETS
    }


def taxonomy_typescript() -> str:
    """A Zod schema, a type and a table of terms for each vocabulary."""
    parts = ['// Written by `riverbank taxonomy --format typescript`.\nimport { z } from "zod";\n']
    for name, terms in taxonomy().items():
        rows = "".join(f"  {json.dumps(term['value'])}: {json.dumps(term)},\n" for term in terms)
        parts.append(
            f"\nexport const {name}Schema = z.enum({json.dumps([term['value'] for term in terms])});\n"
            f"export type {name} = z.infer<typeof {name}Schema>;\n"
            f"export const {name}Terms = {{\n{rows}}} as const;\n"
        )
    return "".join((*parts, _CONFIDENCE))
