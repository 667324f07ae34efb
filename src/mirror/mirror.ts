import { headers, type MsgHdrs } from "@nats-io/transport-node";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Stream from "effect/Stream";
import { ExternalError, Refusal } from "../domain/problem.ts";
import { sessionKey } from "../ledger/layout.ts";
import { currentRoot } from "../observe/root.ts";
import { Environment } from "../platform/environment.ts";
import { Git } from "../platform/git.ts";
import { connectToNats, Unavailable } from "./connection.ts";
import { openStream, subjectToken } from "./jetstream.ts";
import { assemble, genuineChains, Label, type Piece, resumeAfter } from "./pieces.ts";
import { shapedJson } from "../domain/primitives.ts";

/** An id that every clone shares: the repository's first commit, unless the person names another. */
const projectId = Effect.fnUntraced(function* (root: string, named: string | undefined) {
  const given = named || (yield* Environment).GRAVITAS_PROJECT;
  if (given) return given;

  const git = yield* Git;
  const first = yield* git.answer(root, ["rev-list", "--first-parent", "--max-parents=0", "HEAD"]);
  // A shallow clone's oldest commit only looks like the first, and would file its ledgers under another project.
  const isShallow = (yield* git.answer(root, ["rev-parse", "--is-shallow-repository"])) === "true";
  if (first && !isShallow) return first;
  return yield* new Refusal({
    message: `A project is known by its first commit, and ${root} ${isShallow ? "is a shallow clone" : "has none"}.`,
    next: "Pass --project ID, or set GRAVITAS_PROJECT. `gravitas team status` shows the id in a full clone.",
  });
});

const STREAM = "GRAVITAS_LEDGERS";
const LABEL_HEADER = "Gravitas-Label";
const PIECE_BYTES = 128 * 1024;
const HEADER_BYTES = 1024;
/** Sessions that are pushed or read at once. */
export const AT_ONCE = { concurrency: 16 } as const;

interface MirrorOptions {
  readonly url: string | undefined;
  readonly project: string | undefined;
  readonly timeout: number | undefined;
  readonly replicas?: number;
}

/** A session's newest message. */
interface Tip {
  /** What the next append must expect. */
  readonly position: number;
  /** Absent if there is no message, or it is not a piece. */
  readonly piece: Piece | undefined;
}

const pieceOf = (header: MsgHdrs | undefined, bytes: Uint8Array): Piece | undefined => {
  const label = shapedJson(Label, Buffer.from(header?.get(LABEL_HEADER) ?? "", "base64").toString());
  return label && { label, bytes };
};

const headerOf = (label: Label): MsgHdrs => {
  const header = headers();
  header.set(LABEL_HEADER, Buffer.from(JSON.stringify(label)).toString("base64"));
  return header;
};

const streamForgets = new ExternalError({
  message: `The stream ${STREAM} allows deletes or has retention limits, so it cannot anchor a ledger.`,
  next: "Give it deny_delete and deny_purge, and no limit that discards old messages.",
});

const leaderChanged = new Unavailable({
  message: "JetStream changed leader while the mirror was being read.",
  next: "Try again.",
});

const make = Effect.fnUntraced(function* (options: MirrorOptions) {
  const root = yield* currentRoot;
  const connection = yield* connectToNats(options.url);
  const project = yield* projectId(root, options.project);
  const { replicas, timeout: patienceSeconds } = options;
  const stream = yield* openStream(connection, {
    name: STREAM,
    subjects: "gravitas.ledger.>",
    replicas,
    patienceSeconds,
  });
  const prefix = `gravitas.ledger.${subjectToken(project)}.`;

  const tip = Effect.fnUntraced(function* (session: string) {
    const message = yield* stream.last(prefix + session);
    return { position: message?.seq ?? 0, at: message?.time, piece: message && pieceOf(message.header, message.data) };
  });

  /** The session's chains up to a tip, oldest first, and whether they add up to what its last pusher sent. */
  const read = Effect.fnUntraced(function* (session: string, { position, piece }: Tip) {
    const messages = yield* stream.after(prefix + session, 0).pipe(
      Stream.takeWhile(({ seq }) => seq <= position),
      Stream.runCollect,
    );
    if ((messages.at(-1)?.seq ?? 0) < position) return yield* leaderChanged;
    const chains = genuineChains(assemble(messages.flatMap(({ header, data }) => pieceOf(header, data) ?? [])));
    const isWhole = piece === undefined || resumeAfter(piece, chains.at(-1) ?? Buffer.alloc(0)) !== undefined;
    return { chains, isWhole };
  });

  return {
    root,
    project,
    pieceBytes: Math.min(PIECE_BYTES, Math.max(1, (connection.info?.max_payload ?? Infinity) - HEADER_BYTES)),
    prepare: Effect.flatMap(stream.ensure, ({ config }) => {
      const limits = [config.max_age, config.max_msgs_per_subject];
      if (config.discard === "old") limits.push(config.max_msgs, config.max_bytes);
      return config.deny_delete && config.deny_purge && limits.every((limit) => limit <= 0)
        ? Effect.void
        : streamForgets;
    }),
    /** Anyone may publish under any name, and `pull` makes folders of these, so only session keys get through. */
    sessions: Effect.map(stream.subjects(`${prefix}*`), (subjects) =>
      subjects
        .map((subject) => subject.slice(prefix.length))
        .filter((name) => name === sessionKey(name))
        .sort(),
    ),
    tip,
    read,
    /** Gives the new position, or `undefined` if the session has moved past `after`. */
    append: (session: string, after: number, { label, bytes }: Piece) =>
      stream.append(prefix + session, after, bytes, headerOf(label)),
  };
});

/** This project's ledgers in the shared stream. Sessions are named by their keys. */
export class Mirror extends Context.Service<Mirror, Effect.Success<ReturnType<typeof make>>>()("gravitas/Mirror") {
  static readonly layer = (options: MirrorOptions) => Layer.effect(Mirror, make(options));
}

const sessionStatus = Effect.fnUntraced(function* (session: string) {
  const { piece, at } = yield* (yield* Mirror).tip(session);
  if (piece === undefined) return [];
  const { machine, events, verdict, complete } = piece.label;
  const standing = complete ? { events, verdict } : { events: null, verdict: "partly pushed" };
  return [{ session, machine, ...standing, pushedAt: at?.toISOString() ?? "" }];
});

/** Every machine's sessions, the most recently pushed first. */
export const status = Effect.gen(function* () {
  const mirror = yield* Mirror;
  const sessions = (yield* Effect.forEach(yield* mirror.sessions, sessionStatus, AT_ONCE)).flat();
  return {
    project: mirror.project,
    sessions: sessions.sort((one, other) => other.pushedAt.localeCompare(one.pushedAt)),
  };
});
