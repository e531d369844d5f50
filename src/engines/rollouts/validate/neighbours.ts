import { dig, digList, groupBy, isData, once, remember } from '../../../base/data';
import { baseName, parentPath } from '../../../base/tree';
import { isKustomization } from '../../../kube/kustomize';
import type { Document } from '../../../kube/manifest';
import { sharesNamespace } from '../../../model/inventory';
import type { Repository } from '../../../model/repository';

/** What the search for a Rollout's other objects reads. */
export interface Surroundings extends Pick<Repository, 'files' | 'documentsIn' | 'isUnfinished'> {
  /** Includes what was rendered, under the name of its kustomization or chart. */
  documents(): readonly Document[];
  roles(): {
    /** Whether a kustomization takes the file in. */
    isUsed(file: string): boolean;
    isPatch(document: Document): boolean;
  };
}

export interface ObjectReference {
  readonly groups: readonly string[];
  readonly kind: string;
  readonly name: string;
  /** Default: the Rollout's. */
  readonly namespace?: string;
}

const WORKLOADS = ['Rollout', 'Deployment', 'StatefulSet', 'DaemonSet'];

/** Whether a file holds a whole deployment: a rendered kustomization or chart, or one chart of cdk8s. */
const standsAlone = (file: string): boolean =>
  isKustomization(file) || baseName(file) === 'Chart.yaml' || file.endsWith('.k8s.yaml');

/** The settings of Kustomize in a document: a kustomization itself, or those of an Application's sources. */
function kustomizeSettings({ file, raw }: Document): unknown[] {
  if (isKustomization(file)) return [raw];
  const application = dig(raw, 'spec', 'template', 'spec') ?? dig(raw, 'spec');
  const sources = [dig(application, 'source'), ...digList(application, 'sources')];
  return sources.map((source) => dig(source, 'kustomize')).filter(isData);
}

function labelKeysOf(settings: unknown): string[] {
  const maps = [dig(settings, 'commonLabels'), ...digList(settings, 'labels').map((entry) => dig(entry, 'pairs'))];
  return maps.filter(isData).flatMap((map) => Object.keys(map));
}

/**
 * Finds the objects that are surely deployed together with a Rollout. Names repeat across environments, so it looks
 * only in the Rollout's own file and then in its folder, and gives nothing when there is any doubt.
 */
export class Neighbours {
  private readonly byFolder = new Map<string, Map<string, Document[]>>();

  constructor(private readonly surroundings: Surroundings) {}

  private readonly byFile = once(() =>
    groupBy(this.surroundings.documents(), ({ file, subject }) => `${file}\0${subject}`),
  );

  private readonly filesByFolder = once(() => groupBy(this.surroundings.files, parentPath));

  /** What Kustomize does to all objects, anywhere in the repository. */
  private readonly transformations = once(() => {
    const { surroundings } = this;
    const kustomizations = surroundings.files.filter(isKustomization).flatMap((file) => surroundings.documentsIn(file));
    const settings = [...kustomizations, ...surroundings.documents()].flatMap(kustomizeSettings);
    return {
      labelKeys: new Set(settings.flatMap(labelKeysOf)),
      renames: settings.some((item) => dig(item, 'namePrefix') || dig(item, 'nameSuffix')),
    };
  });

  private inFolder(folder: string, subject: string): readonly Document[] {
    const bySubject = remember(this.byFolder, folder, () => {
      const files = (this.filesByFolder().get(folder) ?? []).filter(
        (file) => /\.ya?ml$/.test(file) && !standsAlone(file),
      );
      const documents = files.flatMap((file) => this.surroundings.documentsIn(file));
      return groupBy(documents, (document) => document.subject);
    });
    return bySubject.get(subject) ?? [];
  }

  /** Whether an object in another file of the folder goes with the Rollout, and not with a workload of its own. */
  private isDeployedWith(rollout: Document, other: Document): boolean {
    const roles = this.surroundings.roles();
    const hasVariants = this.inFolder(parentPath(rollout.file), rollout.subject).length > 1;
    const isOtherWorkload = ({ kind, name }: Document): boolean =>
      WORKLOADS.includes(kind) &&
      !(
        kind === dig(rollout.raw, 'spec', 'workloadRef', 'kind') &&
        name === dig(rollout.raw, 'spec', 'workloadRef', 'name')
      );
    return (
      !hasVariants &&
      roles.isUsed(rollout.file) === roles.isUsed(other.file) &&
      !this.surroundings.documentsIn(other.file).some(isOtherWorkload)
    );
  }

  /** The object, if there is exactly one and no kustomization patches it. */
  find(
    rollout: Document,
    { groups, kind, name, namespace = rollout.namespace }: ObjectReference,
  ): Document | undefined {
    const { surroundings } = this;
    const subject = `${kind} ${name}`;
    const fits = (other: Document): boolean =>
      groups.includes(other.group) &&
      sharesNamespace(other.namespace, namespace) &&
      !surroundings.roles().isPatch(other);
    const inFile = (this.byFile().get(`${rollout.file}\0${subject}`) ?? []).filter(fits);
    const looksFurther = inFile.length === 0 && !standsAlone(rollout.file);
    const candidates = looksFurther ? this.inFolder(parentPath(rollout.file), subject).filter(fits) : inFile;
    if (candidates.length !== 1) return undefined;
    const [found] = candidates;
    // An object in another namespace than the Rollout's must say so itself.
    if (namespace !== rollout.namespace && found.namespace !== namespace) return undefined;
    if (looksFurther && !this.isDeployedWith(rollout, found)) return undefined;
    return surroundings.isUnfinished(found) ? undefined : found;
  }

  private isKustomized({ file }: Document): boolean {
    return !isKustomization(file) && this.surroundings.roles().isUsed(file);
  }

  /** Whether Kustomize may set a label on the Rollout's pods and in the selectors beside it. */
  mayGetLabel(rollout: Document, key: string): boolean {
    return this.isKustomized(rollout) && this.transformations().labelKeys.has(key);
  }

  /** Whether Kustomize may add a prefix or suffix to names. It follows only some of the references to them. */
  mayBeRenamed(rollout: Document): boolean {
    return this.isKustomized(rollout) && this.transformations().renames;
  }
}
