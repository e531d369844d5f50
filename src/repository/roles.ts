import { reachable } from '../base/connected';
import { append, dig, digText, remember } from '../base/data';
import { hasFile, isWithin, parentPath, UnreadablePath } from '../base/tree';
import { inputsOf, isKustomization, kustomizationIn, patchesOf } from '../kube/kustomize';
import type { Document } from '../kube/manifest';
import { parseFile } from '../kube/parse-file';
import type { Repository } from '../model/repository';
import { switchedOffIn } from './switched-off';

/** What a patch applies to. A name may be a regular expression. */
interface PatchTarget {
  readonly kind?: string;
  readonly name?: string;
}

/** A patch without a `target` applies to the objects that it names. If it names none, it may apply to any object. */
function targetsOfPatch(target: unknown, documents: readonly Document[]): PatchTarget[] {
  if (target) return [{ kind: digText(target, 'kind'), name: digText(target, 'name') }];
  if (documents.length === 0) return [{}];
  return documents.map(({ kind, name }) => ({ kind, name }));
}

/** A kind or name that looks like a regular expression is taken to match. */
function mayApplyTo(target: PatchTarget, { kind, name }: Document): boolean {
  const kindMayMatch = !target.kind || target.kind === kind || /\W/.test(target.kind);
  const nameMayMatch = !target.name || target.name === name || /[^\w.-]/.test(target.name);
  return kindMayMatch && nameMayMatch;
}

/** Whether a file is in a folder named like a base. The overlay of such a file may be in another repository. */
export function isInBase(file: string): boolean {
  return /(^|\/)bases?\//.test(file);
}

/** Distinguishes objects that are deployed as written from Helm templates, patches and bases that are still to be patched. */
export class Roles {
  private readonly patchFiles = new Set<string>();
  /** For each file, the kustomizations that include it. The file may be another kustomization. */
  private readonly includedBy = new Map<string, string[]>();
  /** The files that some kustomization includes outside a comment. */
  private readonly switchedOn = new Set<string>();
  /** For each folder, the kustomizations that include files from it. A file there that none lists is taken to be theirs. */
  private readonly folderIncludedBy = new Map<string, string[]>();
  /** For each kustomization, what its patches apply to. */
  private readonly patchTargets = new Map<string, PatchTarget[]>();
  /** For each kustomization, the components that it includes. */
  private readonly components = new Map<string, string[]>();
  private readonly inheritedTargets = new Map<string, readonly PatchTarget[]>();

  constructor(private readonly repository: Pick<Repository, 'tree' | 'files' | 'documentsIn'>) {
    const kustomizations = repository.files.filter(isKustomization).flatMap((file) => this.documentsIn(file));
    for (const kustomization of kustomizations) {
      this.addInputs(kustomization);
      this.addPatches(kustomization);
    }
  }

  /** A file that cannot be read counts as empty here, because the scan reports it. */
  private documentsIn(file: string): readonly Document[] {
    try {
      return this.repository.documentsIn(file);
    } catch (error) {
      if (error instanceof UnreadablePath) return [];
      throw error;
    }
  }

  /** Kustomize does not need an `apiVersion` beside the kind. */
  private isComponent(file: string): boolean {
    return dig(this.documentsIn(file)[0]?.raw, 'kind') === 'Component';
  }

  /** Records the files that a kustomization includes. */
  private addInputs(kustomization: Document): void {
    const { tree } = this.repository;
    const { file } = kustomization;
    // A file that is commented out is deployed through this kustomization or not at all, so it keeps its role.
    const commentedOut = switchedOffIn(file, tree.read(file) ?? '');
    for (const patch of commentedOut.patches) this.patchFiles.add(tree.real(patch));
    const active = new Set(inputsOf(kustomization));
    for (const input of [...active, ...commentedOut.inputs]) {
      const included = tree.real(kustomizationIn(tree, input) ?? input);
      // A comment may show how others include this kustomization.
      if (included === file) continue;
      append(this.includedBy, included, file);
      if (active.has(input)) this.switchedOn.add(included);
      if (isKustomization(included)) {
        if (this.isComponent(included)) append(this.components, file, included);
      } else if (isWithin(included, parentPath(file))) {
        append(this.folderIncludedBy, parentPath(included), file);
      }
    }
  }

  private addPatches(kustomization: Document): void {
    const { file } = kustomization;
    for (const patch of patchesOf(kustomization)) {
      if (patch.file) this.patchFiles.add(this.repository.tree.real(patch.file));
      const documents = patch.file ? this.documentsIn(patch.file) : parseFile(file, patch.text ?? '').documents;
      for (const target of targetsOfPatch(patch.target, documents)) append(this.patchTargets, file, target);
    }
  }

  /** The folder of the chart that has a file among its `templates`. */
  chartOf(file: string): string | undefined {
    for (let folder = parentPath(file); folder !== ''; folder = parentPath(folder)) {
      if (/(^|\/)templates$/.test(folder) && hasFile(this.repository.tree, parentPath(folder), 'Chart.yaml'))
        return parentPath(folder);
    }
    return undefined;
  }

  /** Whether a file is in the `templates` folder of a Helm chart. */
  isTemplate(file: string): boolean {
    return this.chartOf(file) !== undefined;
  }

  /** The kustomizations that include a file, directly or through others, and that nothing includes. */
  outermostAbove(file: string): string[] {
    const above = reachable(this.includedBy.get(file) ?? [], (item) => this.includedBy.get(item));
    return [...above].filter((item) => !this.isUsed(item) && !this.isComponent(item));
  }

  isPatch({ file, raw }: Document): boolean {
    const isOnlyUsedAsPatch = this.patchFiles.has(file) && !this.includedBy.has(file);
    return isOnlyUsedAsPatch || dig(raw, '$patch') !== undefined;
  }

  /** Whether a kustomization includes this file, which may be another kustomization. */
  isUsed(file: string): boolean {
    return this.includedBy.has(file);
  }

  /** Whether kustomizations name this file only in comments. */
  isSwitchedOff(file: string): boolean {
    return this.isUsed(file) && !this.switchedOn.has(file);
  }

  private kustomizationsOf(file: string): readonly string[] {
    return this.includedBy.get(file) ?? this.folderIncludedBy.get(parentPath(file)) ?? [];
  }

  /** The patch targets of every kustomization that includes the file, directly or through others. */
  private targetsAbove(file: string): readonly PatchTarget[] {
    return remember(this.inheritedTargets, file, () => {
      const above = reachable([file, ...this.kustomizationsOf(file)], (item) => this.includedBy.get(item));
      // A component patches everything in the kustomization that uses it.
      for (const item of above) {
        for (const component of this.components.get(item) ?? []) above.add(component);
      }
      return [...above].flatMap((item) => this.patchTargets.get(item) ?? []);
    });
  }

  /** Whether a kustomization may change the object before it is deployed. */
  isUnfinished(document: Document): boolean {
    const { file } = document;
    if (this.kustomizationsOf(file).length === 0 || isKustomization(file)) return false;
    return isInBase(file) || this.targetsAbove(file).some((target) => mayApplyTo(target, document));
  }
}
