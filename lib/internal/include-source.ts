import { resolve } from 'node:path';
import { sorted, unlessEmpty } from '../../src/base/data';
import { at } from '../../src/base/position';
import { HEALTH_FOLDER } from '../../src/engines/argocd/health-check';
import { realPath } from '../../src/repository/disk';
import type { Invocation } from '../../src/repository/invocation';
import type { Destination } from '../../src/synth/output-folder';
import type { Compiled } from '../../src/synth/staging';
import { compileSource } from '../../src/synth/yaml-source';
import type { Pass } from './pass';
import { SOURCE } from './roles';

/** Adds the app's YAML sources to what its constructs gave. */
export function withSources(pass: Pass, own: Compiled, destination: Destination, invocation: Invocation): Compiled {
  return pass.all(SOURCE).reduce((all: Compiled, { declaration, directory }): Compiled => {
    const next = compileSource(realPath(resolve(directory)), destination, invocation, {
      repoURL: own.state.repoURL,
      path: own.state.path,
    });
    const taken = [...next.files.keys()].filter((file) => all.files.has(file) && !file.startsWith(`${HEALTH_FOLDER}/`));
    const collisions = taken.map((file) => ({
      rule: 'synth/collision',
      site: at(declaration),
      message: `${declaration.subject} and another construct both give the file ${file}`,
      fix: 'rename one of them',
    }));
    return {
      files: new Map([...next.files, ...all.files]),
      modes: new Map([...(next.modes ?? []), ...(all.modes ?? [])]),
      state: {
        ...all.state,
        objects: unlessEmpty({ ...next.state.objects, ...all.state.objects }),
        linked: unlessEmpty(sorted([...(all.state.linked ?? []), ...(next.state.linked ?? [])])),
        included: sorted([...(all.state.included ?? []), next.state.source ?? '']),
      },
      problems: [...all.problems, ...next.problems, ...collisions],
      documentsOf: (file, path) => (all.files.has(file) ? all : next).documentsOf?.(file, path),
      sourceOf: (file) => all.sourceOf?.(file) ?? next.sourceOf?.(file),
    };
  }, own);
}
