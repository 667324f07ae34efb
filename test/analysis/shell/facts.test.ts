import { describe, expect, test } from "vitest";
import { inShop, relative } from "./support.ts";

const reads = (command: string) =>
  inShop(command).reads.map(({ path, whole }) => `${relative(path)}${whole ? "" : " (part)"}`);
const writes = (command: string, context = {}) =>
  inShop(command, context).writes.map(({ path, how }) => `${how} ${relative(path)}`);
const discards = (command: string) =>
  inShop(command).losses.flatMap(
    (loss) => loss.discards?.map(({ path, what }) => `${what} ${relative(path)}`) ?? "anything",
  );

test.each([
  ["cat a.ts b.ts", ["a.ts", "b.ts"]],
  ["cat a.ts | cat -n", ["a.ts"]],
  ["cat < a.ts", ["a.ts"]],
  ["cat a.ts | head", ["a.ts (part)"]],
  ["nl -ba a.ts | sed -n 1,5p", ["a.ts (part)"]],
  ["grep -n -A 3 total a.ts", ["a.ts (part)"]],
  ["cd src && tail -n 5 a.ts", ["src/a.ts (part)"]],
  ["for f in a b; do cat $f.ts; done", ["a.ts", "b.ts"]],
  ["bash -lc 'cat a.ts'", ["a.ts"]],
  ["git blame -L 1,5 a.ts", ["a.ts (part)"]],
  ["Get-Content src\\a.ts", ["src/a.ts"]],
  ["cat a.ts > b.ts", []],
  ["cat a.ts >/dev/null", []],
  ["cat a.ts | wc -l", []],
  ["x=$(cat a.ts)", []],
  ["grep -l total a.ts", []],
  ["grep -r total src", []],
  ["git diff a.ts", []],
  ["ssh box cat a.ts", []],
  ['cat "$FILE"', []],
])("the lines that `%s` shows", (command, expected) => expect(reads(command)).toEqual(expected));

test("files that are used without being shown", () => {
  const { uses } = inShop("ls src; wc -l a.ts; cat b.ts | wc; cp c.ts d.ts; node e.js");
  expect(uses.map(({ op, path }) => `${op} ${relative(path)}`)).toEqual([
    "list src",
    "read a.ts",
    "read b.ts",
    "read c.ts",
    "execute e.js",
  ]);
});

test.each([
  ["sed -i s/a/b/ a.ts", ["edit a.ts"]],
  ["echo > a; echo >> b; echo | tee c", ["replace a", "append b", "replace c"]],
  ["mv a b", ["delete a", "move b"]],
  ["git checkout -- a.ts", ["restore a.ts"]],
  ["mkdir d; chmod -x a.sh", ["touch d", "touch a.sh"]],
  ["rm -rf d a.ts", ["delete d", "delete a.ts"]],
  ["python3 -c \"p = 'a.py'; t = open(p).read(); open(p, 'w').write(t)\"", ["edit a.py"]],
  ["if x; then cd src; fi; touch a", []],
  ["echo 'cd src' > e.sh; . ./e.sh; touch a", ["replace e.sh", "touch src/a"]],
  ['t=$(mktemp); echo x > "$t"', []],
])("how `%s` writes", (command, expected) => expect(writes(command)).toEqual(expected));

test("a copy names its source, and a pattern stays a pattern", () => {
  expect(inShop("cp src/*.ts lib").writes).toEqual([
    { path: "/home/dev/shop/lib", how: "replace", from: "/home/dev/shop/src/*.ts", folder: true },
  ]);
  expect(inShop("touch *.ts '[id].ts'").writes.map(({ glob }) => glob)).toEqual([true, undefined]);
});

test("Windows paths", () => {
  const context = { cwd: "C:/dev/shop", home: "C:/Users/dev" };
  expect(writes("touch src\\a.ts ../b.ts 'D:\\c.ts' /c/dev/d.ts ~/e.ts", context)).toEqual([
    "touch C:/dev/shop/src/a.ts",
    "touch C:/dev/b.ts",
    "touch D:/c.ts",
    "touch C:/dev/d.ts",
    "touch C:/Users/dev/e.ts",
  ]);
});

test("a byte order mark and CRLF line ends change nothing", () => {
  const command = "cat > a.txt <<EOF\nrm -rf src\nEOF\ntouch \\\n  b.txt\n";
  const saved = `\ufeff${command.replaceAll("\n", "\r\n")}`;
  expect(writes(saved)).toEqual(["replace a.txt", "touch b.txt"]);
  expect(inShop(saved).level).toBe("write");
});

describe("what a destructive command discards", () => {
  test.each([
    ["rm -rf build", ["all build"]],
    ["cd src && rm -r old", ["all src/old"]],
    ["git checkout -- a.ts", ["changes a.ts"]],
    ["git -C api clean -fdx", ["untracked api", "ignored api"]],
    ['d=$(mktemp -d); rm -rf "$d"', ["all /tmp/tmp.XXXXXXXXXX"]],
    ["find . -name __pycache__ -type d -exec rm -rf {} +", []],
    ["git worktree remove --force /tmp/base", ["all /tmp/base"]],
    ["cd gone; rm -rf data", ["all gone/data", "all data"]],
    ["Remove-Item -Recurse src\\old", ["all src/old"]],
  ])("%s", (command, expected) => expect(discards(command)).toEqual(expected));

  test.each([
    'rm -rf build "$OUT"',
    "d=src; test -n x && d=build; rm -rf $d",
    "d=src; if x; then d=build; fi; rm -rf $d",
    "i=0; ((i++)); rm -rf run$i",
    "f() { shift; rm -rf $1; }; f build src",
    "echo build > list; ./pick; rm -rf $(cat list)",
    "cd pack* && rm -rf src",
    "git checkout -- '*.ts'",
    "git reset --hard HEAD~2",
    "git worktree remove --force hotfix",
    "docker exec web rm -rf build",
    "rd /s /q %TEMP%",
  ])("is left open for `%s`", (command) => expect(discards(command)).toContain("anything"));

  test("a hard reset reaches beyond the folder that it runs in", () => {
    expect(inShop("cd src && git reset --hard").losses[0].discards).toEqual([
      { path: "/home/dev/shop/src", what: "changes", wholeTree: true },
    ]);
  });

  test.each([
    ["git push --force-with-lease", []],
    ["git push --force-with-lease origin fix HEAD:refs/heads/main", ["fix", "main"]],
    ["git push --force-with-lease --force origin fix", undefined],
    ["git push --force-with-lease origin $BRANCH", undefined],
  ])("the lease of `%s`", (command, branches) => expect(inShop(command).losses[0].leasedBranches).toEqual(branches));
});

test.each([
  ["ls", false],
  ["echo x > a; rm -rf d", false],
  ["git add -A && git commit -m x && git push", false],
  ["git checkout -b fix; gh pr create --fill", false],
  ["gravitas prove", false],
  ["npm test", true],
  ["git checkout main", true],
  ["gh pr checkout 3", true],
  ['echo x > "$OUT"', true],
  ['rm -rf "$OUT"', true],
  ["gravitas prove; make", true],
])("whether `%s` may change files that it does not name", (command, opaque) =>
  expect(inShop(command).opaque).toBe(opaque),
);

describe("gravitas segments", () => {
  test.each([
    ["gravitas prove", "gravitas"],
    [".gravitas/bin/gravitas prove", ".gravitas/bin/gravitas"],
    ["node /opt/app/gravitas.js prove", "/opt/app/gravitas.js"],
    ["timeout 60 npx -y gravitas prove", "gravitas"],
    ["pnpm exec gravitas prove", "gravitas"],
  ])("%s", (command, program) => {
    expect(inShop(`cd api && ${command}`)).toMatchObject({
      level: "mutation",
      opaque: false,
      gravitas: [{ program, argv: ["prove"], cwd: "/home/dev/shop/api" }],
    });
  });

  test("arguments are data, but redirects and substitutions count", () => {
    expect(inShop("gravitas classify 'rm -rf src'").level).toBe("none");
    expect(writes("gravitas status > a.txt")).toEqual(["replace a.txt"]);
    expect(inShop('gravitas task start "$(rm -rf src)"').level).toBe("destructive");
  });
});

test("programs, wrappers included", () => {
  expect(inShop("sudo env A=1 /bin/ls | Grep.exe x; npx gravitas status").programs).toEqual([
    "sudo",
    "env",
    "ls",
    "grep",
    "gravitas",
  ]);
});

test("requests", () => {
  expect(inShop("curl -d a=1 https://example.com/a; wget -qO- example.com").requests).toEqual([
    { url: "https://example.com/a", method: "POST" },
    { url: "http://example.com", method: "GET" },
  ]);
});

test.each([
  ["python3 x.py ~/.ssh/id -v fast", ["/home/dev/.ssh/id"], []],
  ["sometool --key=secrets/a https://example.com/x", ["secrets/a"], ["https://example.com/x"]],
  ["git clone https://example.com/r.git", [], ["https://example.com/r.git"]],
  ["pip install git+https://example.com/r.git", [], ["https://example.com/r.git"]],
  ["git commit -m https://example.com; echo a/b https://example.com", [], []],
])("the paths and URLs that `%s` is given", (command, paths, urls) => {
  const { uses, requests } = inShop(command);
  expect(uses.filter(({ op }) => op === "read").map(({ path }) => relative(path))).toEqual(paths);
  expect(requests.map(({ url }) => url)).toEqual(urls);
});

test("the project's own commands", () => {
  const context = { readOnly: ["make lint", "./report.sh", "npx tsc --noEmit", "git"], destructive: ["make deploy"] };
  const level = (command: string) => inShop(command, context).level;
  expect(["make lint", "timeout 5 make lint -j2", "./report.sh", "npx tsc --noEmit"].map(level)).toEqual(
    Array(4).fill("none"),
  );
  expect(["make lint-fix", "make lint > a"].map(level)).toEqual(["mutation", "write"]);
  expect(["sudo make deploy", "git reset --hard"].map(level)).toEqual(["destructive", "destructive"]);
});

test("the canonical form ignores spacing, comments and quoting style, and nothing else", () => {
  const canonical = (command: string) => inShop(command).canonical;
  expect(canonical("grep  -n 'a b'  \"x\".ts|wc # count")).toBe(canonical("grep -n a\\ b x.ts | wc"));
  const different = [
    "a b",
    "'a b'",
    "a; b",
    "a && b",
    "a || b",
    "a | b",
    "a & b",
    "a > b",
    "a >> b",
    "a $b",
    "a '$b'",
    "a *",
    "a '*'",
    "a=b",
    "c=b",
    "a <<E\nx\nE",
    "a <<E\ny\nE",
  ];
  expect(new Set(different.map(canonical)).size).toBe(different.length);
});

test("heredoc bodies are located, in substitutions too", () => {
  const command = "cat > a <<A\none\nA\ngit commit -m \"$(cat <<'B'\ntwo\nB\n)\"";
  expect(inShop(command).bodies.map(({ start, end }) => command.slice(start, end))).toEqual(["one\n", "two\n"]);
});

test.each([
  ["echo -n 'one two' > a; echo done", ["'one two'"]],
  ["printf '%s' \"one\" >> a", ["'%s'", '"one"']],
  ["cat <<< 'one' > a", ["'one'"]],
  ["echo one | sudo tee a", ["one"]],
  ["{ echo one; echo two; } > a", ["one", "two"]],
  ["echo '$(one)' \"$(date)\" > a", ["'$(one)'"]],
  ["echo one 2> a; echo two > /dev/null; echo three >&2", []],
  ["echo ls | sh > a; sh <<< ls > a", []],
])("the file bodies in `%s`", (command, expected) =>
  expect(inShop(command).bodies.map(({ start, end }) => command.slice(start, end))).toEqual(expected),
);

test.each([
  ["cd src && grep x a", true],
  ["cat a | grep x", true],
  ["grep -q x a && echo found", true],
  ["git diff --quiet", true],
  ["[[ -f a ]]", true],
  ["grep x a; npm test", false],
  ["grep x a && npm test", false],
  ["cat a", false],
])("whether exit code 1 of `%s` is an answer", (command, expected) =>
  expect(inShop(command).exitOneIsAnswer).toBe(expected),
);

test.each([
  ["bash", true],
  ["python3", true],
  ["ssh box", true],
  ["psql shop", true],
  ["python3 a.py", false],
  ["python3 -m script", false],
  ["echo ls | bash", false],
  ["node --test", false],
])("whether `%s` waits for typed input", (command, expected) => expect(inShop(command).interactive).toBe(expected));
