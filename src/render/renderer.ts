import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { maskCredentials } from '../base/credentials';
import { canonical, dig, digList, digText, type Path, remember } from '../base/data';
import { InputError } from '../base/errors';
import type { Position } from '../base/position';
import { childPath, hasFile, isWithin, joinPath, parentPath } from '../base/tree';
import { inputsOf, isKustomization, kustomizationIn, patchesOf } from '../kube/kustomize';
import { Document } from '../kube/manifest';
import { parseFile } from '../kube/parse-file';
import type { Unknown } from '../model/finding';
import type { Repository } from '../model/repository';
import { splitDocuments } from '../yaml/read';

export type Rendering =
  | { readonly documents: readonly Document[]; readonly failure?: undefined }
  | { readonly failure: Unknown; readonly documents?: undefined };

function runTool(tool: string, args: readonly string[], cwd: string): string | Unknown {
  const { status, stdout, stderr, error } = spawnSync(tool, args, { cwd, encoding: 'utf8', maxBuffer: 2 ** 30 });
  if (error)
    throw new InputError(
      `--render needs ${tool} on PATH, and could not run it (${(error as NodeJS.ErrnoException).code})`,
    );
  const reason = stderr.split('\n').find((line) => line.startsWith('Error')) ?? stderr.trim().split('\n')[0];
  return status === 0
    ? stdout
    : {
        reason: `${tool} fails on it (${maskCredentials(reason).replaceAll(cwd, '.').slice(0, 200)})`,
        remedy: `make \`${tool} ${args.join(' ')}\` work in its folder`,
      };
}

/** Runs the user's own kustomize and helm. */
export class Renderer {
  private readonly results = new Map<string, Rendering | undefined>();

  constructor(
    private readonly root: string,
    private readonly repository: Pick<Repository, 'tree' | 'files' | 'documentsIn'>,
  ) {}

  /** The files that the kustomization or chart in a folder is made from. A kustomization's own come before its bases'. */
  inputsOf(folder: string): string[] {
    const { tree, files } = this.repository;
    const top = kustomizationIn(tree, folder);
    if (!top)
      return files.filter(
        (file) => isWithin(file, childPath(folder, 'templates')) || isWithin(file, childPath(folder, 'charts')),
      );
    const inputs = new Set([top]);
    for (const file of inputs) {
      for (const kustomization of isKustomization(file) ? this.repository.documentsIn(file) : []) {
        for (const { file: patch } of patchesOf(kustomization)) if (patch) inputs.add(patch);
        for (const input of inputsOf(kustomization)) inputs.add(kustomizationIn(tree, input) ?? input);
      }
    }
    return [...inputs];
  }

  private kustomize(folder: string, file: string): Rendering {
    const inputs = this.inputsOf(folder);
    const documents = inputs.flatMap((input) => this.repository.documentsIn(input));
    const entries = documents
      .filter((document) => isKustomization(document.file))
      .flatMap((document) =>
        ['resources', 'bases', 'components', 'generators', 'transformers'].flatMap((key) =>
          digList(document.raw, key).map((entry) => ({ entry: String(entry), document })),
        ),
      );
    const isRemote = ({ entry, document }: (typeof entries)[number]): boolean =>
      /^[^\n]*(:\/\/|^git@|\.[a-z]+\/|\?ref=)[^\n]*$/.test(entry) &&
      !this.exists(joinPath(parentPath(document.file), entry));
    if (entries.some(isRemote))
      return {
        failure: {
          reason: 'it has a remote base, and waves makes no network call',
          remedy: 'pipe `kustomize build` to `waves lint -`',
        },
      };
    const output = runTool(
      'kustomize',
      ['build', '--load-restrictor', 'LoadRestrictionsNone', '.'],
      join(this.root, folder),
    );
    if (typeof output !== 'string') return { failure: output };
    const locate = (rendered: Document, path: Path, part?: 'key'): Position => {
      const namesakes = documents
        .filter(({ kind, name }) => kind === rendered.kind && name !== '' && rendered.name.includes(name))
        .sort((a, b) => b.name.length - a.name.length);
      const value = canonical(dig(rendered.raw, ...path));
      const origin =
        namesakes.find(({ raw }) => canonical(dig(raw, ...path)) === value) ??
        (typeof dig(rendered.raw, ...path) === 'object'
          ? namesakes.findLast(({ name }) => name === namesakes[0].name)
          : undefined);
      return origin?.locate(path, part) ?? { file, line: 1, column: 1 };
    };
    return {
      documents: parseFile(file, output).documents.map(
        (rendered) => new Document(file, rendered.raw, (path, part) => locate(rendered, path, part)),
      ),
    };
  }

  private exists(path: string): boolean {
    return this.repository.tree.list(path) !== undefined || this.repository.tree.read(path) !== undefined;
  }

  private helm(folder: string): Rendering {
    if (digText(this.repository.documentsIn(childPath(folder, 'Chart.yaml'))[0]?.raw, 'type') === 'library')
      return { documents: [] };
    const output = runTool('helm', ['template', 'release', '.'], join(this.root, folder));
    if (typeof output !== 'string') return { failure: output };
    const documents = splitDocuments(output).flatMap(({ text }) => {
      const file = joinPath(folder, /^# Source: [^/]+\/(.*)/m.exec(text)?.[1] ?? 'Chart.yaml');
      return parseFile(file, text).documents.map(
        ({ raw }) => new Document(file, raw, () => ({ file, line: 1, column: 1 })),
      );
    });
    return { documents };
  }

  /** Undefined if the folder has no kustomization or chart. */
  render(folder: string): Rendering | undefined {
    return remember(this.results, folder, () => {
      const kustomization = kustomizationIn(this.repository.tree, folder);
      return kustomization
        ? this.kustomize(folder, kustomization)
        : hasFile(this.repository.tree, folder, 'Chart.yaml')
          ? this.helm(folder)
          : undefined;
    });
  }
}
