// Strategies in the YAML source that no compiler gets to see.

import { digIgnoringCase } from '../base/data';
import { at, keyOf, siteAt } from '../base/position';
import { type ParsedFile, parseFile } from '../kube/parse-file';
import type { Problem } from '../model/finding';
import type { YamlSourceFile } from './source-files';

/** The rules report the syntax of the controllers' own kinds only. A template is not meant to parse. */
function brokenStrategies(file: string, { broken }: ParsedFile): Problem[] {
  return broken
    .filter(({ text }) => /^[^\w\r\n]*kind\W+RolloutStrategy\b/m.test(text) && !text.includes('{{'))
    .map(({ fault: { line, column, message } }) => ({
      rule: 'yaml/syntax',
      site: siteAt({ file, line, column }),
      message: `this is not valid YAML: ${message}`,
      consequence: 'Nothing can use this RolloutStrategy.',
    }));
}

function unreadReferences(file: string, { documents }: ParsedFile): Problem[] {
  return documents
    .filter(({ kind, raw }) => kind === '' && digIgnoringCase(raw, 'strategy', 'type') === 'RolloutStrategy')
    .map((document) => ({
      rule: 'source/uncompiled',
      site: keyOf(at(document, 'strategy')),
      message: `${file} refers to a RolloutStrategy, but nothing in this repository reads it as the options of a bundle`,
      consequence: 'Synth would copy it as it is, and Fleet would silently drop the strategy.',
      fix: 'rename it to fleet.yaml, or add to this repository the GitRepo whose `bundles` name it as `options`',
    }));
}

/** The problems with strategies in a file that no compiler has read. */
export function unreadStrategies({ name, text }: YamlSourceFile): Problem[] {
  if (!text?.includes('RolloutStrategy')) return [];
  const parsed = parseFile(name, text);
  return [...brokenStrategies(name, parsed), ...unreadReferences(name, parsed)];
}
