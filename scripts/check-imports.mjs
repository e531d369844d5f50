// Fails if an import points against the layers of docs/architecture.md.
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';

const ENGINES = ['argocd', 'fleet', 'rollouts'];
/** A file may import its own folder and any later layer. */
const LAYERS = [
  ['cli', 'lib', 'page'],
  ['compile'],
  ['output'],
  ['rules'],
  ['analysis'],
  ['repository'],
  ENGINES,
  ['template'],
  ['core'],
];
const PURE = [...ENGINES, 'template', 'core'];
const IMPURE_MODULES = /^node:(fs|child_process|os)/;
const NETWORK_MODULES = /^node:(https?|http2|net|tls|dns|dgram)/;

const folderOf = (file) => (file.startsWith('lib/') ? 'lib' : file.split('/')[1]);
const rankOf = (folder) => LAYERS.findIndex((layer) => layer.includes(folder));

function faultOf(file, target) {
  const own = folderOf(file);
  if (NETWORK_MODULES.test(target)) return 'nothing may use the network';
  if (PURE.includes(own) && IMPURE_MODULES.test(target)) return `${own} does no I/O`;
  if (own !== 'lib' && ['cdk8s', 'constructs'].includes(target)) return 'only lib knows cdk8s';
  if (!target.startsWith('.')) return undefined;
  const other = folderOf(posix.join(posix.dirname(file), target));
  return other === own || (rankOf(own) >= 0 && rankOf(other) > rankOf(own))
    ? undefined
    : `${own} may not import ${other}`;
}

const files = ['lib', 'src'].flatMap((top) =>
  readdirSync(top, { recursive: true }).map((name) => `${top}/${name.replaceAll('\\', '/')}`),
);
const faults = files
  .filter((file) => file.endsWith('.ts'))
  .flatMap((file) =>
    // Text in backticks is generated code or an example, not an import of ours.
    [...readFileSync(file, 'utf8').matchAll(/`(?:\\.|[^`\\])*`|(?:\bfrom |\brequire\()'([^']+)'/gs)].flatMap(
      ([, target]) => {
        const fault = target && faultOf(file, target);
        return fault ? [`${file} imports ${target}: ${fault}`] : [];
      },
    ),
  );
console.log(faults.join('\n') || 'Imports flow one way.');
process.exitCode = faults.length > 0 ? 1 : 0;
