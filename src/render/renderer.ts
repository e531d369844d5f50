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

const MAX_CAUSE_LENGTH = 200;
/** The fields of a kustomization that may name a URL. */
const FIELDS_WITH_URLS = ['resources', 'bases', 'components', 'generators', 'transformers'];
/** One line that looks like a URL or a Git address. An entry with several lines is inline YAML. */
const LOOKS_REMOTE = /^[^\n]*(:\/\/|^git@|\.[a-z]+\/|\?ref=)[^\n]*$/;

/** Returns what the tool prints, or the reason why it failed. */
function runTool(tool: string, args: readonly string[], cwd: string): string | Unknown {
  const { status, stdout, stderr, error } = spawnSync(tool, args, { cwd, encoding: 'utf8', maxBuffer: 2 ** 30 });
  if (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new InputError(`--render needs ${tool} on PATH, and could not run it (${code})`);
  }
  if (status === 0) return stdout;
  const errorLine = stderr.split('\n').find((line) => line.startsWith('Error')) ?? stderr.trim().split('\n')[0];
  const cause = maskCredentials(errorLine).replaceAll(cwd, '.').slice(0, MAX_CAUSE_LENGTH);
  const command = [tool, ...args].join(' ');
  return { reason: `${tool} fails on it (${cause})`, remedy: `make \`${command}\` work in its folder` };
}

/** The source document that a value in a rendered object most likely comes from. */
function findOrigin(sources: readonly Document[], rendered: Document, path: Path): Document | undefined {
  // Kustomize may add a prefix or suffix to a name, so the longest name that it contains is the best match.
  const candidates = sources
    .filter(({ kind, name }) => kind === rendered.kind && name !== '' && rendered.name.includes(name))
    .sort((a, b) => b.name.length - a.name.length);
  const value = dig(rendered.raw, ...path);
  const valueText = canonical(value);
  const withSameValue = candidates.find(({ raw }) => canonical(dig(raw, ...path)) === valueText);
  if (withSameValue) return withSameValue;
  if (typeof value !== 'object') return undefined;
  // A map or list may be merged from several patches. The base, which comes last, is the best place to show.
  return candidates.findLast(({ name }) => name === candidates[0].name);
}

/** Runs the user's own kustomize and helm. */
export class Renderer {
  private readonly results = new Map<string, Rendering | undefined>();

  constructor(
    private readonly root: string,
    private readonly repository: Pick<Repository, 'tree' | 'files' | 'documentsIn'>,
  ) {}

  /** The files that the kustomization or chart in a folder is made from. A kustomization's own files come before those of its bases. */
  inputsOf(folder: string): string[] {
    const { tree, files } = this.repository;
    const top = kustomizationIn(tree, folder);
    if (!top)
      return files.filter(
        (file) => isWithin(file, childPath(folder, 'templates')) || isWithin(file, childPath(folder, 'charts')),
      );
    const inputs = new Set([top]);
    // The loop also visits the files that it adds.
    for (const file of inputs) {
      if (!isKustomization(file)) continue;
      for (const kustomization of this.repository.documentsIn(file)) {
        for (const { file: patch } of patchesOf(kustomization)) if (patch) inputs.add(patch);
        for (const input of inputsOf(kustomization)) inputs.add(kustomizationIn(tree, input) ?? input);
      }
    }
    return [...inputs];
  }

  private kustomize(folder: string, file: string): Rendering {
    const inputs = this.inputsOf(folder);
    const documents = inputs.flatMap((input) => this.repository.documentsIn(input));
    if (documents.some((document) => this.hasRemoteBase(document)))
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
      const origin = findOrigin(documents, rendered, path);
      return origin?.locate(path, part) ?? { file, line: 1, column: 1 };
    };
    return {
      documents: parseFile(file, output).documents.map(
        (rendered) => new Document(file, rendered.raw, (path, part) => locate(rendered, path, part)),
      ),
    };
  }

  private hasRemoteBase({ file, raw }: Document): boolean {
    if (!isKustomization(file)) return false;
    const entries = FIELDS_WITH_URLS.flatMap((key) => digList(raw, key)).map(String);
    return entries.some((entry) => LOOKS_REMOTE.test(entry) && !this.exists(joinPath(parentPath(file), entry)));
  }

  private exists(path: string): boolean {
    return this.repository.tree.list(path) !== undefined || this.repository.tree.read(path) !== undefined;
  }

  private helm(folder: string): Rendering {
    const [chart] = this.repository.documentsIn(childPath(folder, 'Chart.yaml'));
    if (digText(chart?.raw, 'type') === 'library') return { documents: [] };
    const output = runTool('helm', ['template', 'release', '.'], join(this.root, folder));
    if (typeof output !== 'string') return { failure: output };
    const documents = splitDocuments(output).flatMap(({ text }) => {
      // Helm starts each document with a comment that names its template.
      const template = /^# Source: [^/]+\/(.*)/m.exec(text)?.[1];
      const file = joinPath(folder, template ?? 'Chart.yaml');
      return parseFile(file, text).documents.map(
        ({ raw }) => new Document(file, raw, () => ({ file, line: 1, column: 1 })),
      );
    });
    return { documents };
  }

  /** Renders the kustomization or chart in a folder. Returns undefined if the folder has neither. */
  render(folder: string): Rendering | undefined {
    return remember(this.results, folder, () => {
      const kustomization = kustomizationIn(this.repository.tree, folder);
      if (kustomization) return this.kustomize(folder, kustomization);
      if (hasFile(this.repository.tree, folder, 'Chart.yaml')) return this.helm(folder);
      return undefined;
    });
  }
}
