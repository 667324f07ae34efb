import { isProblem, messageOf } from "../domain/problem.ts";
import { printable } from "../domain/text.ts";

/** What a person is shown of a failure: its cause and the next step, and never a stack. */
export const failureText = (error: unknown): string => {
  const lines = isProblem(error) ? [error.message, error.next] : [messageOf(error)];
  return `gravitas: ${lines.map(printable).join("\n")}`;
};
