// Copies one file, on the main thread or in a worker. A worker carries all that this imports, so that is little.
import * as fs from "node:fs";
import { onDisk } from "../../platform/names.ts";

/** A reflink where the disk has them. Unlike a hard link, it keeps a write in the copy from the real file. */
const CLONE_OR_COPY = fs.constants.COPYFILE_EXCL | fs.constants.COPYFILE_FICLONE;
const CLONE_ONLY = fs.constants.COPYFILE_EXCL | fs.constants.COPYFILE_FICLONE_FORCE;

export interface CopyJob {
  readonly from: string;
  readonly to: string;
  /** The time to give the copy, in place of the real file's. */
  readonly second: number | undefined;
  /** A larger file is left out, unless the disk can clone it. */
  readonly mostBytes: number;
}

export type FileStamp = Pick<fs.Stats, "size" | "mtimeMs" | "ctimeMs" | "ino">;

export type CopyOutcome =
  | { readonly real: FileStamp; readonly copy: FileStamp; readonly startedAt: number }
  | { readonly fault: { readonly code: string | undefined; readonly message: string } }
  | undefined;

const stampIn = ({ size, mtimeMs, ctimeMs, ino }: fs.Stats): FileStamp => ({ size, mtimeMs, ctimeMs, ino });

/** `rewritten` gives the bytes to write in place of a file's own. Blocking. */
export const copyFile = (job: CopyJob, rewritten?: (bytes: Buffer) => Buffer): CopyOutcome => {
  const [from, to, startedAt] = [onDisk(job.from), onDisk(job.to), Date.now()];
  try {
    const real = fs.lstatSync(from);
    if (!real.isFile()) return undefined;
    if (rewritten) {
      fs.writeFileSync(to, rewritten(fs.readFileSync(from)), { flag: "wx", mode: real.mode });
    } else {
      fs.copyFileSync(from, to, real.size > job.mostBytes ? CLONE_ONLY : CLONE_OR_COPY);
    }
    // Incremental builds tell what is stale by this time.
    const time = job.second ?? real.mtimeMs / 1000;
    fs.utimesSync(to, time, time);
    return { real: stampIn(real), copy: stampIn(fs.lstatSync(to)), startedAt };
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    return { fault: { code, message } };
  }
};
