import * as Effect from "effect/Effect";
import type * as Fiber from "effect/Fiber";
import type { Problem } from "../domain/problem.ts";
import { encodeAnswer, type HookRequest, type ReceivedRequest, requestReader, STILL_WORKING } from "./protocol.ts";

/**
 * Answers one hook. It calls `reply` once, and may go on with work that the caller need not wait for. If it fails
 * instead, the caller hears nothing and runs Node, which reports the failure.
 */
export type Handler = (request: HookRequest, reply: (stdout: string) => void) => Effect.Effect<void, Problem>;

/** One caller's way back. */
export interface Line {
  /** `false` says that the caller has gone. */
  readonly send: (text: string) => boolean;
  readonly isOpen: () => boolean;
  /** Called when the conversation is over, answered or not. */
  readonly end?: () => void;
}

const BEAT_MILLISECONDS = 400;
/** A minute. After it a request counts as hung, and its caller is left to run Node. */
const MOST_BEATS = 150;

/** Holds the conversations that are going on, whichever way they came in. */
export const openDesk = (handle: Handler) => {
  const counts = { begun: 0, talking: 0, working: 0 };

  /** Begins a conversation, and gives the function that takes its chunks. */
  const converse = (line: Line) => {
    let read: ReturnType<typeof requestReader> | undefined = requestReader();
    let work: Fiber.Fiber<void, Problem> | undefined;
    let over = false;
    let beats = 0;
    let progressed = true;

    const end = () => {
      if (over) return;
      over = true;
      read = undefined;
      counts.talking--;
      clearInterval(heartbeat);
      line.end?.();
    };

    // A caller that has gone has had its hook answered elsewhere, or not at all. Recording it late would be wrong.
    const heartbeat = setInterval(() => {
      const isStalled = read !== undefined && !progressed;
      progressed = false;
      if (++beats <= MOST_BEATS && (isStalled ? line.isOpen() : line.send(STILL_WORKING))) return;
      end();
      work?.interruptUnsafe();
    }, BEAT_MILLISECONDS);

    const answer = (request: ReceivedRequest) => {
      const reply = (stdout: string) => {
        if (!over) line.send(encodeAnswer(request.caller, stdout));
        end();
      };
      counts.working++;
      work = Effect.runFork(handle(request, reply));
      work.addObserver(() => {
        counts.working--;
        end();
      });
    };

    counts.begun++;
    counts.talking++;
    return (chunk: Buffer) => {
      progressed = true;
      const request = read?.(chunk);
      if (request === undefined) return;
      read = undefined;
      if (line.isOpen()) answer(request);
      else end();
    };
  };

  return { converse, begun: () => counts.begun, isBusy: () => counts.talking + counts.working > 0 };
};

export type Desk = ReturnType<typeof openDesk>;
