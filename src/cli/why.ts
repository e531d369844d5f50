import { modelsOf, rolloutsOf, selectedRollouts } from '../analysis/models';
import { why } from '../analysis/why';
import { InputError } from '../base/errors';
import { ENGINES } from '../engines';
import { parseOrThrow } from '../kube/parse-file';
import type { LiveReader } from '../model/engine';
import { jsonText } from '../output/terminal';
import { whyText } from '../output/why-text';
import { readText } from '../repository/disk';
import { open, type ReadFlags } from './input';
import { onlyOf, paletteOf } from './options';

function readStatus(file: string): LiveReader {
  const name = file === '-' ? 'stdin' : file;
  const documents = parseOrThrow(name, readText(file === '-' ? 0 : file, name));
  if (documents.some(({ kind }) => !kind) || (documents.length === 0 && file === '-')) {
    throw new InputError(
      `${name} holds no Kubernetes objects. Pass what \`kubectl get applications,applicationsets,bundledeployments -A -o yaml\` prints.`,
    );
  }
  const readers = ENGINES.flatMap(({ live }) => live?.(documents) ?? []);
  return (rollout, target) => readers.map((read) => read(rollout, target)).find(Boolean);
}

export function run(name: string, paths: string[], flags: ReadFlags & { readonly status?: string }): number {
  const repository = open(paths, flags);
  const wanted = new Set(selectedRollouts(repository, onlyOf(flags)));
  const models = modelsOf(repository).filter(({ rollout }) => wanted.has(rollout));
  const explanations = why(
    name,
    models,
    rolloutsOf(repository),
    flags.status === undefined ? undefined : readStatus(flags.status),
  );
  process.stdout.write(
    flags.format === 'json' ? jsonText({ name, explanations }) : whyText(explanations, paletteOf(flags)),
  );
  return 0;
}
