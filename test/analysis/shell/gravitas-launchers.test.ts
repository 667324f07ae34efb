import { expect, test } from "vitest";
import { inShop } from "./support.ts";

test.each([
  ["npx -y gravitas@latest uninstall --dry-run", "uninstall --dry-run"],
  ["npm exec gravitas uninstall --dry-run", "uninstall"],
  ["npm exec gravitas -- uninstall --dry-run", "uninstall --dry-run"],
  ["npm exec -- gravitas uninstall --dry-run", "uninstall --dry-run"],
  ["pnpm exec gravitas uninstall --dry-run", "uninstall --dry-run"],
  ["yarn run gravitas uninstall", "uninstall"],
  ["bun /opt/gravitas/dist/gravitas.js uninstall", "uninstall"],
  ["node /opt/gravitas/dist/gravitas.js uninstall", "uninstall"],
  ["rtk gravitas uninstall", "uninstall"],
])("`%s` hands Gravitas `%s`", (command, argv) => {
  expect(inShop(command).gravitas.map((call) => call.argv.join(" "))).toEqual([argv]);
});
