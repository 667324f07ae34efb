import fc from "fast-check";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { maskArgv, maskSecrets } from "../../src/analysis/secrets/mask.ts";

// Built from parts, so that no scanner takes this file for a leak.
const BODY = "a1B2c3D4e5".repeat(4);
const TOKENS = ["ghp_", "github_pat_", "glpat-", "sk-", "sk-ant-api03-", "sk_live_", "xoxb-", "npm_", "hf_", "AIza"]
  .concat("gldt-", "glrt-", "hvb.", "dp.pt.", "pplx-", "shpss_", "sntryu_", "ops_eyJ", "pscale_pw_", "PMAK-", "ABSK")
  .map((prefix) => prefix + BODY)
  .concat(`AKIA${"A1B2".repeat(4)}`, `eyJ${BODY}.${BODY}.${BODY}`);

/** `§` stands where the secret is. */
const CARRIERS = [
  "API_KEY=§ npm start",
  "export DB_PASSWORD='§'",
  'PGPASSWORD="§" psql -h db',
  "STRIPE_KEY=§ node pay.js",
  "docker run -e GITHUB_TOKEN=§ image",
  "deploy --password § --verbose",
  "deploy --client-secret=§",
  'curl -H "Authorization: Bearer §" https://example.com',
  "curl -H 'authorization: Basic §' https://example.com",
  "curl -H 'X-Api-Key: §' https://example.com",
  "curl -H 'Cookie: §' https://example.com",
  "curl -su § https://example.com",
  "curl https://example.com \\\n  --user §",
  `curl -d '{"user":"me","password":"§"}' https://example.com`,
  'curl -d "{\\"token\\": \\"§\\"}" https://example.com',
  "git clone https://me:§@example.com/shop.git",
  "redis://:§@cache:6379",
  "https://example.com/find?q=1&key=§&page=2",
  "https://example.com/?access_token=§&page=2",
  "mysql -u root -p§ shop",
  "sshpass -p § ssh build",
  "docker login -u me -p § registry",
  "aws configure set aws_secret_access_key §",
  "npm config set //registry.example.com/:_authToken §",
  "it sent Bearer § twice",
  "curl hooks.slack.com/services/§",
  "the password: § was refused",
];

const CASES = readFileSync(new URL("../fixtures/secret-cases.txt", import.meta.url), "utf8")
  .split(/\r?\n/)
  .filter((line) => /^[mk] /.test(line))
  .map((line) => line.slice(2).replaceAll("⏎", "\n"));

describe("maskSecrets", () => {
  test.each(["hunter2x", "swordfish", "a/b.Cd+9"])("masks %s in the labelled cases, and nothing else", (secret) => {
    const masked = CASES.map((each) => maskSecrets(each.replaceAll("§", secret)));
    expect(masked).toEqual(CASES.map((each) => each.replaceAll("§", "REDACTED")));
  });

  test.each([
    [`mysql -pone"two"'three' shop`, `mysql -pREDACTED""'' shop`],
    [`curl -u me:"two words" host`, `curl -u REDACTED"" host`],
    ["mysql -pone\\ two\\\nthree shop", "mysql -pREDACTED shop"],
    ["sqlcmd -P $'one\\ttwo' -S db", "sqlcmd -P REDACTED -S db"],
    ["sqlcmd -P '$ecret' -S db", "sqlcmd -P 'REDACTED' -S db"],
    [`docker run -e "DB_PASSWORD=two words" image`, `docker run -e "DB_PASSWORD=REDACTED" image`],
    ["run 'Server=db;Pwd={a;b c};Uid=me'", "run 'Server=db;Pwd=REDACTED;Uid=me'"],
    ["psql postgres://me:12/p@ss@db/shop", "psql postgres://me:REDACTED@db/shop"],
    ["chpasswd <<EOF\nme:hunter2x\nEOF", "chpasswd <<EOF\nREDACTED\nEOF"],
  ])("masks every piece of the secret in %s", (command, masked) => {
    expect(maskSecrets(command)).toBe(masked);
  });

  test("masks a random value beside a name that only hints at a secret", () => {
    expect(maskSecrets(`run key=${BODY} DATADOG=${BODY} key=name`)).toBe("run key=REDACTED DATADOG=REDACTED key=name");
  });

  test.each(["$(a ", '"$(a ', "sh -c \\", "( "])("finds a secret behind `%s` nested past any limit", (opening) => {
    expect(maskSecrets(`${opening.repeat(3000)} ; mysql -phunter2x`)).not.toContain("hunter2x");
  });

  test.each(TOKENS)("knows %s by its shape", (token) => {
    expect(maskSecrets(`echo ${token} | login`)).toBe("echo REDACTED | login");
  });

  test.each(CARRIERS)("masks only the secret in %s", (carrier) => {
    expect(maskSecrets(carrier.replace("§", "hunter2x"))).toBe(carrier.replace("§", "REDACTED"));
  });

  test("masks all of a secret with spaces, separators or a dollar sign", () => {
    expect(maskSecrets("PASSWORD='two; words' run")).toBe("PASSWORD='REDACTED' run");
    expect(maskSecrets("curl -u 'me:a&b c' host")).toBe("curl -u 'REDACTED' host");
    expect(maskSecrets("PASSWORD='$2b$10$abc' run")).toBe("PASSWORD='REDACTED' run");
    expect(maskSecrets("postgres://me:p@ss@db/shop")).toBe("postgres://me:REDACTED@db/shop");
  });

  test("masks a private key, even one that is cut short", () => {
    const key = `-----BEGIN RSA ${"PRIVATE"} KEY-----\n${BODY}\n`;
    expect(maskSecrets(`echo "${key}-----END RSA PRIVATE KEY-----" > id`)).toBe('echo "REDACTED" > id');
    expect(maskSecrets(key)).toBe("REDACTED");
  });

  test.each([
    "git show 866c10a4f1e2d3c4b5a697887766554433221100",
    "git clone ssh://git@example.com:22/shop.git",
    "mkdir -p src && git push -u origin main",
    "mysql -p shop",
    "docker run -p 8080:80 -u 1000:1000 image",
    "sort --key=2 && run --max-tokens 100 --token-file ./token",
    'grep "token=" src/lexer.py "other file"',
    "python -c 'token = lexer.next(); login(password=read())'",
    'TOKEN=$(gh auth token) API_KEY="$API_KEY" run',
    'curl -H "Authorization: Bearer $TOKEN" http://localhost:3000/@me',
    "docker login --password-stdin registry",
    "pip install sk-learn-contrib-lightning-extras",
    "SyntaxError: Unexpected token: export",
  ])("leaves %s alone", (command) => {
    expect(maskSecrets(command)).toBe(command);
  });

  test("changes nothing the second time", () => {
    const piece = fc.oneof(
      fc.constantFrom(...TOKENS, ...CARRIERS.map((each) => each.replace("§", "hunter2x"))),
      fc.string(),
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 5 }), (pieces) => {
        const once = maskSecrets(pieces.join(" "));
        expect(maskSecrets(once)).toBe(once);
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe("maskArgv", () => {
  test.each([
    [["deploy", "--password", "§", "prod"]],
    [["env", "API_TOKEN=§", "npm", "test"]],
    [["curl", "-s", "-H", "Accept: */*", "-u", "§", "https://example.com"]],
    [["docker", "compose", "exec", "-T", "db", "mysql", "-p§", "shop"]],
    [["docker", "login", "-p", "§"]],
    [["/opt/mssql-tools/bin/sqlcmd", "-S", "db", "-P", "§"]],
    [["env", "PASSWORD_DB=§", "htpasswd", "-b", "users", "me", "§"]],
  ])("masks to the end of the word in %j", (argv) => {
    const filled = (secret) => argv.map((word) => word.replace("§", secret));
    expect(maskArgv(filled(`it's "two" words`))).toEqual(filled("REDACTED"));
  });

  test("masks inside a word, and leaves ordinary words alone", () => {
    expect(maskArgv(["sh", "-c", "TOKEN=abc npm test"])).toEqual(["sh", "-c", "TOKEN=REDACTED npm test"]);
    const ordinary = ["pytest", "-p", "no:cacheprovider", "-k", "token", "--maxfail=1"];
    expect(maskArgv(ordinary)).toEqual(ordinary);
  });
});
