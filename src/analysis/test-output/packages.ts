// One command may run the tests of many packages, and its output shows whose each line is.

/** What Turborepo, pnpm, Bun, Yarn, Lerna and concurrently put before each line of a package's output. */
const PREFIX = /^(?:[\w@./-]+[: ]test[\w:-]*|\[[\w@./-]+\]|@[\w.-]+\/[\w.-]+): |^\[\d+\] /;
/** npm names the script on one line, and gives its text on the next. */
const BANNER = /^> (?:\S+@\S* )?test(?: \/.*)?$/;
/** Yarn names the package, and then gives each script after a `$`. */
const YARN_BANNER = /^> [\w@./-]+$/;
const PNPM_START = /^(\S+ test)\$ /;
const STARTS_OTHERS = /\b(?:npm|pnpm|yarn|bun|turbo|lerna|nx|wsrun|concurrently)\b/;

/** Follows which packages ran a `test` script, since one with no tests must not fail another whose runner is unknown. */
export const packageTracker = () => {
  const started = new Set<string>();
  const empty = new Set<string>();
  let banners = 0;
  let owner = "";
  let announced: string | undefined;
  let afterYarnBanner = false;
  return {
    /** Gives the line without its prefix. */
    read: (line: string): string => {
      const prefix = PREFIX.exec(line)?.[0] ?? "";
      const own = line.slice(prefix.length);
      const isBanner = BANNER.test(own);
      const isYarnStart = afterYarnBanner && own.startsWith("$ ");
      if (!own.startsWith("warning ")) afterYarnBanner = YARN_BANNER.test(own);
      if (isBanner || isYarnStart) banners += 1;
      owner = prefix || `${banners}`;

      const starting = PNPM_START.exec(line)?.[1];
      if (starting !== undefined) started.add(`${starting}: `);
      if ((announced === owner || isYarnStart) && !STARTS_OTHERS.test(own)) started.add(owner);
      announced = isBanner ? owner : undefined;
      return own;
    },
    /** The package of the last line said that it ran no tests. */
    markEmpty: () => void empty.add(owner),
    allEmpty: () => [...started].every((each) => empty.has(each)),
  };
};
