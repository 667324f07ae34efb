import * as Effect from "effect/Effect";
import type * as Fiber from "effect/Fiber";
import { chmod } from "node:fs";
import { createServer, type Socket } from "node:net";
import type { Problem } from "../domain/problem.ts";
import { serviceFiles } from "./layout.ts";
import { encodeAnswer, type HookRequest, type ReceivedRequest, requestReader, STILL_WORKING } from "./protocol.ts";

/**
 * Answers one hook. It calls `reply` once, and may go on with work that the caller need not wait for. If it fails
 * instead, the caller hears nothing and runs Node, which reports the failure. A reply of `undefined` declines the hook,
 * and the caller runs Node at once.
 */
export type HookHandler = (
  request: HookRequest,
  reply: (stdout: string | undefined) => void,
) => Effect.Effect<void, Problem>;

/** How the service writes to one caller: a FIFO or a socket. */
interface ReplyChannel {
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
export const trackConversations = (handle: HookHandler) => {
  const counts = { begun: 0, talking: 0, working: 0 };

  /** Begins a conversation, and gives the function that takes its chunks. */
  const converse = (line: ReplyChannel) => {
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
      const reply = (stdout: string | undefined) => {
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

export type Conversations = ReturnType<typeof trackConversations>;

// The way in for a host that can connect from its own process. One connection carries one request.

const serveConnection = (socket: Socket, conversations: Conversations) => {
  // Node writes to a socket at once, so a caller's absence shows before `write` returns.
  const send = (text: string) => {
    if (socket.writable) socket.write(text);
    return socket.writable;
  };
  const take = conversations.converse({ send, isOpen: () => send(STILL_WORKING), end: () => socket.destroySoon() });
  socket.on("data", take).on("error", () => socket.destroy());
};

/** Listens in the current folder. The name is relative because a socket's path may not be much over 100 bytes. */
export const serveSocket = (conversations: Conversations) =>
  Effect.callback<void>((resume) => {
    createServer((socket) => serveConnection(socket, conversations))
      // Some file systems hold FIFOs but no socket. Such callers then go through the launcher.
      .on("error", () => resume(Effect.void))
      .listen(serviceFiles.socket, () => chmod(serviceFiles.socket, 0o600, () => resume(Effect.void)));
  });
