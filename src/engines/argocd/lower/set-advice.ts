// Options of a set that are valid, but that probably do not do what was meant.

import { isData, type Path } from '../../../base/data';
import type { Site } from '../../../base/position';
import { pathText, quote } from '../../../base/text';
import type { Labels } from '../../../kube/types';
import type { Complain } from '../../../model/finding';
import type { ApplicationSetSpec } from '../types/application-set';

interface Context {
  readonly site: Site;
  readonly complain: Complain;
}

/** Annotations that Argo CD and its tools read only on Applications. */
const APPLICATION_ONLY_ANNOTATION =
  /^((notifications|argocd-image-updater)\.argoproj\.io\/|link\.argocd\.argoproj\.io\/|argocd\.argoproj\.io\/manifest-generate-paths$)/;

export function checkSetAnnotations(annotations: Labels | undefined, { site, complain }: Context): void {
  const key = Object.keys(annotations ?? {}).find((name) => APPLICATION_ONLY_ANNOTATION.test(name));
  if (key === undefined) return;
  complain({
    rule: 'synth/invalid',
    severity: 'warning',
    site,
    message: `the annotation ${quote(key)} of ${site.source.subject} does not reach its Applications`,
    consequence: 'It is read only on Applications, so on the set it has no effect.',
    fix: 'move it to `template: { metadata: { annotations } }`',
  });
}

/** For a set under a root that leaves workloads running. It is quiet if the user has set the option, to either value. */
export function checkSetDeletion({ syncPolicy }: ApplicationSetSpec, root: string, { site, complain }: Context): void {
  if (syncPolicy?.preserveResourcesOnDeletion !== undefined) return;
  complain({
    rule: 'synth/invalid',
    severity: 'info',
    site,
    message: `removing ${site.source.subject} deletes its workloads, although its root ${quote(root)} has deletion: 'orphan'`,
    consequence: 'Its Applications have the finalizer that deletes what they deployed.',
    fix: 'set `preserveResourcesOnDeletion: true` to leave them running, or `false` to say that you want them deleted',
  });
}

/** The first place in Helm values that the ApplicationSet controller would drop: a null, or the key `$patch`. */
export function findDroppedValue(value: unknown, path: Path = []): Path | undefined {
  if (value === null || path.at(-1) === '$patch') return path;
  const entries = isData(value) || Array.isArray(value) ? Object.entries(value) : [];
  return entries.map(([key, item]) => findDroppedValue(item, [...path, key])).find(Boolean);
}

export function checkValuesObject(values: unknown, option: string, { site, complain }: Context): void {
  const path = findDroppedValue(values ?? {});
  if (!path) return;
  complain({
    rule: 'synth/invalid',
    severity: 'warning',
    site,
    message: `${pathText(path)} in ${option} of ${site.source.subject} never reaches Helm`,
    consequence: 'The ApplicationSet controller drops a null there, and reads the key $patch as an instruction.',
    fix: 'write that value in the text of `helm.values`, or in a values file',
  });
}
