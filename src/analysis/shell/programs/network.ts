import {
  changes,
  discards,
  type Findings,
  INTERACTIVE,
  keeping,
  loses,
  outputs,
  prints,
  type Program,
  type ProgramTable,
  reads,
  runs,
  runsScript,
  sends,
  type ShellFinding,
  when,
  writes,
} from "../findings.ts";
import { type Arguments, hasWord, isOneOf, parseArguments } from "../flags.ts";
import { DOWNLOADED, UNKNOWN } from "../holes.ts";
import { baseName, hasDrive } from "../paths.ts";
import { program } from "./shapes.ts";
import { transfers } from "./transfers.ts";

const SENDS_DATA = changes("it may change data on a server");
const SAVES_FILES = changes("it saves files that it names itself");
const isLoopback = (url: string) =>
  /^(\w+:\/\/)?(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(:[\d\ufdd0]+)?([/?]|$)/.test(url);

/** An HTTP exchange. A token in a header is how services are meant to be called, so only `payload` can leak. */
export function exchange(
  urls: ReadonlyArray<string>,
  method: string,
  payload: string,
  files: ReadonlyArray<string>,
): Findings {
  const isLocal = urls.length > 0 && urls.every(isLoopback);
  return [
    ...urls.map((url): ShellFinding => ({
      kind: "requests",
      url: url.includes("://") ? url : `http://${url}`,
      method,
    })),
    ...reads(files),
    ...when(!isLocal, sends(payload + urls.join(""), files)),
    ...when(method === "DELETE" && !isLocal, loses("it deletes a resource on a server")),
    ...when(!isOneOf(method, "GET HEAD OPTIONS"), SENDS_DATA),
    prints(DOWNLOADED),
  ];
}

function remoteName(url: string): string {
  const steps = url
    .replace(/^\w+:\/\//, "")
    .replace(/[?#].*/s, "")
    .split("/");
  return (steps.length > 1 && steps.at(-1)) || UNKNOWN;
}

const CURL_DATA = "-d -F --data --data-binary --data-ascii --data-urlencode --data-raw --json --form --form-string";
const CURL_RECORDS =
  "-D -c --dump-header --cookie-jar --trace --trace-ascii --stderr --etag-save --libcurl --hsts --alt-svc";

function curlMethod(args: Arguments): string {
  if (args.has("-T --upload-file")) return "PUT";
  if (args.has("-I --head")) return "HEAD";
  return args.has(CURL_DATA) && !args.has("-G --get") ? "POST" : "GET";
}

const curl = program(
  `${CURL_DATA} ${CURL_RECORDS} -o -T -X -H -u -A -b -e -m -w -x -K -r -C -E -Q --output --output-dir --upload-file
   --request --header --user --user-agent --cookie --referer --max-time --connect-timeout --write-out --proxy --config
   --retry --retry-delay --range --cert --key --cacert --resolve --url --proto --max-redirs --unix-socket --limit-rate`,
  (args) => {
    const urls = [...args.operands, ...args.values("--url")];
    const data = args.values(CURL_DATA);
    const attached = data.flatMap((value) => /^(?:[\w[\]-]*=?)[@<]([^;]+)/.exec(value)?.[1] ?? []);
    const uploads = args.values("-T --upload-file").map((file) => (file === "." ? "-" : file));
    const method = args.value("-X --request")?.toUpperCase() ?? curlMethod(args);
    const folder = args.value("--output-dir");
    const saved = [
      ...args.values("-o --output"),
      ...(args.has("-O --remote-name --remote-name-all") ? urls.map(remoteName) : []),
    ];
    const headers = args
      .values("-H --header -A --user-agent -b --cookie")
      .filter((header) => !/auth|token|key/i.test(header));
    const savedPaths = saved.map((file) => (folder === undefined ? file : `${folder}/${file}`));
    const isInstructed = args.has("-K -J -Q --config --remote-header-name --quote");
    return [
      ...exchange(urls, method, [...data, ...headers].join(""), [...attached, ...uploads]),
      ...keeping(args.has("--no-clobber --skip-existing"), outputs(savedPaths)),
      ...outputs(args.values(CURL_RECORDS)),
      ...when(isInstructed, changes("it takes instructions from elsewhere")),
    ];
  },
);

const wget = program(
  `-O -o -a -P -T -t -U -i -e --output-document --output-file --directory-prefix --post-data --post-file --body-data
   --body-file --method --header --timeout --tries --user-agent --save-cookies`,
  (args) => {
    const data = args.values("--post-data --body-data");
    const files = args.values("--post-file --body-file");
    const method = args.value("--method")?.toUpperCase() ?? (data.length + files.length > 0 ? "POST" : "GET");
    const folder = args.value("-P --directory-prefix") ?? ".";
    const saved = args.operands.map((url) => `${folder}/${remoteName(url)}`);
    const isNamed = args.has("-O --output-document --spider");
    return [
      ...exchange(args.operands, method, data.join(""), files),
      ...outputs(args.values("-O -o --output-document --output-file --save-cookies")),
      ...writes(args.values("-a"), "append"),
      // Where the name is taken, it saves to `name.1`.
      ...keeping(!args.has("-N -r -m -p --timestamping --recursive --mirror"), isNamed ? [] : writes(saved)),
      ...when(args.has("-r -m -i -p -b -e --recursive --mirror"), SAVES_FILES),
    ];
  },
);

const httpie = program("-o -a --output --auth --session", (args, { stdin }) => {
  const hasMethod = /^[A-Z]+$/.test(args.operands[0] ?? "");
  const [url = UNKNOWN, ...items] = args.operands.slice(hasMethod ? 1 : 0);
  const fields = items.filter((item) => /^[^:]*(=|:=|@)/.test(item));
  const implied = fields.length > 0 || stdin !== undefined ? "POST" : "GET";
  const files = fields.flatMap((item) => /^[\w-]*:?=?@(.+)/.exec(item)?.[1] ?? []);
  const address = url.startsWith(":") ? `localhost${url}` : url;
  return [
    ...exchange([address], hasMethod ? (args.operands[0] ?? "") : implied, fields.join("") + (stdin ?? ""), files),
    ...outputs(args.values("-o --output")),
    ...when(args.has("-d --download --session"), SAVES_FILES),
  ];
});

const SSH_SYNTAX = { valued: "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -R -S -W -w", ordered: true };

const ssh = program(SSH_SYNTAX, ({ operands: [host, ...rest] }, { stdin = "" }) => {
  if (host === undefined) return [];
  // Options may also follow the host.
  const command = parseArguments(rest, SSH_SYNTAX).operands.join(" ");
  return [
    changes("it runs a command on another machine"),
    sends(stdin + command),
    command === "" ? runs(["sh"], { remote: true }) : runsScript(command, { remote: true }),
  ];
});

const isRemote = (path: string): boolean => /^[^/]+:/.test(path) && !hasDrive(path);

/** A copy in which either end may be `host:path` or a bucket's URL. */
export function remoteCopy(operands: ReadonlyArray<string>): Findings {
  const destination = operands.at(-1) ?? UNKNOWN;
  const sources = operands.slice(0, -1);
  const local = sources.filter((path) => !isRemote(path));
  if (isRemote(destination)) return [changes("it copies files to another machine"), ...reads(local), sends("", local)];
  if (destination === "-") return [prints(DOWNLOADED)];
  const arrivals = sources.map((source) =>
    /(^\.|\/)$/.test(destination) ? `${destination}/${baseName(source.replace(/^[^/]*:/, ""))}` : destination,
  );
  return [changes("it copies files from another machine"), ...writes(arrivals)];
}

/** To rsync, `src/` is what the folder holds. */
function localSync(operands: ReadonlyArray<string>): Findings {
  const sources = operands.slice(0, -1).map((source) => (source.endsWith("/") ? `${source}.` : source));
  return transfers(parseArguments(["--", ...sources, ...operands.slice(-1)]), "replace");
}

const RSYNC_FLAGS = `-e -f -T --rsh --exclude --include --filter --exclude-from --include-from --files-from --log-file
  --backup-dir --suffix --chmod --chown --link-dest --temp-dir --timeout --bwlimit --password-file`;

const rsync = program(RSYNC_FLAGS, (args) => {
  const { operands } = args;
  if (args.has("-n --dry-run --list-only")) return [changes("it rehearses a copy")];
  const destination = operands.at(-1) ?? UNKNOWN;
  const reason = "it deletes files that the source lacks";
  const deletes = args.flags.some(({ name }) => name.startsWith("--del"));
  const copies = operands.some(isRemote) ? remoteCopy(operands) : localSync(operands);
  return [
    ...when(deletes, isRemote(destination) ? loses(reason) : discards(reason, [destination], "all")),
    ...when(args.has("--remove-source-files"), loses("it deletes the files that it has copied")),
    changes("it copies whole folders"),
    ...keeping(args.has("-b --backup --ignore-existing"), copies),
  ];
});

const rawConnection: Program = ({ args, stdin }) => [
  changes("it opens a network connection"),
  ...when(!args.some(isLoopback), sends(stdin ?? "")),
  ...when(hasWord(args, /^(-e|--(sh-)?exec)$|^(exec|system):/i), loses("it hands a shell to another machine")),
  prints(DOWNLOADED),
];

const mail = program("-s -a -A --attach", (args, { stdin = "" }) => [
  changes("it sends mail"),
  sends(stdin, args.values("-a -A --attach")),
]);

export const network: ProgramTable = {
  curl,
  wget,
  "http https xh": httpie,
  ssh,
  scp: program("-P -i -o -F -J -c -l -S", ({ operands }) => remoteCopy(operands)),
  rsync,
  "nc ncat netcat socat telnet": rawConnection,
  "sftp ftp lftp": ({ stdin }) => [
    changes("it transfers files"),
    sends(stdin ?? ""),
    ...when(stdin === undefined, INTERACTIVE),
  ],
  "mail mailx sendmail mutt": mail,
  "dig nslookup host ping traceroute whois": ({ args }) => [sends(args.join(""))],
};
