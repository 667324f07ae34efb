// What the copy makes of a file or folder, by its name. Paths here are relative, with slashes.

const CACHE_NAMES = new Set([
  ".cache",
  ".eslintcache",
  ".gradle",
  ".hypothesis",
  ".mypy_cache",
  ".nox",
  ".parcel-cache",
  ".phpunit.result.cache",
  ".pnpm-store",
  ".pytest_cache",
  ".ruff_cache",
  ".tox",
  ".turbo",
  ".vite",
]);

/** A package's own files, as against what an installer writes around them: `.bin`, `.prisma`, `.pth` files and so on. */
const PACKAGE_FILE =
  /(?:^|\/)(?:node_modules\/(?!\.|.*\/node_modules\/\.)|(?:site|dist)-packages\/[^/]+\/(?!direct_url\.json$))/;

export const isPackageFile = (path: string): boolean => PACKAGE_FILE.test(path);

/** A tool makes it again when it is missing. Inside a package, these names may be the package's own. */
export const isCache = (path: string, name: string): boolean => {
  if (name === "__pycache__") return true;
  return (CACHE_NAMES.has(name) || /\.tsbuildinfo$|\.next\/cache$/.test(path)) && !isPackageFile(path);
};

/** The copy keeps its own from one proof to the next. Their tools compare each source's time and size with what they saw. */
export const SELF_CHECKING_CACHES = ["__pycache__", ".mypy_cache"];

export const CARGO_MARKER = ".rustc_info.json";

/** A folder that holds one of these files is a cache, as Cargo's `target` is. */
export const CACHE_MARKERS = ["CACHEDIR.TAG", CARGO_MARKER];

/** A folder that holds one of these is a Python environment, whatever its name. */
export const ENVIRONMENT_MARKERS = ["pyvenv.cfg", "conda-meta"];

/** Paths in these files are this machine's, even where git sees the file. */
export const holdsLocalPaths = (path: string): boolean => /(?:^|\/)(?:\.env[^/]*$|node_modules\/\.)/.test(path);
