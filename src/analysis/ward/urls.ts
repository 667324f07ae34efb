const DEFAULT_PORTS: Readonly<Record<string, string>> = { http: ":80", https: ":443" };

/** `/%61dmin` is `/admin` to every server. */
const decodeUnreserved = (path: string) =>
  path.replace(/%([0-7][0-9a-f])/gi, (escape, hex: string) => {
    const character = String.fromCharCode(Number.parseInt(hex, 16));
    return /[\w.~-]/.test(character) ? character : escape;
  });

const parse = (url: string): URL | undefined => (URL.canParse(url) ? new URL(url) : undefined);

const hostnameOf = (url: URL) => url.hostname.toLowerCase().replace(/\.$/, "");

/** What `maxExternalServices` counts. */
export const hostOf = (url: string): string => {
  const parsed = parse(url);
  return parsed ? hostnameOf(parsed) : url;
};

/** `scheme://host/path?query`, with no user, default port or fragment; and the same with no port at all. */
export const normalUrl = (url: string): { exact: string; portless: string } | undefined => {
  const parsed = parse(url);
  if (parsed === undefined) return undefined;
  const origin = `${parsed.protocol}//${hostnameOf(parsed)}`;
  const rest = `${decodeUnreserved(parsed.pathname) || "/"}${parsed.search}`;
  return { exact: `${origin}${parsed.port && `:${parsed.port}`}${rest}`, portless: `${origin}${rest}` };
};

/** Gives a pattern the form of `normalUrl`. One that names only a host covers that host's every URL. */
export const normalUrlPattern = (pattern: string): string => {
  if (/^\*+$/.test(pattern)) return "**";
  const [, scheme, authority = "", path] = /^(?:([^/]*):\/\/)?([^/]*)(\/.*)?$/s.exec(pattern) ?? [];
  if (scheme === undefined && authority === "**") return pattern;
  const protocol = scheme?.toLowerCase() ?? "*";
  // In a host, `**` must not run on into the path, where anyone can spell the name of an allowed domain.
  const host = authority === "**" ? authority : authority.toLowerCase().replace(/\*+/g, "*");
  const port = DEFAULT_PORTS[protocol];
  return `${protocol}://${port && host.endsWith(port) ? host.slice(0, -port.length) : host}${path ?? "/**"}`;
};
