import { joinPath, parentPath } from '../base/tree';

/** Paths that a kustomization names only in comments, such as `# - apps/web.yaml`. */
export interface SwitchedOff {
  readonly inputs: readonly string[];
  readonly patches: readonly string[];
}

const TOP_LEVEL_KEY = /^(?:#+ ?)?([a-z]\w*):\s*(?:#.*)?$/;
const COMMENTED_ENTRY = /^\s*(?:#[#\s]*(?:-\s*(?:path:\s*)?|path:\s*)|-\s*#\s*)["']?([\w./-]+)["']?\s*(?:#.*)?$/;

export function switchedOffIn(kustomization: string, text: string): SwitchedOff {
  const inputs: string[] = [];
  const patches: string[] = [];
  let key = '';
  for (const line of text.split(/\r?\n/)) {
    key = TOP_LEVEL_KEY.exec(line)?.[1] ?? key;
    const path = COMMENTED_ENTRY.exec(line)?.[1];
    if (path) (key.startsWith('patches') ? patches : inputs).push(joinPath(parentPath(kustomization), path));
  }
  return { inputs, patches };
}
