import { cached, type Path, sortedBy } from '../../../base/data';
import { nameGlob } from '../../../base/glob';
import { at, type Site } from '../../../base/position';
import type { Tree } from '../../../base/tree';
import type { Document, Manifest } from '../../../kube/manifest';
import { hasPlaceholder } from '../../../kube/placeholders';
import type { SchemaFault } from '../../../kube/schema';
import type { Unknown } from '../../../model/finding';
import { UNRENDERED } from '../../../model/finding';
import { NONE_IN_REPOSITORY } from '../../../model/inventory';
import type { Repository } from '../../../model/repository';
import { faultReport } from '../../../model/schema-faults';
import { TemplateError, VALUE_TOO_LARGE } from '../../../template/errors';
import { withBudget } from '../../../template/meter';
import type { Dict } from '../../../template/values';
import { argoSettings } from '../installation';
import type { ApplicationManifest } from '../types/application';
import type { ApplicationSetManifest } from '../types/application-set';
import type { Samples } from '../types/settings';
import { applicationMaker } from './application';
import { type Cause, causeOf } from './cause';
import type { Context } from './context';
import { elementText } from './element';
import { Failure, Unknowable } from './failure';
import { checkApplicationLimit, type GeneratorType, generate, typesOf } from './generators';
import { Templater, type UnresolvedTag } from './templater';

export { elementText };

/** One Application that a set generates. */
export interface Generated {
  readonly name: string;
  readonly application: ApplicationManifest;
  readonly parameters: Dict;
  /** The tags that are left in the Application because no parameter has their name. */
  readonly left: readonly UnresolvedTag[];
}

export interface ExpansionError {
  readonly message: string;
  readonly site: Site;
  /** The set does not match its schema, so it was not expanded at all. */
  readonly ofSchema?: boolean;
  readonly consequence?: string;
  readonly cause?: Cause;
}

/** What a set generates, or why it fails, or why waves cannot know. */
export type Expansion =
  | {
      readonly generated: readonly Generated[];
      readonly basis: Context['basis'];
      readonly error?: undefined;
      readonly unknown?: undefined;
    }
  | { readonly error: ExpansionError; readonly generated?: undefined; readonly unknown?: undefined }
  | { readonly unknown: Unknown; readonly generated?: undefined; readonly error?: undefined };

/** Says which generator and element an error belongs to. Any error that is not a failure of the set is unchanged. */
function asFailure(error: unknown, generatorPath: Path, element: Dict | undefined): unknown {
  if (error instanceof RangeError) return new Failure(VALUE_TOO_LARGE, generatorPath, { kind: 'limit' });
  if (error instanceof Failure) return new Failure(error.message, error.path, { ...error.details, element });
  if (error instanceof TemplateError) {
    return new Failure(error.message, generatorPath, { kind: error.kind, names: error.names, element });
  }
  return error;
}

/** Adds the Applications of the set's generator at `index` to `generated`. */
function addApplications(
  set: ApplicationSetManifest,
  index: number,
  type: GeneratorType,
  context: Context,
  generated: Generated[],
): void {
  const { templater } = context;
  const generator = set.spec.generators[index];
  const path = ['spec', 'generators', index];
  let element: Dict | undefined;
  try {
    const makeApplication = applicationMaker(set, generator[type]?.template, [...path, type, 'template'], templater);
    const sets = generate(generator, type, path, context);
    checkApplicationLimit(generated.length + sets.length, path);
    for (const parameters of sets) {
      element = parameters;
      templater.unresolvedTags = [];
      const application = makeApplication(parameters);
      const name = application.metadata.name ?? '';
      generated.push({ name, application, parameters, left: templater.unresolvedTags });
    }
    templater.unresolvedTags = [];
  } catch (error) {
    throw asFailure(error, path, element);
  }
}

function generateAll(set: ApplicationSetManifest, context: Context): Generated[] {
  const generated: Generated[] = [];
  let firstUnknowable: Unknowable | undefined;
  for (const [index, generator] of set.spec.generators.entries()) {
    for (const type of typesOf(generator)) {
      try {
        addApplications(set, index, type, context, generated);
      } catch (error) {
        if (!(error instanceof Unknowable)) throw error;
        // Continue, because a later generator may still fail, and any failure fails the whole set.
        firstUnknowable ??= error;
      }
    }
  }
  if (firstUnknowable) throw firstUnknowable;
  return sortedBy(generated, ({ name }) => name);
}

/** Whether a fault makes the set impossible to expand: a wrong type, or a missing `spec` or field of `spec`. */
function preventsExpansion({ kind, path }: SchemaFault): boolean {
  if (kind === 'type') return true;
  return kind === 'missing' && path[0] === 'spec' && path.length <= 2;
}

/** The samples in waves.yaml whose pattern matches the name of a set. A later match overrides an earlier one. */
function samplesFor(repository: Repository, setName: string): Samples {
  const byPattern = argoSettings(repository).samples ?? {};
  const result: Samples = {};
  for (const [pattern, samples] of Object.entries(byPattern)) {
    const matches = nameGlob(pattern);
    if (matches(setName)) Object.assign(result, samples);
  }
  return result;
}

function describeFailure(document: Document, failure: Failure): ExpansionError {
  const { kind, element } = failure.details;
  const summary = element ? `${document.subject} fails for ${elementText(element)}` : `${document.subject} fails`;
  const cause = causeOf(failure);
  return {
    message: `${summary}: ${failure.message}`,
    site: at(document, ...failure.path),
    ...(cause && { cause }),
    ...(kind === 'limit' && { consequence: 'This is a limit of waves, so waves cannot check this set.' }),
  };
}

/** Whether synth succeeds must not depend on the cache of one machine. */
function fetchedRepository(repository: Repository, url: string, revision: string): Tree | undefined {
  return repository.synth || hasPlaceholder([url, revision], true)
    ? undefined
    : repository.fetched({ type: 'git', url, revision })?.tree;
}

function expandWith(
  { document, value, faults }: Manifest<ApplicationSetManifest>,
  inputs: Pick<Context, 'inventory' | 'checkout' | 'samples'>,
): Expansion {
  const fault = faults.find(preventsExpansion);
  if (fault) return { error: { ...faultReport(document, fault), ofSchema: true } };
  const context: Context = { templater: new Templater(value.spec), basis: new Set(), ...inputs };
  try {
    const generated = withBudget(() => generateAll(value, context));
    if (generated.length === 0 && context.basis.has('partial-inventory')) return { unknown: NONE_IN_REPOSITORY };
    return { generated, basis: context.basis };
  } catch (error) {
    if (error instanceof Unknowable) return { unknown: error.unknown };
    if (error instanceof Failure) return { error: describeFailure(document, error) };
    throw error;
  }
}

function expand(repository: Repository, set: Manifest<ApplicationSetManifest>): Expansion {
  return expandWith(set, {
    inventory: repository.inventoryFor(set.document.file),
    checkout: (url, revision) => repository.checkout(url) ?? fetchedRepository(repository, url, revision),
    samples: samplesFor(repository, set.document.name),
  });
}

/** The Applications of a set, if they follow from the set and the clusters alone. */
export function expandAlone(set: Manifest<ApplicationSetManifest>, inventory: Context['inventory']): Expansion {
  return expandWith(set, { inventory, checkout: () => undefined, samples: {} });
}

const expansions = cached((repository: Repository) =>
  cached((set: Manifest<ApplicationSetManifest>) => expand(repository, set)),
);

/** The Applications of a set, exactly as the controller generates them. */
export function expansionOf(repository: Repository, set: Manifest<ApplicationSetManifest>): Expansion {
  const expansion = expansions(repository)(set);
  // A kustomize patch may add what is missing in a base, or correct what is wrong.
  return expansion.error && repository.isUnfinished(set.document) ? { unknown: UNRENDERED } : expansion;
}

const BASIS_TEXT = {
  samples: 'its generator gives the sample parameters in waves.yaml',
  'partial-inventory': 'the cluster Secrets in this repository are all that there are',
  checkout: 'the local files match the revision of its git generator',
};

/** The assumptions that an expansion depends on. */
export function assumptionsOf(expansion: Expansion): string[] {
  return expansion.generated ? [...expansion.basis].map((basis) => BASIS_TEXT[basis]) : [];
}
