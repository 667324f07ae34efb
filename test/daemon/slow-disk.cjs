// Loaded into the service. While the file GATE exists, a look at a file named `slow.js` blocks the thread that makes
// it, as any long work does, and adds a line to GATE.
const fs = require("node:fs");

const { GATE } = process.env;

for (const name of ["lstatSync", "statSync"]) {
  const look = fs[name];
  fs[name] = (path, options) => {
    if (String(path).endsWith("/slow.js") && fs.existsSync(GATE)) {
      fs.appendFileSync(GATE, "held\n");
      while (fs.existsSync(GATE)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    }
    return look(path, options);
  };
}
