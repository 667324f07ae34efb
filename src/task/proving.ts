import type { Lab } from "../trials/lab.ts";
import type { OnProgress } from "./progress.ts";
import type { Subject } from "./subject.ts";

/** What one `prove` works with. */
export interface Proving {
  readonly subject: Subject;
  readonly lab: Lab;
  readonly onProgress: OnProgress;
}
