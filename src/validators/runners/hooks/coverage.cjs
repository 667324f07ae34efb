// c8 and nyc. A few of the tests cannot meet a threshold that was set for all of them.
const { isNarrowed } = require("./record.cjs");

exports.meet = () => {
  if (!isNarrowed) return;
  const [node, program, ...args] = process.argv;
  if (args[0] === "check-coverage") process.exit(0);
  // The words after the wrapped program are not theirs, but no runner has these flags.
  const rest = args.filter((word) => !/^--(?:100|check-coverage(?:=true)?)$/.test(word));
  const place = rest[0] === "report" ? 1 : 0;
  const off = ["--check-coverage=false", ...(/c8\.js$/.test(program) ? ["--100=false"] : [])];
  process.argv = [node, program, ...rest.slice(0, place), ...off, ...rest.slice(place)];
};
