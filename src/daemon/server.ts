// The resident service. It is only a cache, so its answer to any trouble is to end: the next hook starts another.
import * as Duration from "effect/Duration";
import * as Effect from "effect/Effect";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { hostname } from "node:os";
import { basename } from "node:path";
import type { Build } from "../platform/bundle.ts";
import { attempt } from "../platform/files.ts";
import { instanceFolders, isAbandoned, startMarker } from "./control.ts";
import { holdOpen } from "./fifo.ts";
import { type RuntimeLayout, serviceFiles } from "./layout.ts";
import { SLOT_COUNT } from "./protocol.ts";
import { type Conversations, type HookHandler, serveSocket, trackConversations } from "./requests.ts";
import { serveSlots, slotFifos } from "./slots.ts";

const IDLE_SECONDS = 15 * 60;

const removeFolder = (folder: string) => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });

/** Makes a private folder with the FIFOs, and enters it. Every start gets a new one, so no FIFO serves two services. */
const moveIn = (layout: RuntimeLayout, link: string) =>
  attempt("prepare", link, () => {
    instanceFolders(layout).filter(isAbandoned).forEach(removeFolder);
    const folder = fs.mkdtempSync(`${link}-`);
    process.chdir(folder);
    execFileSync("mkfifo", ["-m", "600", serviceFiles.alive, ...slotFifos], { stdio: "ignore" });
    holdOpen(serviceFiles.alive);
    return folder;
  });

/** Of two services that start at once, the later takes the link and the other sees that and ends. */
const publish = (folder: string, link: string) =>
  attempt("write", link, () => {
    fs.writeFileSync(serviceFiles.owner, `${process.pid} ${hostname()}\n`, { mode: 0o600 });
    fs.symlinkSync(basename(folder), "link");
    // First, so that a service that dies the moment it can be found does not hold up its successor.
    fs.rmSync(startMarker(link), { force: true });
    fs.renameSync("link", link);
  });

/** False once it is replaced or retired, or its HOME is deleted. */
const isPublished = (folder: string, link: string) =>
  attempt("inspect", link, () => fs.readlinkSync(link) === basename(folder) && fs.existsSync(serviceFiles.owner));

/** Ends after a whole period in which no hook came. */
const untilIdle = Effect.fnUntraced(function* (conversations: Conversations, idleSeconds: number) {
  let begun: number;
  do {
    begun = conversations.begun();
    yield* Effect.sleep(Duration.seconds(idleSeconds));
  } while (conversations.begun() !== begun);
});

const untilUnfit = Effect.fnUntraced(function* (
  folder: string,
  link: string,
  conversations: Conversations,
  lostSlots: () => number,
) {
  while (yield* isPublished(folder, link)) {
    const lost = yield* attempt("list", folder, lostSlots);
    if (lost > SLOT_COUNT / 2 && !conversations.isBusy()) return;
    yield* Effect.sleep("1 second");
  }
});

const askedToEnd = Effect.callback<void>((resume) => {
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => resume(Effect.void));
});

/** Turns new hooks away, and answers those that are on their way in or under way. */
const retire = Effect.fnUntraced(function* (conversations: Conversations) {
  for (const file of [serviceFiles.owner, serviceFiles.socket]) fs.rmSync(file, { force: true });
  do yield* Effect.sleep("100 millis");
  while (conversations.isBusy());
}, Effect.timeoutOption("90 seconds"));

interface Service {
  readonly layout: RuntimeLayout;
  readonly build: Build;
  readonly handle: HookHandler;
  readonly idleSeconds?: number;
}

/** Serves until it is idle or no longer wanted. It takes over the process's current folder. */
export const serve = Effect.fnUntraced(function* ({ layout, build, handle, idleSeconds = IDLE_SECONDS }: Service) {
  const link = layout.service(build);
  const folder = yield* Effect.acquireRelease(moveIn(layout, link), (own) => Effect.sync(() => removeFolder(own)));
  const conversations = trackConversations(handle);
  const lostSlots = serveSlots(conversations);
  yield* serveSocket(conversations);
  yield* publish(folder, link);
  const unfit = Effect.ignore(untilUnfit(folder, link, conversations, lostSlots));
  yield* Effect.raceAll([untilIdle(conversations, idleSeconds), unfit, askedToEnd]);
  yield* retire(conversations);
}, Effect.scoped);
