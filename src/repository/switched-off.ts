import { joinPath, parentPath } from '../base/tree';

/** Paths that a kustomization names only in comments, such as `# - apps/web.yaml`. */
export interface SwitchedOff {
  readonly inputs: readonly string[];
  readonly patches: readonly string[];
}

/** A key such as `resources:`, which may itself be commented out. */
const TOP_LEVEL_KEY = /^(?:#+ ?)?([a-z]\w*):\s*(?:#.*)?$/;
/** Matches `# - PATH`, `# - path: PATH`, `# path: PATH` and `- # PATH`. */
const COMMENTED_ENTRY = /^\s*(?:#[#\s]*(?:-\s*(?:path:\s*)?|path:\s*)|-\s*#\s*)["']?([\w./-]+)["']?\s*(?:#.*)?$/;

/** Finds the commented-out entries in `text`, the content of the file `kustomization`. Paths start at the root. */
export function switchedOffIn(kustomization: string, text: string): SwitchedOff {
  const inputs: string[] = [];
  const patches: string[] = [];
  let key = '';
  for (const line of text.split(/\r?\n/)) {
    key = TOP_LEVEL_KEY.exec(line)?.[1] ?? key;
    const path = COMMENTED_ENTRY.exec(line)?.[1];
    if (!path) continue;
    const list = key.startsWith('patches') ? patches : inputs;
    list.push(joinPath(parentPath(kustomization), path));
  }
  return { inputs, patches };
}
