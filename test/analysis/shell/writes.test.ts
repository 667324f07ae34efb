import { expect, test } from "vitest";
import { inShop, relative } from "./support.ts";

const writesOf = (command: string) =>
  inShop(command)
    .writes.map(({ how, path, from, keepsExisting }) =>
      [how, relative(path), from && `from ${relative(from)}`, keepsExisting && "keeps"].filter(Boolean).join(" "),
    )
    .join("; ");

test.each([
  ["mv a b", "delete a; move b from a"],
  ["mv -n a b", "delete a; move b from a keeps"],
  ["mv -nf a b", "delete a; move b from a"],
  ["mv --backup=numbered a b", "delete a; move b from a keeps"],
  ["mv --backup=none a b", "delete a; move b from a"],
  ["gmv -t d a", "delete a; move d/a from a"],
  ["cp -i a b", "replace b from a keeps"],
  ["yes | cp -i a b", "replace b from a"],
  ["cp --no-clob a b", "replace b from a keeps"],
  ["cp --update=none a b", "replace b from a keeps"],
  ["cp -u a b", "replace b from a"],
  ["cp -n a b; cp a b", "replace b from a keeps; replace b from a"],
  ["cp --parents a/b d", "replace d/a/b from a/b"],
  ["cp -r a/. d", "replace d from a/*; replace d from a/.*"],
  ["cp -rT a d", "replace d from a/*; replace d from a/.*"],
  ["install -m 600 a b", "replace b from a"],
  ["install -b a b", "replace b from a keeps"],
  ["ln -s a b", "replace b keeps"],
  ["ln -sf . b", "replace b"],
  ["ln -sfn a b", "replace b"],
  ["rsync -ti a b", "replace b from a"],
  ["rsync -a a/ d", "replace d from a/*; replace d from a/.*"],
  ["rsync --ignore-existing a b", "replace b from a keeps"],
  ["git mv a b", "delete a; move b from a keeps"],
  ["git mv -f a b", "delete a; move b from a"],
  ["git mv -n a b", ""],
  ["git rm -f a", "delete a"],
  ["dd if=a of=b", "replace b"],
  ["dd if=a of=b conv=notrunc oflag=append", "append b"],
  ["truncate -s 1K a", "replace a"],
  ["truncate -s +1K a", "append a"],
  [": > a; echo x | tee b; echo x >| c", "replace a; replace b; replace c"],
  ["shred a; shred -u b; unlink c", "replace a; delete b; delete c"],
  ["sed -i s/x/y/ a", "edit a"],
  ["curl -sSo a https://example.com", "replace a"],
  ["curl --no-clobber -o a https://example.com", "replace a keeps"],
  ["wget https://example.com/a -a log", "append log; replace a keeps"],
  ["wget -O a https://example.com", "replace a"],
  ["find a -type f -delete", "delete a"],
  ["gzip a", "move a.gz from a keeps; delete a"],
  ["gunzip -kf a.gz", "replace a"],
  ["tar xf x.tar -C d a", "replace d/a"],
  ["unzip -o x.zip a", "replace a"],
  ["unzip -n x.zip a", "replace a keeps"],
  ["docker cp app:/etc/a b", "replace b"],
  ["docker cp a app:/etc/b", ""],
  ["npx shx mv a b", "delete a; move b from a"],
  [`python -c 'import os; os.replace("a", "b")'`, "delete a; move b from a"],
  [`node -e 'fs.copyFileSync("a", "b")'`, "replace b from a"],
  ["rtk proxy mv a b", "delete a; move b from a"],
])("`%s` writes: %s", (command, expected) => {
  expect(writesOf(command)).toBe(expected);
});

test.each([
  ["rtk read a", [false]],
  ["rtk cat a", [false]],
  ["snip cat a", [false]],
  ["rtk read --level none a", [true]],
  ["rtk proxy cat a", [true]],
  ["unbuffer cat a | ts", [true]],
  ["chronic cat a", []],
  ["rtk err cat a", []],
])("whether `%s` shows the whole file: %j", (command, whole) => {
  expect(inShop(command).reads.map((read) => read.whole)).toEqual(whole);
});
