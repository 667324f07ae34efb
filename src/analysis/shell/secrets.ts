import { withoutWildcardMarks } from "./holes.ts";
import { LONGEST_PATH } from "./paths.ts";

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
