import { posix } from "node:path";
import { isKnown, UNKNOWN, withoutWildcardMarks } from "./holes.ts";

const DRIVE = /^[A-Za-z]:[\\/]/;
const NEEDS_NORMALIZING = /(^|\/)\.{0,2}(\/|$)/;
const LONGEST_PATH = 4096;

export const hasDrive = (path: string): boolean => path[1] === ":" && DRIVE.test(path);

/** An absolute path with forward slashes, or a hole when the text does not settle it. */
export function resolvePath(cwd: string, written: string): string {
  if (written === "" || written.length > LONGEST_PATH || !isKnown(written)) return UNKNOWN;
  const onWindows = hasDrive(cwd) || hasDrive(written);
  const path = onWindows ? fromWindows(written) : written;
  if (hasDrive(path)) return path.slice(0, 2) + posix.resolve(path.slice(2));
  if (path.startsWith("/")) return NEEDS_NORMALIZING.test(path.slice(1)) ? posix.resolve(path) : path;
  if (cwd.length > LONGEST_PATH || !isKnown(cwd)) return UNKNOWN;
  if (path === ".") return cwd;
  if (!NEEDS_NORMALIZING.test(path) && !cwd.endsWith("/")) return `${cwd}/${path}`;
  return onWindows ? cwd.slice(0, 2) + posix.resolve(cwd.slice(2), path) : posix.resolve(cwd, path);
}

/** Git Bash spells `C:\shop` as `/c/shop`. */
const fromWindows = (path: string): string =>
  path.replaceAll("\\", "/").replace(/^\/([a-z])\//i, (_, drive: string) => `${drive.toUpperCase()}:/`);

export const baseName = (path: string): string => posix.basename(path);

export const isFolderPath = (path: string): boolean => /(\/|(^|\/)\.\.?)$/.test(path);

/** Writing here changes no file. */
export const isStream = (path: string): boolean =>
  /^(\/dev\/(null|zero|u?random|std(in|out|err)|tty|fd\/.+)|\/proc\/self\/fd\/\d+|nul)$/i.test(path);

export const isDisk = (path: string): boolean =>
  /^\/dev\/([shv]d[a-z]|xvd|nvme|mmcblk|r?disk|mapper\/|md\d|dm-|loop\d)/.test(path);

/** Bash opens a connection for these. */
export const isSocket = (path: string): boolean => /^\/dev\/(tcp|udp)\//.test(path);

/** Stands for whatever `mktemp` makes: a new name that holds nobody's work. */
export const FRESH_TEMPORARY = "/tmp/tmp.XXXXXXXXXX";

const SECRET_FILES = [
  /(^|\/)\.env(rc|\*|[.-][^/]*)?$|\.env$/,
  /(^|\/)\.(ssh|aws|gnupg|kube|azure|docker|password-store)(\/|$)/,
  /(^|\/)\.config\/(gcloud|gh)(\/|$)/,
  /(^|\/)(\.(npmrc|pypirc|netrc|pgpass|git-credentials|my\.cnf|vault-token|\w+_history)|kubeconfig)$/,
  /(^|\/)id_(rsa|dsa|ecdsa|ed25519)[^/]*$/,
  /\.(pem|key|p12|pfx|jks|keystore|tfstate|keychain(-db)?)$/,
  /(^|\/)\.?(secrets?|credentials?|service[-_]account[\w-]*)(\.(json|ya?ml|toml|txt|ini))?(\/|$)/,
  /^\/etc\/(shadow|passwd)$|^\/proc\/\w+\/environ$/,
];

const SECRET_FILE = new RegExp(SECRET_FILES.map(({ source }) => source).join("|"));

const PUBLIC_FILE = /\.(pub|example|sample|template|dist|md|[cm]?[jt]sx?|py|go|rs)$|(^|\/)known_hosts$/;

/** Judged by name alone: a secret in `notes.txt` is beyond a classifier. */
export function isSecretFile(written: string): boolean {
  if (written.length > LONGEST_PATH || PUBLIC_FILE.test(written)) return false;
  return SECRET_FILE.test(withoutWildcardMarks(written).replaceAll("\\", "/"));
}

export const isSecretVariable = (name: string): boolean =>
  /(^|_)(SECRET|TOKEN|PASSWORD|PASSWD|CREDENTIALS|(API|ACCESS|PRIVATE)_?KEY)(_|$)/.test(name);
