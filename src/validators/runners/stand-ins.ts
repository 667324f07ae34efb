// Small scripts that stand first on PATH. They reach the runners that no variable can, and put back a variable that a
// project's script has set anew.
import { join } from "node:path";
import { quote } from "shell-quote";

/** The programs that a script in `hooks/` is started in place of, when they are asked to run tests. */
export const WRAPPED = ["go", "cargo"];

/** The programs under which each variable is put back, and the text that shows that a project may set it. */
const RESTORED = [
  // A workspace's packages have scripts of their own, which are not read.
  { variable: "NODE_OPTIONS", sign: /NODE_OPTIONS|"workspaces"|^packages:/m, programs: ["node"] },
  { variable: "PYTHONPATH", sign: /PYTHONPATH/, programs: ["python", "python3", "pytest", "coverage", "uv", "poetry"] },
] as const;

/** It leaves PATH first, so that a version manager's own stand-in cannot find it again. */
const standIn = (program: string, step: string) => `#!/bin/sh
own=\${0%/*}:
while :; do case $PATH in *"$own"*) PATH=\${PATH%%"$own"*}\${PATH#*"$own"} ;; *) break ;; esac; done
${step}
exec ${program} "$@"
`;

const wrapping = (program: string, folder: string) => {
  const hook = quote([process.execPath, join(folder, `${program}.cjs`), program]);
  return `case " $* " in *" test "* | *" t "*) GRAVITAS_NODE_OPTIONS=$NODE_OPTIONS NODE_OPTIONS= exec ${hook} "$@" ;; esac`;
};

const restoring = (variable: string, value: string, separator: string) => `hook=${quote([value])}
case $${variable} in *"$hook"*) ;; *) export ${variable}="$hook\${${variable}:+${separator}$${variable}}" ;; esac`;

/**
 * Each stand-in's program and text. `scripts` is the text around the command. A build tool may remember where it found
 * `python`, so nothing stands in for that unless it has to.
 */
export const standInsFor = (folder: string, preload: string, scripts: string): Array<[string, string]> => {
  const steps = {
    NODE_OPTIONS: restoring("NODE_OPTIONS", preload, " "),
    PYTHONPATH: restoring("PYTHONPATH", folder, ":"),
  };
  const needed = RESTORED.filter(({ sign }) => sign.test(scripts));
  return [
    ...WRAPPED.map((program): [string, string] => [program, standIn(program, wrapping(program, folder))]),
    ...needed.flatMap(({ variable, programs }) =>
      programs.map((program): [string, string] => [program, standIn(program, steps[variable])]),
    ),
  ];
};
