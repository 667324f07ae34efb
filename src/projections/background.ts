import * as Schema from "effect/Schema";
import type { CallFacts } from "../domain/call.ts";
import type { EventFor } from "../domain/event-kinds.ts";
import { callKey } from "./open-calls.ts";

/** `job`: it ends by itself, and the host then wakes the agent. `service`: it runs until it is stopped. */
const Kind = Schema.Literals(["job", "service", "unknown"]);

/** The commands that are not known to have ended, oldest first. */
export const Background = Schema.Array(Schema.Struct({ key: Schema.String, kind: Kind }));
export type Background = typeof Background.Type;

export const initial: Background = [];

const MOST_RUNNING = 16;
const MOST_READ = 400;

const SERVICE =
  /(?:^|[\s:])(?:dev|serve|start|preview|storybook|runserver|nodemon|uvicorn|gunicorn|http\.server)(?:[\s:]|$)|--watch\b|:watch\b|\btail -[fF]|\bcompose up\b|\bwhile (?:true|:)|\bsleep inf/;
const JOB =
  /(?:\b|_)(?:tests?|specs?|build|lint|check|typecheck|install|ci|e2e|bench|sleep|prove|make|tsc|pytest|vitest|jest|mocha|tox|rspec|clippy|mvn|gradlew?|run watch)(?:\b|_)/;

const kindOf = ({ command = "" }: CallFacts): typeof Kind.Type => {
  const start = command.slice(0, MOST_READ);
  if (SERVICE.test(start)) return "service";
  return JOB.test(start) ? "job" : "unknown";
};

export const evolve = (running: Background, event: EventFor<"background">): Background => {
  switch (event.type) {
    case "CallAllowed":
    case "CallAsked": {
      const { call } = event;
      if (call.kind !== "shell") return running;
      return [...running.slice(1 - MOST_RUNNING), { key: callKey(call), kind: kindOf(call) }];
    }
    case "CallFinished":
      if (running.length === 0 || event.outcome === "running") return running;
      return running.filter(({ key }) => key !== callKey(event));
    case "PromptReceived": {
      // A wake-up does not say which command has ended. One from an earlier turn is no longer waited for.
      const ended = running.find(({ kind }) => kind === "job") ?? running.find(({ kind }) => kind === "unknown");
      return running.filter((each) => (event.fromPerson ? each.kind === "service" : each !== ended));
    }
    case "StopAnswered":
      return event.busy ? running : initial;
  }
};
