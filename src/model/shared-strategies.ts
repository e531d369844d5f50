// The RolloutStrategy documents of the YAML source, and the references to them.

import { defined, dig, digIgnoringCase, groupBy, mapValues } from '../base/data';
import { at, below, keyOf, type Site, type Source } from '../base/position';
import { didYouMean, formatList, quote } from '../base/text';
import type { Document } from '../kube/manifest';
import { conform, type SchemaFault, schemaNamed } from '../kube/schema';
import type { Complain } from './finding';
import type { Intent } from './intent';
import { faultProblem } from './schema-faults';
import type { SharedStrategy, SourceEditor } from './source-editor';
import type { SourceStrategy, StrategyReference } from './source-strategy-types';
import { type StepChanges, withStepChanges } from './step-changes';
import { soakAdvice } from './strategy';
import { isInConstructForm, readWrittenStrategy, type WrittenStrategy } from './written-strategy';

const GROUP = 'argoproj.io';
const SCHEMA = 'rolloutstrategy';

/** The strategy of a set or a bundle, and what `.waves/` stores about it besides its steps. */
export interface UsedStrategy extends WrittenStrategy {
  readonly intent: Pick<Intent, 'description' | 'strategy'>;
}

/** Reports the schema faults in a strategy. A number in `soak` needs a unit, and not quotes. */
export function reportStrategyFaults(
  source: Source,
  faults: readonly SchemaFault[],
  complain: Complain,
  isFatal = true,
): void {
  for (const fault of faults) {
    const problem = faultProblem(source, fault);
    const isSoak = fault.kind === 'type' && fault.path.at(-1) === 'soak' && fault.path.at(-2) !== 'matchLabels';
    complain({ ...problem, ...(isSoak && { fix: soakAdvice(fault.found), autofix: undefined }), isFatal });
  }
}

function readSharedStrategy(document: Document, complain: Complain): SharedStrategy {
  const { value, faults } = conform<SourceStrategy>(SCHEMA, document.raw);
  const written = { value: value.spec, site: at(document, 'spec') };
  // A set gets a copy of any other strategy, and the rules then check that copy.
  const isCompiled = isInConstructForm(dig(document.raw, 'spec'));
  reportStrategyFaults(document, faults, complain, isCompiled);
  const isValid = !isCompiled || (faults.length === 0 && readWrittenStrategy(written, complain) !== undefined);
  return { document, spec: isValid ? value.spec : undefined };
}

function checkDuplicateNames(documents: readonly Document[], complain: Complain): void {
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
export function takeSharedStrategies(
  documents: readonly Document[],
  { edit, complain }: Pick<SourceEditor, 'edit' | 'complain'>,
): SharedStrategy[] {
  const shared = documents.filter(({ kind, group }) => kind === 'RolloutStrategy' && group === GROUP);
  checkDuplicateNames(shared, complain);
  for (const document of shared) edit(document, { path: [] });
  return shared.map((document) => readSharedStrategy(document, complain));
}

/** Where a set or a bundle refers to a RolloutStrategy. */
export interface Reference {
  /** It has the types of its schema. */
  readonly value: StrategyReference;
  /** It is as the user wrote it, with the fields that are null. */
  readonly raw: unknown;
  readonly site: Site;
}

const REFERENCE_KEYS = ['type', 'name', 'withStep', 'deletionOrder'];

/** Checking a document against its schema drops the fields that are null, so this puts them back. */
function stepChangesOf({ value, raw }: Reference): StepChanges {
  const stepFields = Object.keys(schemaNamed(SCHEMA).definitions?.SourceStep.properties ?? {});
  return mapValues(value.withStep ?? {}, (change, step) => {
    const written = dig(digIgnoringCase(raw, 'withStep'), step);
    const removed = stepFields.filter((field) => digIgnoringCase(written, field) === null);
    return { ...change, ...Object.fromEntries(removed.map((field) => [field, null])) };
  });
}

function checkReferenceKeys({ value, site }: Reference, complain: Complain): void {
  for (const key of Object.keys(value).filter((field) => !REFERENCE_KEYS.includes(field))) {
    complain({
      rule: 'synth/invalid',
      site: keyOf(below(site, key)),
      message: `${site.source.subject} refers to a RolloutStrategy, and also has ${quote(key)}`,
      fix: 'move it into the RolloutStrategy, or change one step with `withStep: { STEP: { maxUpdate: 1 } }`',
    });
  }
}

/**
 * The strategy that a reference names among `candidates`, with the reference's changes. `where` completes "Name a
 * RolloutStrategy of this folder". The result is undefined if a fatal problem has been reported.
 */
export function followReference(
  reference: Reference,
  candidates: readonly SharedStrategy[],
  where: string,
  complain: Complain,
): UsedStrategy | undefined {
  const { site } = reference;
  const { name = '', deletionOrder } = reference.value;
  checkReferenceKeys(reference, complain);
  const shared = candidates.find(({ document }) => document.name === name);
  if (!shared) {
    const names = candidates.map(({ document }) => document.name);
    const known =
      names.length > 0 ? `The choices are ${formatList(names)}` : `There is none with the apiVersion ${GROUP}/v1alpha1`;
    complain({
      rule: 'graph/missing',
      site: below(site, 'name'),
      message: `${site.source.subject} refers to the RolloutStrategy ${quote(name)}, which does not exist`,
      consequence: 'It would have no strategy.',
      fix: `${didYouMean(name, names)}Name a RolloutStrategy of this folder${where}. ${known}`,
      isFatal: true,
    });
  }
  if (!shared?.spec) return undefined;

  const { description, ...value } = shared.spec;
  const base = { value: { ...value, ...defined({ deletionOrder }) }, site: at(shared.document, 'spec') };
  const changes = stepChangesOf(reference);
  const steps = Object.keys(changes).map(quote);
  if (steps.length === 0) return { ...base, intent: defined({ description, strategy: name }) };
  const changed = withStepChanges(base, name, changes, below(site, 'withStep'), complain);
  const strategy = `${name} with its own ${steps.length === 1 ? 'step' : 'steps'} ${formatList(steps)}`;
  return changed && { ...changed, intent: defined({ description, strategy }) };
}

/** A strategy that is written in place. The result is undefined if it has a key that only a reference can have. */
export function inlineStrategy({ value: written, site }: Reference, complain: Complain): UsedStrategy | undefined {
  const { description, ...value } = written;
  const key = ['name', 'namespace', 'withStep'].find((field) => field in value);
  if (key === undefined) return { value, site, intent: defined({ description }) };
  complain({
    rule: 'synth/invalid',
    site: keyOf(below(site, key)),
    message: `the strategy of ${site.source.subject} has ${quote(key)}, but does not refer to a RolloutStrategy`,
    fix: `write \`strategy: { type: RolloutStrategy, name: NAME }\`, or remove ${quote(key)}`,
    isFatal: true,
  });
  return undefined;
}
