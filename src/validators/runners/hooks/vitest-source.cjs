// Vitest exports no handle on a run that its own command started, so the file that defines its class hands it over.
exports.handingOver = (url, loaded) => {
  if (!/\/vitest\/dist\/.*(?:cli-api|node)[.-][\w-]+\.js$/.test(url)) return loaded;
  const source = Buffer.from(loaded.source ?? "").toString();
  if (!/^(?:class Vitest |(?:var|let) Vitest = class)/m.test(source)) return loaded;
  return { ...loaded, source: `${source}\n;globalThis[Symbol.for("gravitas.vitest")]?.(Vitest);` };
};
