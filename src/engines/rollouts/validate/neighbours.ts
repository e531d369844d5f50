import { dig, digList, groupBy, isData, once, remember } from '../../../base/data';
import { parentPath } from '../../../base/tree';
import { isKustomization } from '../../../kube/kustomize';
import type { Document } from '../../../kube/manifest';
import { sharesNamespace } from '../../../model/inventory';
import type { Repository } from '../../../model/repository';

/** The parts of a repository that are needed to find the objects that a Rollout refers to. */
export interface SearchScope extends Pick<Repository, 'files' | 'documentsIn' | 'isUnfinished' | 'renderedWith'> {
  documents(): readonly Document[];
  roles(): {
    /** Whether a kustomization includes the file. */
    isUsed(file: string): boolean;
    isPatch(document: Document): boolean;
  };
}

export interface ObjectReference {
  readonly groups: readonly string[];
  readonly kind: string;
  readonly name: string;
  /** The Rollout's namespace is the default. */
  readonly namespace?: string;
}

const WORKLOADS = ['Rollout', 'Deployment', 'StatefulSet', 'DaemonSet'];

/** Whether a file contains a whole deployment, as that of one chart of cdk8s does. */
const isSelfContained = (file: string): boolean => file.endsWith('.k8s.yaml');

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
 * Finds the objects that are certain to be deployed together with a Rollout. Names repeat across environments, so it looks
 * only in what was rendered with the Rollout, or else in its own file and then in its folder, and returns nothing when there is any doubt.
 */
export class Neighbours {
  private readonly byFolder = new Map<string, Map<string, Document[]>>();

  constructor(private readonly scope: SearchScope) {}

  private readonly byFile = once(() =>
    groupBy(
      this.scope.documents().filter(({ renderedBy }) => !renderedBy),
      ({ file, subject }) => `${file}\0${subject}`,
    ),
  );

  private readonly filesByFolder = once(() => groupBy(this.scope.files, parentPath));

  /** The labels and renames that any kustomization in the repository applies to all of its objects. */
  private readonly transformations = once(() => {
    const { scope } = this;
    const kustomizations = scope.files.filter(isKustomization).flatMap((file) => scope.documentsIn(file));
    const settings = [...kustomizations, ...scope.documents()].flatMap(kustomizeSettings);
    return {
      labelKeys: new Set(settings.flatMap(labelKeysOf)),
      renames: settings.some((item) => dig(item, 'namePrefix') || dig(item, 'nameSuffix')),
    };
  });

  private inFolder(folder: string, subject: string): readonly Document[] {
    const bySubject = remember(this.byFolder, folder, () => {
      const files = (this.filesByFolder().get(folder) ?? []).filter(
        (file) => /\.ya?ml$/.test(file) && !isSelfContained(file),
      );
      const documents = files.flatMap((file) => this.scope.documentsIn(file));
      return groupBy(documents, (document) => document.subject);
    });
    return bySubject.get(subject) ?? [];
  }

  /** Whether an object in another file of the folder belongs to the Rollout, and not to another workload in that file. */
  private isDeployedWith(rollout: Document, other: Document): boolean {
    const roles = this.scope.roles();
    const hasVariants = this.inFolder(parentPath(rollout.file), rollout.subject).length > 1;
    if (hasVariants || roles.isUsed(rollout.file) !== roles.isUsed(other.file)) return false;
    const workloadRef = dig(rollout.raw, 'spec', 'workloadRef');
    const isOtherWorkload = ({ kind, name }: Document): boolean => {
      const isReferenced = kind === dig(workloadRef, 'kind') && name === dig(workloadRef, 'name');
      return WORKLOADS.includes(kind) && !isReferenced;
    };
    return !this.scope.documentsIn(other.file).some(isOtherWorkload);
  }

  /** Returns the object if there is exactly one and no kustomization patches it. */
  find(
    rollout: Document,
    { groups, kind, name, namespace = rollout.namespace }: ObjectReference,
  ): Document | undefined {
    const { scope } = this;
    const subject = `${kind} ${name}`;
    const isCandidate = (other: Document): boolean =>
      groups.includes(other.group) && sharesNamespace(other.namespace, namespace) && !scope.roles().isPatch(other);
    const rendered = scope.renderedWith(rollout)?.filter((other) => other.subject === subject);
    const inFile = (rendered ?? this.byFile().get(`${rollout.file}\0${subject}`) ?? []).filter(isCandidate);
    const searchesFolder = !rendered && inFile.length === 0 && !isSelfContained(rollout.file);
    const candidates = searchesFolder ? this.inFolder(parentPath(rollout.file), subject).filter(isCandidate) : inFile;
    if (candidates.length !== 1) return undefined;
    const [found] = candidates;
    // An object outside the Rollout's namespace must state its namespace.
    if (namespace !== rollout.namespace && found.namespace !== namespace) return undefined;
    if (searchesFolder && !this.isDeployedWith(rollout, found)) return undefined;
    return scope.isUnfinished(found) ? undefined : found;
  }

  private isKustomized(document: Document): boolean {
    return !this.scope.renderedWith(document) && this.scope.roles().isUsed(document.file);
  }

  /** Whether Kustomize may set a label on the Rollout's pods and in the selectors of the objects deployed with it. */
  mayGetLabel(rollout: Document, key: string): boolean {
    return this.isKustomized(rollout) && this.transformations().labelKeys.has(key);
  }

  /** Whether Kustomize may add a prefix or suffix to names. It updates only some of the references to those names. */
  mayBeRenamed(rollout: Document): boolean {
    return this.isKustomized(rollout) && this.transformations().renames;
  }
}
