import { requiresTask } from "../domain/config.ts";
import { MAIN_ACTOR } from "../domain/hook.ts";
import { someOf } from "../domain/text.ts";
import type { State } from "../projections/state.ts";
import { childOf, declaredTask, openTask } from "../projections/task.ts";
import { scopeName } from "./scope.ts";

const MOST_CRITERIA = 5;

const bounds = ({ mode, scope }: { readonly mode: string; readonly scope: ReadonlyArray<string> }) =>
  `Mode: ${mode}. Scope: ${scope.length === 0 ? "no file" : someOf(scope.map(scopeName), 12)}.`;

interface Reader {
  /** How the agent has to spell the CLI. */
  readonly gravitas: string;
  /** The Stop hook runs the proof. */
  readonly provesItself: boolean;
}

const howToFinish = ({ gravitas, provesItself }: Reader) => {
  const proof = provesItself
    ? "The project's checks are run when you finish."
    : `In place of your last test run, run: ${gravitas} prove`;
  return `A fix or a feature needs a test that fails without it. ${proof}`;
};

/** It is the same before and after a task has opened by itself, and so is said once. */
const withNothingDeclared = ({ inForce }: State, reader: Reader): string => {
  const declaring = `Before you edit a file or run code, run by itself: ${reader.gravitas} task start "objective" --scope GLOB (repeat --scope for each place).`;
  return [
    "Gravitas checks work in this project. Reading and answering need nothing.",
    ...(requiresTask(inForce.settings) ? [declaring] : []),
    `Read a file before you edit it. ${howToFinish(reader)}`,
  ].join("\n");
};

/** What an agent has to know before its first refusal, and again after a resume or a compaction. */
export const briefing = (state: State, actor: string, reader: Reader): string => {
  const { gravitas } = reader;
  const open = openTask(state);
  const child = open && childOf(open, actor);
  if (child) {
    return [
      `Gravitas: you have the delegated task ${child.id}: ${child.objective}`,
      `${bounds(child)} Read a file before you edit it.`,
      `When you are done, run: ${gravitas} prove; ${gravitas} task handoff ${child.id}`,
    ].join("\n");
  }
  const contract = declaredTask(state)?.contract;
  if (contract === undefined) return withNothingDeclared(state, reader);
  const criteria = contract.criteria.filter(({ statement }) => statement !== contract.objective);
  const closing = `To widen it: ${gravitas} task amend --reason R --scope GLOB. ${howToFinish(reader)}`;
  return [
    `Gravitas: the open task is: ${contract.objective}`,
    ...criteria.slice(0, MOST_CRITERIA).map(({ id, statement }) => `${id}: ${statement}`),
    `${bounds(contract)} ${actor === MAIN_ACTOR ? closing : "Stay inside it, and read a file before you edit it."}`,
  ].join("\n");
};
