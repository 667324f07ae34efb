import * as Effect from "effect/Effect";
import { Files } from "./files.ts";

/** Runs work whose writes below a folder stay in memory, where `readBytes` finds them again. */
export const withWritesInMemory = <A, E, R>(folder: string, work: Effect.Effect<A, E, R>) =>
  Effect.flatMap(Files, (files) => {
    const written = new Map<string, Buffer>();
    return Effect.provideService(work, Files, {
      ...files,
      write: (path, content, options) =>
        path.startsWith(`${folder}/`)
          ? Effect.sync(() => void written.set(path, Buffer.from(content)))
          : files.write(path, content, options),
      readBytes: (path, mostBytes) =>
        Effect.suspend(() =>
          written.has(path) ? Effect.succeed(written.get(path)) : files.readBytes(path, mostBytes),
        ),
    });
  });
