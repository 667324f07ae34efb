import * as Effect from "effect/Effect";
import { Files } from "../platform/files.ts";
import { ensureGravitasFolder, objectsFolder, PRIVATE_FILE } from "./layout.ts";

// Objects are tree manifests, prompts and unmasked validators, named by SHA-256, and baseline content, named by git blob id.
// Whoever reads one checks it against its name.

const objectPath = (root: string, digest: string) => `${objectsFolder(root)}/${digest}`;

export const putObject = Effect.fnUntraced(function* (root: string, digest: string, content: string | Buffer) {
  const files = yield* Files;
  const path = objectPath(root, digest);
  if ((yield* files.readBytes(path))?.equals(Buffer.from(content))) return;
  yield* ensureGravitasFolder(root);
  yield* files.write(path, content, { mode: PRIVATE_FILE, fsync: false });
});

/** `undefined` when it is missing, or is not what its name says. */
export const getObject = Effect.fnUntraced(function* (
  root: string,
  digest: string,
  digestOf: (bytes: Buffer) => string,
) {
  if (!/^[0-9a-f]+$/.test(digest)) return undefined;
  const bytes = yield* (yield* Files).readBytes(objectPath(root, digest));
  return bytes && digestOf(bytes) === digest ? bytes : undefined;
});
