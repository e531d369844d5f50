import { append, dig, digText, remember } from '../base/data';
import { hasFile, isWithin, parentPath, UnreadablePath } from '../base/tree';
import { inputsOf, isKustomization, kustomizationIn, patchesOf } from '../kube/kustomize';
import type { Document } from '../kube/manifest';
import { parseFile } from '../kube/parse-file';
import type { Repository } from '../model/repository';
import { switchedOffIn } from './switched-off';

/** What a patch applies to. A name may be a regular expression. */
interface Target {
  readonly kind?: string;
  readonly name?: string;
}

/** Tells objects that are deployed as they stand from templates, patches and unfinished bases. */
export class Roles {
  private readonly patchFiles = new Set<string>();
  /** The kustomizations that take in a file, or another kustomization. */
  private readonly users = new Map<string, string[]>();
  /** The kustomizations that take in other files of a folder, and so would take one of its files that is in no list. */
  private readonly neighbours = new Map<string, string[]>();
  private readonly targets = new Map<string, Target[]>();
  private readonly reach = new Map<string, readonly Target[]>();

  constructor(private readonly repository: Pick<Repository, 'tree' | 'files' | 'documentsIn'>) {
    const { tree } = repository;
    const components: [string, string][] = [];
    // The scan reports a file that cannot be read.
    const documentsIn = (file: string): readonly Document[] => {
      try {
        return repository.documentsIn(file);
      } catch (error) {
        if (error instanceof UnreadablePath) return [];
        throw error;
      }
    };
    for (const kustomization of repository.files.filter(isKustomization).flatMap(documentsIn)) {
      const { file } = kustomization;
      // What is commented out today is deployed through this kustomization or not at all.
      const switchedOff = switchedOffIn(file, tree.read(file) ?? '');
      for (const patch of switchedOff.patches) this.patchFiles.add(tree.real(patch));
      for (const input of [...inputsOf(kustomization), ...switchedOff.inputs]) {
        const used = tree.real(kustomizationIn(tree, input) ?? input);
        append(this.users, used, file);
        if (isKustomization(used)) {
          if (documentsIn(used)[0]?.kind === 'Component') components.push([file, used]);
        } else if (isWithin(used, parentPath(file))) append(this.neighbours, parentPath(used), file);
      }
      for (const patch of patchesOf(kustomization)) {
        if (patch.file) this.patchFiles.add(tree.real(patch.file));
        const documents = patch.file ? documentsIn(patch.file) : parseFile(file, patch.text ?? '').documents;
        const named = patch.target
          ? [{ kind: digText(patch.target, 'kind'), name: digText(patch.target, 'name') }]
          : documents;
        for (const { kind, name } of named.length > 0 ? named : [{} as Target])
          append(this.targets, file, { kind, name });
      }
    }
    // A component patches everything in the kustomization that uses it.
    for (const [user, component] of components)
      for (const target of this.targets.get(component) ?? []) append(this.targets, user, target);
  }

  /** In the `templates` folder of a Helm chart. */
  isTemplate(file: string): boolean {
    for (let folder = parentPath(file); folder !== ''; folder = parentPath(folder)) {
      if (/(^|\/)templates$/.test(folder) && hasFile(this.repository.tree, parentPath(folder), 'Chart.yaml'))
        return true;
    }
    return false;
  }

  isPatch({ file, raw }: Document): boolean {
    return (this.patchFiles.has(file) && !this.users.has(file)) || dig(raw, '$patch') !== undefined;
  }

  /** Whether another kustomization takes this one in. */
  isUsed(kustomization: string): boolean {
    return this.users.has(kustomization);
  }

  private usersOf(file: string): readonly string[] {
    return this.users.get(file) ?? this.neighbours.get(parentPath(file)) ?? [];
  }

  private targetsAbove(file: string): readonly Target[] {
    return remember(this.reach, file, () => {
      const above = new Set([file, ...this.usersOf(file)]);
      for (const item of above) for (const user of this.users.get(item) ?? []) above.add(user);
      return [...above].flatMap((item) => this.targets.get(item) ?? []);
    });
  }

  /** Whether a kustomization may change the object before it is deployed. The overlay of a `base` may live elsewhere. */
  isUnfinished({ file, kind, name }: Document): boolean {
    // What --render gave stands under the name of its kustomization, and is final.
    if (this.usersOf(file).length === 0 || isKustomization(file)) return false;
    const applies = (target: Target): boolean =>
      (!target.kind || target.kind === kind || /\W/.test(target.kind)) &&
      (!target.name || target.name === name || /[^\w.-]/.test(target.name));
    return /(^|\/)bases?\//.test(file) || this.targetsAbove(file).some(applies);
  }
}
