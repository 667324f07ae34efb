// The launcher's way in. Slot N is the FIFOs `N.in` and `N.out` in the current folder, and the claim file `N`.
import { closeSync, readdirSync, rmSync, writeSync } from "node:fs";
import { Socket } from "node:net";
import { errorCode } from "../platform/files.ts";
import type { Conversations } from "./requests.ts";
import { hasReader, holdOpen, openIfRead } from "./fifo.ts";
import { SLOT_COUNT } from "./protocol.ts";

const slotNames = Array.from({ length: SLOT_COUNT }, (_, slot) => String(slot));

export const slotFifos = slotNames.flatMap((slot) => [`${slot}.in`, `${slot}.out`]);

/** The FIFO is open only for the write, because the launcher's timeout is the moment when it has no writer. */
const deliver = (fifo: string, bytes: Buffer): boolean => {
  const descriptor = openIfRead(fifo);
  if (descriptor === undefined) return false;
  let written = 0;
  try {
    written = writeSync(descriptor, bytes);
  } catch (cause) {
    if (errorCode(cause) !== "EAGAIN") return false;
  } finally {
    closeSync(descriptor);
  }
  if (written < bytes.length) setTimeout(deliver, 1, fifo, bytes.subarray(written));
  return true;
};

const DONE = Buffer.from("done\0");

/** Serves one slot. The result gives a number that changes whenever the slot is in use. */
const serveSlot = (slot: string, conversations: Conversations) => {
  const fifo = `${slot}.out`;
  let take: ((chunk: Buffer) => void) | undefined;
  let ended = false;
  let activity = 0;
  const line = {
    send: (text: string) => {
      activity++;
      return deliver(fifo, Buffer.from(text));
    },
    isOpen: () => hasReader(fifo),
    end: () => {
      ended = true;
    },
  };

  // Only a launcher that has read its answer frees its slot. So what a killed one left in a FIFO reaches nobody.
  new Socket({ fd: holdOpen(`${slot}.in`), writable: false }).on("data", (chunk: Buffer) => {
    if (!ended) {
      take ??= conversations.converse(line);
      take(chunk);
    } else if (chunk.equals(DONE)) {
      take = undefined;
      ended = false;
      activity++;
      rmSync(slot, { force: true });
    }
  });
  return () => activity;
};

/** Serves every slot. The function that it gives counts the lost ones: claimed, and unused since its last call. */
export const serveSlots = (conversations: Conversations) => {
  const slots = new Map(slotNames.map((slot) => [slot, serveSlot(slot, conversations)]));
  let claimedBefore = new Map<string, number>();
  return (): number => {
    const claimed = new Map<string, number>();
    for (const name of readdirSync(".")) {
      const activity = slots.get(name);
      if (activity !== undefined) claimed.set(name, activity());
    }
    const lost = [...claimed].filter(([slot, activity]) => claimedBefore.get(slot) === activity);
    claimedBefore = claimed;
    return lost.length;
  };
};
