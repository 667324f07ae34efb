import * as Predicate from "effect/Predicate";
import * as Schema from "effect/Schema";
import { CallFacts, Target } from "../domain/call.ts";
import { Contract } from "../domain/contract.ts";
import { Objection } from "../domain/decision.ts";
import { Event, FORMAT_VERSION } from "../domain/event.ts";
import { Digested } from "../domain/primitives.ts";

const SHARED = Object.entries({ CallFacts, Contract, Digested, Objection, Target });

/** The generator writes an optional field as "it or null". In a ledger, such a field is left out. */
const withoutNulls = (_key: string, value: unknown): unknown => {
  if (!Predicate.hasProperty(value, "properties") || !Predicate.isObject(value.properties)) return value;
  const required = Predicate.hasProperty(value, "required") && Array.isArray(value.required) ? value.required : [];
  const properties = Object.entries(value.properties).map(([name, field]) => {
    const choices = Predicate.hasProperty(field, "anyOf") && Array.isArray(field.anyOf) ? field.anyOf : [];
    return [name, choices.length === 2 && !required.includes(name) ? choices[0] : field];
  });
  return { ...value, properties: Object.fromEntries(properties) };
};

/** The JSON Schema of one ledger line, generated from the Schemas that read it. */
export const eventJsonSchema = (): unknown => {
  const { schema, definitions } = Schema.toJsonSchemaDocument(Event, {
    referencePolicy: ({ ast }) => SHARED.find(([, shared]) => shared.ast === ast)?.[0],
  });
  const title = `A Gravitas ledger event, format version ${FORMAT_VERSION}`;
  const document = { $schema: "https://json-schema.org/draft/2020-12/schema", title, ...schema, $defs: definitions };
  return JSON.parse(JSON.stringify(document, withoutNulls));
};
