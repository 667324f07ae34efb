import { MAIN_ACTOR } from "../domain/hook.ts";
import { someOf } from "../domain/text.ts";
import type { State } from "../projections/state.ts";
import { childOf } from "../projections/task.ts";

const scopeName = (entry: string) => (entry === "." ? "the whole project" : entry);

const MOST_CRITERIA = 5;

const bounds = ({ mode, scope }: { readonly mode: string; readonly scope: ReadonlyArray<string> }) =>
  `Mode: ${mode}. Scope: ${scope.length === 0 ? "no file" : someOf(scope.map(scopeName), 12)}.`;

const howToFinish = (gravitas: string) =>
  `A fix or a feature needs a test that fails without it. In place of your last test run, run: ${gravitas} prove`;

/** What an agent has to know before its first refusal, and again after a resume or a compaction. */
export const briefing = ({ task }: State, actor: string, gravitas: string): string => {
  if (task === undefined) {
    return [
      "Gravitas checks work in this project. Reading and answering need nothing.",
      `Before you edit a file or run code, run by itself: ${gravitas} task start "objective" --scope GLOB (repeat --scope for each place).`,
      `Read a file before you edit it. ${howToFinish(gravitas)}`,
    ].join("\n");
  }
  const child = childOf(task, actor);
  if (child) {
    return [
      `Gravitas: you have the delegated task ${child.id}: ${child.objective}`,
      `${bounds(child)} Read a file before you edit it.`,
      `When you are done, run: ${gravitas} prove; ${gravitas} task handoff ${child.id}`,
    ].join("\n");
  }
  const { contract } = task;
  const criteria = contract.criteria.filter(({ statement }) => statement !== contract.objective);
  const closing = `To widen it: ${gravitas} task amend --reason R --scope GLOB. ${howToFinish(gravitas)}`;
  return [
    `Gravitas: the open task is: ${contract.objective}`,
    ...criteria.slice(0, MOST_CRITERIA).map(({ id, statement }) => `${id}: ${statement}`),
    `${bounds(contract)} ${actor === MAIN_ACTOR ? closing : "Stay inside it, and read a file before you edit it."}`,
  ].join("\n");
};
