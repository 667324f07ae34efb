import type { Program } from "../findings.ts";
import { lookupIn } from "../flags.ts";
import { archives } from "./archives.ts";
import { awk } from "./awk.ts";
import { builtins } from "./builtins.ts";
import { cloud } from "./cloud.ts";
import { containers } from "./containers.ts";
import { databases, migrations } from "./databases.ts";
import { development } from "./development.ts";
import { files } from "./files.ts";
import { finders } from "./find.ts";
import { git } from "./git.ts";
import { forges } from "./github.ts";
import { gravitas } from "./gravitas.ts";
import { interpreters } from "./interpreters.ts";
import { network } from "./network.ts";
import { outputFilters } from "./output-filters.ts";
import { packages } from "./packages.ts";
import { readers } from "./readers.ts";
import { streamEditors } from "./sed.ts";
import { system } from "./system.ts";
import { transferrers } from "./transfers.ts";
import { windows } from "./windows.ts";
import { wrappers } from "./wrappers.ts";

const lookUp = lookupIn([
  builtins,
  wrappers,
  outputFilters,
  readers,
  streamEditors,
  files,
  transferrers,
  git,
  gravitas,
  finders,
  awk,
  archives,
  network,
  interpreters,
  packages,
  development,
  containers,
  cloud,
  forges,
  databases,
  migrations,
  system,
  windows,
]);

/** `python3.12` is `python`, and `mkfs.ext4` is `mkfs`. */
const VERSIONED =
  /^(i?python|pypy|pip|sqlite|php|ruby|perl|lua|gcc|g\+\+|clang|clang-format|mkfs)(-?\d[\d.]*|(?<=mkfs)\.\w+)$/;

export const programNamed = (name: string): Program | undefined =>
  lookUp(name) ?? lookUp(VERSIONED.exec(name)?.[1] ?? "");
