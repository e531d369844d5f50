import { defined, dig, digList, digText, groupBy, isData } from '../../../base/data';
import { at, keyOf } from '../../../base/position';
import { didYouMean, quote } from '../../../base/text';
import type { Document } from '../../../kube/manifest';
import { sharesNamespace } from '../../../model/inventory';
import type { Repository } from '../../../model/repository';
import type { SourceEditor } from '../../../model/source-editor';
import { APPLICATION_SET } from '../kinds';
import type { SourceStrategy } from '../types/yaml-source';
import { readThrough } from './source-reading';
import { lowerSourceWaves } from './source-waves';

const STRATEGY = ['spec', 'strategy'];

/** A strategy that is wrong, and not merely idle, stays for the rules to report. */
function isIdle(strategy: unknown): boolean {
  const isPlain =
    isData(strategy) &&
    Object.keys(strategy).every((key) => ['type', 'rollingSync'].includes(key) || strategy[key] === 'AllAtOnce');
  return (
    isPlain &&
    ['', 'AllAtOnce', 'RollingSync'].includes(digText(strategy, 'type') ?? '') &&
    Object.values(dig(strategy, 'rollingSync') ?? {}).every((steps) => digList(steps).length === 0)
  );
}

function rolls(strategy: unknown): boolean {
  return digText(strategy, 'type') === 'RollingSync' && digList(strategy, 'rollingSync', 'steps').length > 0;
}

/** Returns the sets that roll. */
function lowerStrategies(documents: readonly Document[], editor: SourceEditor): Document[] {
  const rolling: Document[] = [];
  const { edit, declare, complain } = editor;
  const shared = documents
    .filter(({ kind, group }) => kind === 'RolloutStrategy' && group === APPLICATION_SET.group)
    .map((document) => ({
      document,
      spec: readThrough<SourceStrategy>('rolloutstrategy', document, undefined, editor).value.spec,
    }));
  for (const [first, twin] of groupBy(shared, ({ document }) => `${document.namespace}/${document.name}`).values()) {
    if (twin)
      complain({
        rule: 'synth/collision',
        site: at(twin.document, 'metadata', 'name'),
        message: `${twin.document.subject} is defined twice`,
        fix: 'rename one',
        related: [{ site: at(first.document, 'metadata', 'name'), note: 'the first' }],
      });
  }
  for (const { document } of shared) edit(document, { path: [] });
  for (const set of documents.filter((document) => APPLICATION_SET.has(document))) {
    const own = dig(set.raw, ...STRATEGY);
    if (dig(own, 'type') !== 'RolloutStrategy') {
      if (isIdle(own)) edit(set, { path: STRATEGY });
      if (rolls(own)) rolling.push(set);
      continue;
    }
    const name = digText(own, 'name') ?? '';
    const near = shared.filter(({ document }) => sharesNamespace(document.namespace, set.namespace));
    const found = near.find(({ document }) => document.name === name);
    const { description, ...strategy } = found?.spec ?? {};
    for (const key of Object.keys(own as object).filter((field) => field !== 'type' && field !== 'name')) {
      complain({
        rule: 'synth/invalid',
        site: keyOf(at(set, ...STRATEGY, key)),
        message: `${set.subject} refers to a RolloutStrategy, and also has ${quote(key)}`,
        fix: 'move it into the RolloutStrategy',
      });
    }
    if (found) declare(set, defined({ description, strategy: name }));
    else {
      const fix = `${didYouMean(
        name,
        near.map(({ document }) => document.name),
      )}Name a RolloutStrategy of this folder, in the set's namespace`;
      complain({
        rule: 'graph/missing',
        site: at(set, ...STRATEGY, 'name'),
        message: `${set.subject} refers to the RolloutStrategy ${quote(name)}, which does not exist`,
        consequence: 'It would have no strategy.',
        fix,
        isFatal: true,
      });
    }
    edit(set, {
      path: STRATEGY,
      value: isIdle(strategy) ? undefined : strategy,
      origin: found && at(found.document, 'spec'),
    });
    if (rolls(strategy)) rolling.push(set);
  }
  return rolling;
}

/** Lowers the fields of the YAML source. `repository` holds `documents` where they will stand, so that roots find their children. */
export function lowerArgoSource(repository: Repository, documents: readonly Document[], editor: SourceEditor): void {
  const rollingSets = lowerStrategies(documents, editor);
  lowerSourceWaves(repository, documents, rollingSets, editor);
}
