// Keeps secrets and file bodies out of what the ledger holds of a command.
import * as Effect from "effect/Effect";
import { posix } from "node:path";
import type { Classification } from "../../domain/classification.ts";
import { digested } from "../../domain/digest.ts";
import { Files, orIfUnreadable } from "../../platform/files.ts";
import { MASK, maskSecrets, secretsIn } from "../../analysis/secrets/mask.ts";
import { isInside } from "../../domain/paths.ts";
import type { CallSite } from "./site.ts";

const MOST_RECORDED_CHARACTERS = 2000;

const elided = (text: string): string => {
  const { bytes, sha256: digest } = digested(text);
  return `[${bytes} bytes, sha256 ${digest}]`;
};

/** The command as the ledger holds it: bodies as digest and length, and secrets masked before it is cut. */
export const recordedCommand = (command: string, { bodies }: Classification): string => {
  let [text, from] = ["", 0];
  for (const { start, end } of bodies) {
    const body = command.slice(start, end);
    text += `${command.slice(from, start)}${elided(body)}${body.endsWith("\n") ? "\n" : ""}`;
    from = end;
  }
  const masked = maskSecrets(text + command.slice(from));
  return masked.length <= MOST_RECORDED_CHARACTERS
    ? masked
    : `${masked.slice(0, MOST_RECORDED_CHARACTERS)}… ${elided(command)}`;
};

/** Each is looked for in every name, so their number bounds the work. */
const MOST_SECRETS = 64;

/** The secrets that the masked command shows nowhere, in the form that they take in a path. Longest first. */
const hiddenSecrets = (command: string): ReadonlyArray<string> => {
  const { secrets, masked } = secretsIn(command);
  return secrets
    .slice(0, MOST_SECRETS)
    .filter((secret) => !masked.includes(secret))
    .flatMap((secret) => [secret, posix.normalize(secret).replace(/^(?:\.\.\/)+|\/$/g, "")])
    .filter((secret) => secret.length > 1)
    .sort((one, other) => other.length - one.length);
};

const hiddenIn = (text: string, secrets: ReadonlyArray<string>): string =>
  secrets.reduce((partly, secret) => partly.replaceAll(secret, MASK), text);

/** Masks the secrets in a text that was taken from a command, by their shape and by what the command shows them to be. */
export const maskerFor = (command: string) => {
  let secrets: ReadonlyArray<string> | undefined;
  return (text: string): string => maskSecrets(hiddenIn(text, (secrets ??= hiddenSecrets(command))));
};

export type Masker = ReturnType<typeof maskerFor>;

/** A program is recorded by the last step of its path, in lower case. */
const hiddenProgram = (name: string, secrets: ReadonlyArray<string>): string => {
  const steps = secrets.map((secret) => posix.basename(secret).toLowerCase());
  return steps.some((step) => step.length > 3 && name.includes(step)) ? MASK : name;
};

/** The part of a path that the command may have written. */
const writtenPart = ({ cwd, root, home }: CallSite, path: string): string => {
  const folder = [cwd, root, home].find((each) => isInside(each, path));
  return folder === undefined ? path : path.slice(folder.length + 1);
};

/** A path that exists is kept, since the rules need it and it is no secret. */
const hiddenPath = Effect.fnUntraced(function* (site: CallSite, path: string, secrets: ReadonlyArray<string>) {
  const written = writtenPart(site, path);
  const hidden = hiddenIn(written, secrets);
  if (hidden === written) return path;
  const stats = yield* (yield* Files).stat(path).pipe(orIfUnreadable(undefined));
  return stats ? path : path.slice(0, -written.length) + hidden;
});

/**
 * Masks a command's secrets in what it names: the classifier takes a password with a slash or a dot in it for a path,
 * a URL or a program. `shown` is what the ledger keeps of the command. If that has every name, none is a secret.
 */
export const withoutSecrets = Effect.fnUntraced(function* (
  site: CallSite,
  command: string,
  classified: Classification,
  shown = "",
) {
  const { programs, reads, uses, writes, requests } = classified;
  const paths = [...reads, ...uses, ...writes].map(({ path }) => path).concat(writes.flatMap(({ from }) => from ?? []));
  const names = [...programs, ...requests.map(({ url }) => url), ...paths.map((path) => writtenPart(site, path))];
  const secrets = names.every((name) => shown.includes(name)) ? [] : hiddenSecrets(command);
  if (secrets.length === 0) return classified;

  const hidden = new Map<string, string>();
  for (const path of paths) hidden.set(path, yield* hiddenPath(site, path, secrets));
  const hide = (path: string) => hidden.get(path) ?? path;
  const result: Classification = {
    ...classified,
    // These two are worked out on demand, so the spread leaves them out.
    canonical: classified.canonical,
    bodies: classified.bodies,
    programs: programs.map((name) => hiddenProgram(name, secrets)),
    reads: reads.map((read) => ({ ...read, path: hide(read.path) })),
    uses: uses.map((use) => ({ ...use, path: hide(use.path) })),
    writes: writes.map((write) => ({ ...write, path: hide(write.path), from: write.from && hide(write.from) })),
    requests: requests.map(({ url, method }) => ({ url: hiddenIn(url, secrets), method })),
  };
  return result;
});
