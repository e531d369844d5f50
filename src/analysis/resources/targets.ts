// What `waves render` shows: each selected target, with its resources or the reason why it has none.
import { dig, isData, sortedBy } from '../../base/data';
import type { Glob } from '../../base/glob';
import type { Document } from '../../kube/manifest';
import { groupKindOf, scopeTest } from '../../kube/scope';
import type { Unknown } from '../../model/finding';
import type { ReleaseValues, Renderable, Rendered, RenderFault, Rendering } from '../../model/rendering';
import type { IndexedRepository } from '../../repository/repository';
import { unitGraphOf } from '../units';

/** It has one of `resources`, `errors` and `unknown`. */
export interface RenderedTarget {
  readonly name: string;
  readonly cluster?: string;
  /** The file that declares it. */
  readonly file: string;
  /** The target whose chart or kustomization makes the object that declares it. */
  readonly madeBy?: string;
  /** Sorted by kind, name and namespace. */
  readonly resources?: readonly unknown[];
  readonly errors?: readonly Pick<RenderFault, 'site' | 'message'>[];
  readonly unknown?: Unknown;
  readonly assumptions: readonly string[];
  readonly values: readonly ReleaseValues[];
}

export const GUESSED_FILES = 'the files of this checkout are those that its source names';

function resourcesOf({ resources, forcedNamespace }: Rendering): unknown[] {
  const isClusterScoped = scopeTest(resources);
  const namespaceOf = (document: Document): string | undefined =>
    forcedNamespace && !isClusterScoped(document) ? forcedNamespace : document.namespace;
  const keyOf = (document: Document): string =>
    [
      dig(document.raw, 'kind'),
      dig(document.raw, 'metadata', 'name') ?? '',
      namespaceOf(document) ?? '',
      groupKindOf(document),
    ].join('\0');
  return sortedBy(resources, keyOf).map((document) => {
    const { raw } = document;
    const namespace = namespaceOf(document);
    return namespace !== document.namespace && isData(raw) && isData(raw.metadata)
      ? { ...raw, metadata: { ...raw.metadata, namespace } }
      : raw;
  });
}

function targetsOf({ renderable, rendering }: Rendered, isWanted: Glob): RenderedTarget[] {
  const { faults = [], unknown, assumptions = [], values = [], isGuess } = rendering;
  const withoutFaults = unknown ? { unknown } : { resources: resourcesOf(rendering) };
  const outcome = faults.length > 0 ? { errors: faults } : withoutFaults;
  const common = {
    file: renderable.document.file,
    madeBy: renderable.document.renderedBy?.name,
    assumptions: isGuess ? [GUESSED_FILES, ...assumptions] : assumptions,
    values,
    ...outcome,
  };
  return renderable.targets
    .filter(({ name }) => isWanted(name))
    .map(({ name, cluster }) => ({ name, cluster, ...common }));
}

/** Units whose targets cannot be listed take the place of those targets. */
function unlistedTargets(repository: IndexedRepository, only: Glob): RenderedTarget[] {
  const withTargets = new Set(repository.renderables().map(({ unit }) => unit));
  const units = unitGraphOf(repository).planned.filter(
    ({ id, type }) => !withTargets.has(id) && type.stepsHold === 'targets',
  );
  const entries = [
    ...units.map(({ name, document, at, targets: { error, unknown } }) => ({
      name,
      document,
      unknown,
      errors: error ? [{ site: at, message: error }] : undefined,
    })),
    ...repository
      .engines()
      .flatMap((engine) => engine.unchecked?.(repository) ?? [])
      .map(({ document, ...unknown }) => ({ name: document.name, document, unknown, errors: undefined })),
  ];
  return entries
    .filter(({ name, document, unknown, errors }) => (unknown || errors) && repository.selects(document) && only(name))
    .map(({ document, ...entry }) => ({ ...entry, file: document.file, assumptions: [], values: [] }));
}

/** The targets that are declared in a selected path, or are made from one. `only` matches a target or its unit. */
export function renderTargets(repository: IndexedRepository, only: Glob): RenderedTarget[] {
  const isUnitWanted = ({ subject }: Renderable): boolean => only(subject.slice(subject.indexOf(' ') + 1));
  const named = repository
    .renderables()
    .filter((renderable) => isUnitWanted(renderable) || renderable.targets.some(({ name }) => only(name)));
  const isDeclaredInSelection = ({ document, owner }: Renderable): boolean =>
    [document, owner ?? document].some((item) => repository.selects(item));
  const others = repository.plan(named.filter((renderable) => !isDeclaredInSelection(renderable)));
  const madeFromSelection = others.filter(({ rendering }) =>
    rendering.inputs?.some((input) => repository.touches(input)),
  );
  const rendered = repository.render([
    ...named.filter(isDeclaredInSelection),
    ...madeFromSelection.map(({ renderable }) => renderable),
  ]);
  const targets = rendered.flatMap((item) => targetsOf(item, isUnitWanted(item.renderable) ? () => true : only));
  return sortedBy([...targets, ...unlistedTargets(repository, only)], ({ name, file }) => `${name}\0${file}`);
}
