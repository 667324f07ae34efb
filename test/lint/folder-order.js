// An oxlint plugin. Its one rule lets a folder import only from the siblings that are listed after it in
// `.oxlintrc.json`, so no cycle between folders can form. A folder and its own subfolders may import each other.
import { dirname, relative, resolve, sep } from "node:path";

const foldersOf = (root, file) => relative(root, dirname(file)).split(sep);

/** Where the paths to two files part. There is nothing when one's folder holds the other's. */
const forkOf = (importer, imported) => {
  const depth = importer.findIndex((name, index) => name !== imported[index]);
  if (depth < 1 || depth >= imported.length) return undefined;
  return { parent: importer.slice(0, depth).join("/"), from: importer[depth], to: imported[depth] };
};

const objectionTo = ({ parent, from, to }, orders) => {
  const order = orders[parent] ?? [];
  if (!order.includes(from) || !order.includes(to)) {
    return `${parent}/${from} imports ${parent}/${to}. List both under "${parent}" in .oxlintrc.json, the importer first.`;
  }
  if (order.indexOf(from) < order.indexOf(to)) return undefined;
  return `${parent}/${from} may not import ${parent}/${to}, which is above it. See docs/architecture.md.`;
};

const order = {
  meta: { schema: [{ type: "object", additionalProperties: { type: "array", items: { type: "string" } } }] },
  create: (context) => {
    const [orders] = context.options;
    const importer = foldersOf(context.cwd, context.filename);

    const checkListed = (node) => {
      const [top, folder] = importer;
      if (folder === undefined || orders[top].includes(folder)) return;
      context.report({ node, message: `${top}/${folder} has no place in the order of folders in .oxlintrc.json.` });
    };

    const checkImport = ({ source }) => {
      // Of a template such as `./commands/${name}.ts`, the start names the folder.
      const path = source?.value ?? (source?.quasis && `${source.quasis[0].value.cooked}file`);
      if (typeof path !== "string" || !path.startsWith(".")) return;
      const fork = forkOf(importer, foldersOf(context.cwd, resolve(dirname(context.filename), path)));
      const message = fork && objectionTo(fork, orders);
      if (message !== undefined) context.report({ node: source, message });
    };

    return {
      Program: checkListed,
      ImportDeclaration: checkImport,
      ImportExpression: checkImport,
      ExportAllDeclaration: checkImport,
      ExportNamedDeclaration: checkImport,
      TSImportType: checkImport,
    };
  },
};

export default { meta: { name: "folders" }, rules: { order } };
