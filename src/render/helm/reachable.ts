// A chart's folder often has a values file for each environment. Leaving out those that no template can read keeps an
// edit to one of them from being a new input for every other environment.
import { cached } from '../../base/data';
import type { Files } from '../../base/tree';

/** YAML and Markdown files that mean nothing to Helm itself. */
const DATA_FILE = /^(?!(templates|crds|charts)\/|(Chart|values|requirements)\.yaml$).*\.(ya?ml|md)$/s;

/** Any mention of `.Files`. If it is a call whose path starts with fixed text, that text is captured. */
const USE_OF_FILES = /"Files"|\.Files\b(?:\.(?:Get|GetBytes|Lines|Glob) +(?:\( *printf +)?"([^"%*?[{\\]*))?/g;

const textOf = (content: string | Uint8Array): string => Buffer.from(content).toString('latin1');

/** What the paths that some texts read start with. An empty prefix stands for any file. */
export function readPrefixesIn(texts: readonly (string | Uint8Array)[]): string[] {
  const matches = texts.flatMap((text) => [...textOf(text).matchAll(USE_OF_FILES)]);
  return matches.map(([, prefix = '']) => Buffer.from(prefix, 'latin1').toString());
}

/** The files of a chart, without the YAML and Markdown files that its templates cannot read. */
export const reachableFiles = cached((files: Files): Files => {
  // With `tpl`, the text of any file can become a template.
  const prefixes = readPrefixesIn([...files].flatMap(([path, content]) => (path.endsWith('.md') ? [] : [content])));
  const isReachable = (path: string): boolean =>
    !DATA_FILE.test(path) || prefixes.some((prefix) => path.startsWith(prefix));
  return new Map([...files].filter(([path]) => isReachable(path)));
});
