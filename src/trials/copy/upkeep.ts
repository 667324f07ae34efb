import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { messageOf } from "../../domain/problem.ts";
import { linkStatOf } from "../../platform/files.ts";
import { onDisk } from "../../platform/names.ts";

const OWNER_MAY_DO_ALL = 0o700;

/** A run may have closed a folder of the copy. */
export const reopen = (folder: string, { mode }: fs.Stats): void => {
  if ((mode & OWNER_MAY_DO_ALL) !== OWNER_MAY_DO_ALL) fs.chmodSync(onDisk(folder), mode | OWNER_MAY_DO_ALL);
};

/** Removes and dates the copy's files so that no build goes on using what it made from an earlier version. Blocking. */
export class Upkeep {
  private readonly bin: string;
  private binned = 0;
  /** The latest time that each path has had, in whole seconds. */
  private readonly seconds = new Map<string, number>();

  /** `bin` is a folder on the copy's disk that is removed later. */
  constructor(bin: string) {
    this.bin = bin;
  }

  /** It follows no link, and takes no longer for a large folder. A file is never written over: it may be a hard link. */
  remove(path: string): void {
    try {
      const stats = linkStatOf(path);
      if (stats === undefined) return;
      if (stats.isDirectory()) {
        reopen(path, stats);
        fs.renameSync(onDisk(path), join(this.bin, `removed-${(this.binned += 1)}`));
        return;
      }
      this.seconds.set(path, Math.floor(stats.mtimeMs / 1000));
      fs.unlinkSync(onDisk(path));
    } catch (cause) {
      // With no error code, it is not passed over as a fault of one real entry would be.
      throw new Error(messageOf(cause), { cause });
    }
    if (path.endsWith(".py")) this.remove(join(dirname(path), "__pycache__"));
  }

  /**
   * A time for a changed file that is after every build so far, and after its own earlier versions. Some tools count in
   * whole seconds, and naming the next one is sooner than waiting for it.
   */
  nextSecond(path: string): number {
    return Math.max(Math.floor(Date.now() / 1000), this.seconds.get(path) ?? 0) + 1;
  }
}
