import { defined, dig, digList, digText, groupBy, isData } from '../../../base/data';
import { at, keyOf } from '../../../base/position';
import { didYouMean, quote } from '../../../base/text';
import type { Document } from '../../../kube/manifest';
import { sharesNamespace } from '../../../model/inventory';
import type { Repository } from '../../../model/repository';
import type { SourceEditor } from '../../../model/source-editor';
import { APPLICATION_SET } from '../kinds';
import type { SourceStrategy } from '../types/yaml-source';
import { readWithSchema } from './source-reading';
import { lowerAddedStepFields, lowerSourceReleases, type WrittenStrategy } from './source-releases';
import { lowerSourceWaves } from './source-waves';

const STRATEGY = ['spec', 'strategy'];

/** A RolloutStrategy document of the source. */
interface SharedStrategy {
  readonly document: Document;
  readonly spec: SourceStrategy['spec'];
}

/** Whether a strategy is valid and orders nothing. An invalid one stays in the output, so that the rules report it. */
function hasNoEffect(strategy: unknown): boolean {
  if (!isData(strategy)) return false;
  const otherFields = Object.keys(strategy).filter((key) => key !== 'type' && key !== 'rollingSync');
  const hasOnlyDefaults = otherFields.every((key) => strategy[key] === 'AllAtOnce');
  const hasKnownType = ['', 'AllAtOnce', 'RollingSync'].includes(digText(strategy, 'type') ?? '');
  const hasNoSteps = Object.values(dig(strategy, 'rollingSync') ?? {}).every((steps) => digList(steps).length === 0);
  return hasOnlyDefaults && hasKnownType && hasNoSteps;
}

function hasRollingSteps(strategy: unknown): boolean {
  return digText(strategy, 'type') === 'RollingSync' && digList(strategy, 'rollingSync', 'steps').length > 0;
}

function checkDuplicateNames(strategies: readonly SharedStrategy[], { complain }: SourceEditor): void {
  const documents = strategies.map(({ document }) => document);
  for (const [first, second] of groupBy(documents, ({ namespace, name }) => `${namespace}/${name}`).values()) {
    if (!second) continue;
    complain({
      rule: 'synth/collision',
      site: at(second, 'metadata', 'name'),
      message: `${second.subject} is defined twice`,
      fix: 'rename one',
      related: [{ site: at(first, 'metadata', 'name'), note: 'the first' }],
    });
  }
}

/** Reads the RolloutStrategy documents, and removes them from the output. */
function takeSharedStrategies(documents: readonly Document[], editor: SourceEditor): SharedStrategy[] {
  const strategies = documents
    .filter(({ kind, group }) => kind === 'RolloutStrategy' && group === APPLICATION_SET.group)
    .map((document) => {
      const { value } = readWithSchema<SourceStrategy>('rolloutstrategy', document, undefined, editor);
      return { document, spec: value.spec };
    });
  checkDuplicateNames(strategies, editor);
  for (const { document } of strategies) editor.edit(document, { path: [] });
  return strategies;
}

function checkReferenceHasOnlyName(set: Document, reference: object, { complain }: SourceEditor): void {
  for (const key of Object.keys(reference).filter((field) => field !== 'type' && field !== 'name')) {
    complain({
      rule: 'synth/invalid',
      site: keyOf(at(set, ...STRATEGY, key)),
      message: `${set.subject} refers to a RolloutStrategy, and also has ${quote(key)}`,
      fix: 'move it into the RolloutStrategy',
    });
  }
}

function findStrategy(
  set: Document,
  name: string,
  strategies: readonly SharedStrategy[],
  { complain }: SourceEditor,
): SharedStrategy | undefined {
  const inNamespace = strategies.filter(({ document }) => sharesNamespace(document.namespace, set.namespace));
  const found = inNamespace.find(({ document }) => document.name === name);
  if (found) return found;
  const names = inNamespace.map(({ document }) => document.name);
  complain({
    rule: 'graph/missing',
    site: at(set, ...STRATEGY, 'name'),
    message: `${set.subject} refers to the RolloutStrategy ${quote(name)}, which does not exist`,
    consequence: 'It would have no strategy.',
    fix: `${didYouMean(name, names)}Name a RolloutStrategy of this folder, in the set's namespace`,
    isFatal: true,
  });
  return undefined;
}

/** The strategy that a set has, or refers to. */
function strategyOf(set: Document, strategies: readonly SharedStrategy[], editor: SourceEditor): WrittenStrategy {
  const written = dig(set.raw, ...STRATEGY) as WrittenStrategy['value'];
  if (dig(written, 'type') !== 'RolloutStrategy') return { value: written, site: at(set, ...STRATEGY) };
  checkReferenceHasOnlyName(set, written, editor);
  const name = digText(written, 'name') ?? '';
  const shared = findStrategy(set, name, strategies, editor);
  const { description, ...value } = shared?.spec ?? {};
  if (shared) editor.declare(set, defined({ description, strategy: name }));
  return { value, site: shared ? at(shared.document, 'spec') : at(set, ...STRATEGY) };
}

/** Leaves a set with a strategy that Argo CD understands, or with none. */
function lowerStrategy(set: Document, written: WrittenStrategy, editor: SourceEditor): void {
  const strategy = hasRollingSteps(written.value) ? lowerAddedStepFields(set, written, editor) : written.value;
  if (hasNoEffect(strategy)) editor.edit(set, { path: STRATEGY });
  else if (strategy !== dig(set.raw, ...STRATEGY))
    editor.edit(set, {
      path: STRATEGY,
      value: strategy,
      origin: written.site.source === set ? undefined : written.site,
    });
}

/**
 * Lowers the fields that the YAML source adds to Argo CD's objects. In `repository`, the documents are at their paths
 * in the output, so that roots find their children.
 */
export function lowerArgoSource(repository: Repository, documents: readonly Document[], editor: SourceEditor): void {
  const strategies = takeSharedStrategies(documents, editor);
  const rollingSets: Document[] = [];
  for (const set of documents.filter((document) => APPLICATION_SET.has(document))) {
    const strategy = strategyOf(set, strategies, editor);
    const hasSteps = hasRollingSteps(strategy.value);
    if (dig(set.raw, 'spec', 'releases') !== undefined) {
      lowerSourceReleases(repository, set, hasSteps ? strategy : undefined, editor);
      continue;
    }
    lowerStrategy(set, strategy, editor);
    if (hasSteps) rollingSets.push(set);
  }
  lowerSourceWaves(repository, documents, rollingSets, editor);
}
