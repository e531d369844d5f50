import { defined, toList, unlessEmpty } from '../../../base/data';
import type { Site } from '../../../base/position';
import type { Complain } from '../../../model/finding';
import { IN_CLUSTER } from '../kinds';
import type { ApplicationSpec, Destination } from '../types/application';

/** An Application's spec, with defaults for what Argo CD requires. */
export interface ApplicationOptions extends Readonly<Partial<ApplicationSpec>> {
  /** @default 'default' */
  readonly project?: string;
  /** Its cluster defaults to Argo CD's own for an Application, and to each generated one for a set. */
  readonly destination?: Destination;
  /**
   * Adds `automated: { prune: true }` to `syncPolicy`, unless that has its own `automated`.
   * @default true
   */
  readonly autoSync?: boolean;
  /**
   * Adds `CreateNamespace=true` to the sync options, where the destination names a namespace.
   * @default true
   */
  readonly createNamespace?: boolean;
}

/** Keys that are no option pass through, so that the schema can name them. */
export function lowerApplicationSpec(
  options: ApplicationOptions,
  cluster: Destination = { server: IN_CLUSTER },
): ApplicationSpec {
  const { autoSync = true, createNamespace = true, project = 'default', destination, syncPolicy, ...rest } = options;
  const syncOptions = syncPolicy?.syncOptions;
  const creates =
    createNamespace &&
    destination?.namespace &&
    !syncOptions?.some((option) => String(option).startsWith('CreateNamespace='));
  const added = defined({
    automated: autoSync && !syncPolicy?.automated ? { prune: true } : undefined,
    syncOptions: creates ? [...(syncOptions ?? []), 'CreateNamespace=true'] : undefined,
  });
  return defined({
    ...rest,
    project,
    destination:
      destination?.name !== undefined || destination?.server !== undefined
        ? destination
        : { ...destination, ...cluster },
    syncPolicy: unlessEmpty(added) ? { ...syncPolicy, ...added } : syncPolicy,
  });
}

/** The API server accepts an Application with no source, or with two kinds of them, and Argo CD then ignores one. */
export function checkSource(options: ApplicationOptions, site: Site, complain: Complain): void {
  if ([...toList(options.source), ...toList(options.sources)].some(({ helm }) => helm?.values && helm.valuesObject)) {
    complain({
      rule: 'synth/invalid',
      severity: 'warning',
      site,
      message: `${site.source.subject} has both helm.values and helm.valuesObject`,
      consequence: 'Argo CD does not merge them: it ignores `values`.',
      fix: 'move all the values into one of the two',
    });
  }
  const given = (['source', 'sources', 'sourceHydrator'] as const).filter((key) => unlessEmpty(options[key]));
  if (given.length === 1) return;
  complain({
    rule: 'synth/invalid',
    site,
    message: `${site.source.subject} has ${given.length === 0 ? 'no source' : `both ${given[0]} and ${given[1]}`}`,
    consequence: given.length === 0 ? 'Argo CD would have nothing to deploy.' : 'Argo CD would ignore one of them.',
    fix: 'give exactly one of `source`, `sources` and `sourceHydrator`',
  });
}
