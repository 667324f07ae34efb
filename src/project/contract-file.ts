import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import * as SchemaTransformation from "effect/SchemaTransformation";
import { parse } from "shell-quote";
import { Argv, ValidatorConfig } from "../domain/config.ts";
import { Mode, type TaskRequest } from "../domain/contract.ts";
import { OptionalString, OptionalStrings } from "../domain/primitives.ts";
import { type FileError, InvalidInput } from "../domain/problem.ts";
import { commandLine, firstRepeated } from "../domain/text.ts";
import { Files } from "../platform/files.ts";
import { decodeFile, parseJson } from "../platform/json.ts";

const Text = Schema.String.check(Schema.isPattern(/\S/, { expected: "some text" }));

/** Letter case and spaces around it do not matter. */
const Word = Schema.Trim.pipe(Schema.decode(SchemaTransformation.toLowerCase()));

const listOf = <S extends Schema.Top>(item: S) => Schema.optional(Schema.Array(item));

const FileCriterion = Schema.Struct({
  id: Schema.optional(Text),
  statement: Text,
  validators: OptionalStrings,
  status: OptionalString,
  reason: OptionalString,
});

/** The union of the Python Gravitas's two contract schemas. Keys that nothing enforces are passed over. */
const ContractFile = Schema.Struct({
  objective: Text,
  mode: Schema.optional(Word.pipe(Schema.decodeTo(Schema.Literals([...Mode.literals, "plan-only", "review-only"])))),
  acceptance_criteria: listOf(Schema.Union([Text, FileCriterion])),
  allowed_write_scope: listOf(Text),
  forbidden_scope: listOf(Text),
  validators: listOf(Schema.Struct({ ...ValidatorConfig.fields, criterion_ids: OptionalStrings })),
  required_validators: OptionalStrings,
  reproducers: listOf(Schema.Struct({ id: Text, command: Argv, criterion_ids: OptionalStrings })),
  risk: Schema.optional(Word),
  risk_level: Schema.optional(Word),
});
type ContractFile = typeof ContractFile.Type;

const modeOf = ({ mode }: ContractFile): Mode | undefined => {
  if (mode === "plan-only") return "plan";
  return mode === "review-only" ? "review" : mode;
};

const criteriaOf = ({ acceptance_criteria = [], validators = [] }: ContractFile) => {
  const written = acceptance_criteria.map((item): typeof FileCriterion.Type =>
    typeof item === "string" ? { statement: item } : item,
  );
  const named = new Set(written.flatMap((criterion) => criterion.validators ?? []));
  const unlinked = validators.filter(({ id, criterion_ids = [] }) => criterion_ids.length === 0 && !named.has(id));

  return written.map(({ id: given, statement, validators: own = [], status = "", reason }, index) => {
    const id = given ?? `AC${index + 1}`;
    const linked = [...own, ...validators.filter((each) => each.criterion_ids?.includes(id)).map((each) => each.id)];
    return {
      id,
      statement,
      // A validator that is linked to nothing speaks for each criterion that has none.
      validators: linked.length > 0 ? [...new Set(linked)] : unlinked.map((each) => each.id),
      blocked: /^(?:blocked|unverifiable)$/i.test(status) ? reason || `marked ${status}` : undefined,
    };
  });
};

/** The words of a command that needs no shell. A word such as `VAL-002` is an id, not a program. */
const argvOf = (text: string): ValidatorConfig["command"] | undefined => {
  const words = /[$`\n]|^[A-Z]+-?\d+$/.test(text) ? [] : parse(text);
  return Schema.is(Argv)(words) ? words : undefined;
};

const isDeclared = ({ validators = [] }: ContractFile, name: string) =>
  validators.some(
    ({ id, command }) =>
      [id, command.join(" ")].includes(name) || commandLine(command) === commandLine(argvOf(name) ?? []),
  );

/** What is wrong between the fields, which the schema cannot see. */
const inconsistencies = function* (file: ContractFile) {
  const { validators = [], reproducers = [], required_validators = [] } = file;
  const criterionIds = criteriaOf(file).map(({ id }) => id);

  const repeatedCriterion = firstRepeated(criterionIds);
  if (repeatedCriterion !== undefined) yield `acceptance_criteria uses the id "${repeatedCriterion}" twice`;

  for (const [field, items] of Object.entries({ validators, reproducers })) {
    const repeated = firstRepeated(items.map(({ id }) => id));
    if (repeated !== undefined) yield `${field} uses the id "${repeated}" twice`;
    for (const [index, { criterion_ids = [] }] of items.entries()) {
      const unknown = criterion_ids.find((id) => !criterionIds.includes(id));
      if (unknown !== undefined)
        yield `${field}[${index}].criterion_ids names "${unknown}", which is no criterion's id`;
    }
  }

  for (const [index, name] of required_validators.entries()) {
    if (!isDeclared(file, name) && argvOf(name) === undefined) {
      yield `required_validators[${index}] is "${name}", which is neither a validator's id nor a plain command`;
    }
  }
};

/** In these contracts every declared validator must pass, whether or not `required_validators` lists it. */
const checksOf = (file: ContractFile): Array<ValidatorConfig> => {
  const declared = (file.validators ?? []).map(({ criterion_ids: _links, ...check }) => check);
  const spelledOut = (file.required_validators ?? []).flatMap((name, index) => {
    const command = isDeclared(file, name) ? undefined : argvOf(name);
    return command === undefined ? [] : [{ id: `required-${index + 1}`, command }];
  });
  return [...declared, ...spelledOut].map((check) => ({ required: true, ...check }));
};

/** Reads a contract in either schema of the Python Gravitas. Scope entries are returned as they were written. */
export const readContractFile = Effect.fnUntraced(function* (
  path: string,
): Effect.fn.Return<TaskRequest, FileError | InvalidInput, Files> {
  const text = yield* (yield* Files).readText(path);
  if (text === undefined) {
    return yield* new InvalidInput({
      message: `There is no contract at ${path}.`,
      next: "Check the path given to --file.",
    });
  }
  const file = yield* decodeFile(ContractFile, yield* parseJson(text, path), path);
  const [inconsistency] = inconsistencies(file);
  if (inconsistency !== undefined) {
    return yield* new InvalidInput({ message: `${path}: ${inconsistency}.`, next: `Fix that field of ${path}.` });
  }

  return {
    objective: file.objective,
    mode: modeOf(file),
    scope: file.allowed_write_scope ?? [],
    forbidden: file.forbidden_scope,
    criteria: criteriaOf(file),
    checks: checksOf(file),
    reproducers: file.reproducers?.map(({ id, command, criterion_ids = [] }) => ({
      id,
      command,
      criteria: criterion_ids,
    })),
    risk: file.risk_level ?? file.risk,
  };
});
