import * as Effect from "effect/Effect";
import { InvalidInput } from "../domain/problem.ts";
import { someOf } from "../domain/text.ts";

/** Fails for the first id that names none of these parts of a task. `lacks` completes "The task has … ID". */
export const checkIds = (ids: ReadonlyArray<string>, parts: ReadonlyArray<{ readonly id: string }>, lacks: string) => {
  const known = parts.map(({ id }) => id);
  const unknown = ids.find((id) => !known.includes(id));
  if (unknown === undefined) return Effect.void;
  return Effect.fail(
    new InvalidInput({ message: `The task has ${lacks} ${unknown}.`, next: `Use one of: ${someOf(known, 20)}.` }),
  );
};
