// The way in for a host that can connect from its own process. One connection carries one request.
import * as Effect from "effect/Effect";
import { chmod } from "node:fs";
import { createServer, type Socket } from "node:net";
import type { Desk } from "./requests.ts";
import { serviceFiles } from "./layout.ts";
import { STILL_WORKING } from "./protocol.ts";

const serveConnection = (socket: Socket, desk: Desk) => {
  // Node writes to a socket at once, so a caller's absence shows before `write` returns.
  const send = (text: string) => {
    if (socket.writable) socket.write(text);
    return socket.writable;
  };
  const take = desk.converse({ send, isOpen: () => send(STILL_WORKING), end: () => socket.destroySoon() });
  socket.on("data", take).on("error", () => socket.destroy());
};

/** Listens in the current folder. The name is relative because a socket's path may not be much over 100 bytes. */
export const serveSocket = (desk: Desk) =>
  Effect.callback<void>((resume) => {
    createServer((socket) => serveConnection(socket, desk))
      // Some file systems hold FIFOs but no socket. Such callers then go through the launcher.
      .on("error", () => resume(Effect.void))
      .listen(serviceFiles.socket, () => chmod(serviceFiles.socket, 0o600, () => resume(Effect.void)));
  });
