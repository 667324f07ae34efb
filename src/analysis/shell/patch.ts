import type { Write } from "../../domain/call.ts";

const HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to):(.*)$/;

/** The writes of a patch in the `*** Begin Patch` format, with paths as the patch spells them. */
export function patchWrites(text: string): Write[] {
  const writes: Write[] = [];
  let inUpdate = false;
  for (const line of text.split("\n")) {
    // Headers may be indented, except within an update, where a leading space marks a line of context.
    const header: RegExpExecArray | null = HEADER.exec(inUpdate ? line.trimEnd() : line.trim());
    const path = header?.[2]?.trim();
    if (!header || !path) continue;

    const [, verb] = header;
    const previous = writes.at(-1);
    if (verb === "Add File") writes.push({ path, how: "replace" });
    else if (verb === "Update File") writes.push({ path, how: "edit" });
    else if (verb === "Delete File") writes.push({ path, how: "delete" });
    else if (previous?.how === "edit") {
      writes.push({ path: previous.path, how: "delete" }, { path, how: "move", from: previous.path });
    }
    inUpdate = verb === "Update File" || verb === "Move to";
  }
  return writes;
}
