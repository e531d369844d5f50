import { cached, type Path, sortedBy } from '../../../base/data';
import { nameGlob } from '../../../base/glob';
import { at, type Site } from '../../../base/position';
import { quote } from '../../../base/text';
import type { Manifest } from '../../../kube/manifest';
import type { Unknown } from '../../../model/finding';
import { UNRENDERED } from '../../../model/finding';
import { NONE_IN_REPOSITORY } from '../../../model/inventory';
import type { Repository } from '../../../model/repository';
import { faultReport } from '../../../model/schema-faults';
import { TemplateError } from '../../../template/errors';
import { metered } from '../../../template/meter';
import type { Dict } from '../../../template/values';
import { argoSettings } from '../installation';
import type { ApplicationManifest } from '../types/application';
import type { ApplicationSetManifest } from '../types/application-set';
import { applicationMaker } from './application';
import type { Context } from './context';
import { Failure, Unknowable } from './failure';
import { generate, refuseMoreThanLimit, typesOf } from './generators';
import { Templater } from './templater';

export interface Generated {
  readonly name: string;
  readonly application: ApplicationManifest;
  readonly parameters: Dict;
  /** Tags of the older syntax that found no parameter, and the fields of the set that hold them. */
  readonly left: readonly { readonly tag: string; readonly path: Path }[];
}

/** What a set generates, why it fails, or why we cannot know. */
export type Expansion =
  | {
      readonly generated: readonly Generated[];
      readonly basis: Context['basis'];
      readonly error?: undefined;
      readonly unknown?: undefined;
    }
  | {
      readonly error: {
        readonly message: string;
        readonly site: Site;
        readonly ofSchema?: boolean;
        readonly consequence?: string;
      };
      readonly generated?: undefined;
      readonly unknown?: undefined;
    }
  | { readonly unknown: Unknown; readonly generated?: undefined; readonly error?: undefined };

/** Names a parameter set by what most likely tells it from the others. */
export function elementText(parameters: Dict): string {
  const path = parameters.get('path');
  const flat = new Map([...parameters, ['path', path instanceof Map ? path.get('path') : path]]);
  const key = ['name', 'cluster', 'path', 'branch', ...flat.keys()].find((name) => typeof flat.get(name) === 'string');
  return key === undefined ? 'an element with no text parameter' : `the element with ${key} ${quote(flat.get(key))}`;
}

function generateAll(set: ApplicationSetManifest, context: Context): Generated[] {
  const { templater } = context;
  const generated: Generated[] = [];
  let unknown: Unknowable | undefined;
  for (const [index, generator] of set.spec.generators.entries()) {
    for (const type of typesOf(generator)) {
      const path = ['spec', 'generators', index];
      let current: Dict | undefined;
      try {
        const make = applicationMaker(set, generator[type]?.template, [...path, type, 'template'], templater);
        const sets = generate(generator, type, path, context);
        refuseMoreThanLimit(generated.length + sets.length, path);
        for (current of sets) {
          templater.left = [];
          const application = make(current);
          generated.push({
            name: application.metadata.name ?? '',
            application,
            parameters: current,
            left: templater.left,
          });
        }
        templater.left = [];
      } catch (error) {
        // A later generator may still fail, and any failure fails the whole set.
        if (error instanceof Unknowable) unknown ??= error;
        else throw asFailure(error, path, current);
      }
    }
  }
  if (unknown) throw unknown;
  return sortedBy(generated, ({ name }) => name);
}

function asFailure(error: unknown, generator: Path, element: Dict | undefined): unknown {
  if (error instanceof RangeError)
    return new Failure('a value is past the limit on size or nesting', generator, 'limit');
  if (!(error instanceof Failure || error instanceof TemplateError)) return error;
  return new Failure(
    element ? `for ${elementText(element)}: ${error.message}` : error.message,
    error instanceof Failure ? error.path : generator,
    error.kind === 'limit' ? 'limit' : undefined,
  );
}

function expand(repository: Repository, { document, value, faults }: Manifest<ApplicationSetManifest>): Expansion {
  const fault = faults.find(
    ({ kind, path }) => kind === 'type' || (kind === 'missing' && path.length <= 2 && path[0] === 'spec'),
  );
  if (fault) return { error: { ...faultReport(document, fault), ofSchema: true } };
  const context: Context = {
    templater: new Templater(value.spec),
    inventory: repository.inventoryFor(document.file),
    checkout: (url) => repository.checkout(url),
    samples: Object.assign(
      {},
      ...Object.entries(argoSettings(repository).samples ?? {}).flatMap(([pattern, samples]) =>
        nameGlob(pattern)(document.name) ? samples : [],
      ),
    ),
    basis: new Set(),
  };
  try {
    const generated = metered(() => generateAll(value, context));
    if (generated.length === 0 && context.basis.has('partial-inventory')) return { unknown: NONE_IN_REPOSITORY };
    return { generated, basis: context.basis };
  } catch (error) {
    if (error instanceof Unknowable) return { unknown: error.unknown };
    if (!(error instanceof Failure)) throw error;
    return {
      error: {
        message: `${document.subject} fails${error.message.startsWith('for ') ? ' ' : ': '}${error.message}`,
        site: at(document, ...error.path),
        ...(error.kind === 'limit' && { consequence: 'The limit is one of waves, which cannot check this set.' }),
      },
    };
  }
}

const expansions = cached((repository: Repository) =>
  cached((set: Manifest<ApplicationSetManifest>) => expand(repository, set)),
);

/** The Applications of a set, exactly as the controller generates them. */
export function expansionOf(repository: Repository, set: Manifest<ApplicationSetManifest>): Expansion {
  const expansion = expansions(repository)(set);
  // What a base lacks or gets wrong may arrive by patch.
  return expansion.error && repository.isUnfinished(set.document) ? { unknown: UNRENDERED } : expansion;
}

const BASIS_TEXT = {
  samples: 'its generator gives the sample parameters in waves.yaml',
  'partial-inventory': 'the cluster Secrets in this repository are all that there are',
  checkout: "the local files are those of its git generator's revision",
};

/** What an expansion takes for granted. */
export function assumptionsOf(expansion: Expansion): string[] {
  return expansion.generated ? [...expansion.basis].map((basis) => BASIS_TEXT[basis]) : [];
}
