// Fails if the source breaks the layers or the engine seam of docs/architecture.md.
// It checks the current folder, or the one given as an argument.
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import ts from 'typescript';

/** A file may import from its own folder, and from any later layer. */
const LAYERS = [
  ['lib'],
  ['cli', 'page'],
  ['commands'],
  ['output'],
  ['synth'],
  ['lint'],
  ['analysis'],
  ['engines'],
  ['repository'],
  ['render'],
  ['model'],
  ['kube'],
  ['yaml'],
  ['template'],
  ['base'],
  ['startup'],
];
const FOLDERS_WITHOUT_IO = ['analysis', 'engines', 'model', 'kube', 'yaml', 'template', 'base'];
const IO_MODULES = /^node:(fs|child_process|os)/;
const NETWORK_MODULES = /^node:(https?|http2|net|tls|dns|dgram)/;

const root = process.argv[2] ?? '.';
const files = ['lib', 'src']
  .flatMap((top) =>
    readdirSync(join(root, top), { recursive: true }).map((name) => `${top}/${name.replaceAll('\\', '/')}`),
  )
  .filter((file) => file.endsWith('.ts'));
const sources = files.map((file) =>
  ts.createSourceFile(file, readFileSync(join(root, file), 'utf8'), ts.ScriptTarget.Latest, true),
);
const engines = readdirSync(join(root, 'src/engines'), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => name);

const folderOf = (path) => (path.startsWith('lib/') ? 'lib' : path.split('/')[1]);
const layerOf = (folder) => LAYERS.findIndex((layer) => layer.includes(folder));

/** The engine that a file belongs to. An engine's constructs are in lib/, in a folder with its name. */
function engineOf(path) {
  return engines.find((engine) =>
    [`src/engines/${engine}/`, `lib/${engine}/`].some((folder) => `${path}/`.startsWith(folder)),
  );
}

/** The files that list the engines: for the commands, for the schemas of waves' own files, and for the public API. */
const ENGINE_LISTS = ['src/engines/index.ts', 'src/engines/file-formats.ts', 'lib/index.ts'];

const SEAM_ADVICE =
  'Move this code into src/engines/NAME/, or add what it needs to src/model/engine.ts or src/model/unit-type.ts.';

/** A comment with these words, on the line above, allows a text that only happens to be the name of a kind. */
const EXEMPTION = 'not a kind';

function importFault(file, target) {
  const own = folderOf(file);
  if (NETWORK_MODULES.test(target)) return 'nothing may use the network';
  if (FOLDERS_WITHOUT_IO.includes(own) && IO_MODULES.test(target)) return `src/${own} may not read or write files`;
  if (own !== 'lib' && ['cdk8s', 'constructs'].includes(target)) return 'only lib/ may use cdk8s';
  if (!target.startsWith('.')) return undefined;
  const path = posix.join(posix.dirname(file), target);
  const engine = engineOf(path);
  if (engine && engine !== engineOf(file) && !ENGINE_LISTS.includes(file))
    return `only the engine ${engine} may import its own files. ${SEAM_ADVICE}`;
  const other = folderOf(path);
  if (other === own) return undefined;
  const unlisted = [own, other].find((folder) => layerOf(folder) < 0);
  if (unlisted) return `src/${unlisted} is in no layer; add it to LAYERS in scripts/check-imports.mjs`;
  return layerOf(other) > layerOf(own) ? undefined : `${own} may not import ${other}`;
}

/** A node and all the nodes below it. */
function nodesOf(node, found = []) {
  found.push(node);
  ts.forEachChild(node, (child) => void nodesOf(child, found));
  return found;
}

/** The module that a string literal names, if it is in an import, an export or a `require`. */
function moduleNamedBy(literal) {
  const { parent } = literal;
  const isImport =
    ts.isImportDeclaration(parent) || ts.isExportDeclaration(parent) || ts.isImportTypeNode(parent.parent);
  const isCall = ts.isCallExpression(parent) && ['require', 'import'].includes(parent.expression.getText());
  return isImport || isCall ? literal.text : undefined;
}

/** The names that an engine gives its kinds in `new Kind({ name })`, and its unit types in `kind`. */
function kindsDeclaredIn(source) {
  const field = { 'kinds.ts': 'name', 'unit-types.ts': 'kind' }[posix.basename(source.fileName)];
  if (!field || !engineOf(source.fileName)) return [];
  const isKindName = (node) =>
    ts.isPropertyAssignment(node) &&
    node.name.getText() === field &&
    ts.isStringLiteral(node.initializer) &&
    (field === 'kind' || ts.isNewExpression(node.parent.parent));
  return nodesOf(source)
    .filter(isKindName)
    .map((node) => node.initializer.text);
}

const engineWords = [...engines, ...sources.flatMap(kindsDeclaredIn)];

/** Whether code chooses by a string literal: it compares with it, switches on it, lists it, names it or looks it up. */
function isTested(literal) {
  const { parent } = literal;
  if (ts.isBinaryExpression(parent)) return /^[=!]==?$/.test(parent.operatorToken.getText());
  if (ts.isCaseClause(parent) || ts.isArrayLiteralExpression(parent) || ts.isVariableDeclaration(parent)) return true;
  return ts.isCallExpression(parent) && /\.(includes|has|startsWith|endsWith)$/.test(parent.expression.getText());
}

/** Whether a node is the key in a table such as `{ Rollout: … }`. Keys in lower case are ordinary fields. */
function isTableKey(node) {
  return ts.isPropertyAssignment(node.parent) && node.parent.name === node && /^[A-Z]/.test(node.text);
}

/** The engine's name or kind that a string literal, a table's key or a regular expression tests for. */
function engineWordIn(literal) {
  if (isTableKey(literal)) return engineWords.find((word) => word === literal.text);
  if (ts.isStringLiteral(literal))
    return isTested(literal) ? engineWords.find((word) => word === literal.text) : undefined;
  return literal.text.match(/[A-Za-z]+/g)?.find((word) => engineWords.includes(word));
}

function lineAbove(node) {
  const source = node.getSourceFile();
  const { line } = source.getLineAndCharacterOfPosition(node.getStart());
  return source.text.split('\n')[line - 1] ?? '';
}

function literalFault(file, literal) {
  const target = ts.isStringLiteral(literal) ? moduleNamedBy(literal) : undefined;
  if (target !== undefined) {
    const fault = importFault(file, target);
    return fault && `imports ${target}: ${fault}`;
  }
  const word = engineOf(file) || ENGINE_LISTS.includes(file) ? undefined : engineWordIn(literal);
  if (!word || lineAbove(literal).includes(EXEMPTION)) return undefined;
  const exemptionAdvice = `If the word means something else here, write "${EXEMPTION}" in a comment on the line above.`;
  return `tests for "${word}": only its own engine may do that. ${SEAM_ADVICE} ${exemptionAdvice}`;
}

const isKeyName = (node) => ts.isIdentifier(node) && isTableKey(node);
const faults = sources.flatMap((source) =>
  nodesOf(source)
    .filter((node) => ts.isStringLiteral(node) || ts.isRegularExpressionLiteral(node) || isKeyName(node))
    .flatMap((literal) => {
      const fault = literalFault(source.fileName, literal);
      const { line } = source.getLineAndCharacterOfPosition(literal.getStart());
      return fault ? `${source.fileName}:${line + 1} ${fault}` : [];
    }),
);
console.log(faults.join('\n') || 'Imports point down, and only the engines know their own kinds.');
process.exitCode = faults.length > 0 ? 1 : 0;
