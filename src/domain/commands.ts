import type { EventType } from "./event.ts";

/** What the hooks must know of a command. */
export type CommandTrait =
  /** It runs the project's code, and sees for itself which files that changes. */
  | "runsChecks"
  /** The Stop gate waits for it. */
  | "proves"
  /** It lists the working tree as a baseline, and so needs the person's global ignore file. */
  | "takesBaseline"
  /** It starts a new chain in place of a damaged one. */
  | "repairs"
  | "deletesSessions"
  /** It starts agents, whose changes no argument names. */
  | "startsAgents";

interface CommandSpec {
  /** The events that count while it runs, although their writer could not move the anchor. */
  readonly writes?: ReadonlyArray<EventType>;
  readonly traits?: ReadonlyArray<CommandTrait>;
}

const COMMANDS: Readonly<Record<string, CommandSpec>> = {
  "task start": { writes: ["TaskStarted", "PlanRecorded"], traits: ["takesBaseline"] },
  "task amend": { writes: ["TaskAmended", "TaskHandedOff", "PlanRecorded"] },
  "task pause": { writes: ["TaskPaused"] },
  "task delegate": { writes: ["TaskDelegated"] },
  "task handoff": { writes: ["TaskHandedOff"] },
  prove: { writes: ["ValidatorRan", "VerdictReached"], traits: ["runsChecks", "proves"] },
  seal: { writes: ["ValidatorRan", "VerdictReached"], traits: ["runsChecks", "takesBaseline"] },
  repro: { writes: ["ReproRan"], traits: ["runsChecks"] },
  probe: { writes: ["ProbeRan"], traits: ["runsChecks"] },
  decide: { writes: ["PlanRecorded"] },
  "resolve-failure": { writes: ["FailureResolved"] },
  "panel review": { writes: ["ReviewRecorded"] },
  repair: { traits: ["repairs"] },
  gc: { traits: ["deletesSessions"] },
  run: { traits: ["startsAgents"] },
  "bench run": { traits: ["startsAgents"] },
};

/** A call, as far as it runs `gravitas` commands. */
interface Running {
  readonly gravitas?: ReadonlyArray<{ readonly subcommand: string }> | undefined;
}

/** Whether one of a call's `gravitas` commands has this trait. */
export const runsCommandThat = (trait: CommandTrait, { gravitas = [] }: Running): boolean =>
  gravitas.some(({ subcommand }) => COMMANDS[subcommand]?.traits?.includes(trait));

/** Whether one of a call's `gravitas` commands writes events of this type. */
export const mayWrite = ({ gravitas = [] }: Running, type: EventType): boolean =>
  gravitas.some(({ subcommand }) => COMMANDS[subcommand]?.writes?.includes(type));
