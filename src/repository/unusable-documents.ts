import { cached, digText, unique } from '../base/data';
import type { Document } from '../kube/manifest';
import { isUnrendered } from '../kube/placeholders';
import type { Repository } from '../model/repository';
import type { SyntaxFault } from '../yaml/chunk';
import { kindsOf, otherManifestsOf } from './manifests';
import type { IndexedRepository } from './repository';
import { unreadNotes } from './unreadable-paths';

/** Whether a file has `broken` documents only because it is a template that another tool fills in. */
export function isTemplateForAnotherTool(
  repository: Repository,
  file: string,
  broken = repository.parse(file).broken,
): boolean {
  if (broken.length === 0) return false;
  const templatedKinds = kindsOf(repository).flatMap(({ name, options }) => (options.hasOwnTemplates ? name : []));
  return isUnrendered(repository.tree.read(file) ?? '', broken, templatedKinds);
}

/** Documents of the engines' kinds that do not parse, unless they are templates for another tool. */
export const syntaxFaults = cached((repository: Repository): (SyntaxFault & { readonly file: string })[] => {
  const kindNames = kindsOf(repository).map(({ name }) => name);
  const knownKind = new RegExp(`^\\W*kind["']?\\s*:\\s*["']?(${kindNames.join('|')})\\b`, 'm');
  const withoutKind = new Set(
    otherManifestsOf(repository).flatMap(({ isBroken, manifest }) => (isBroken ? manifest.document.file : [])),
  );
  return unique([...repository.parsedFiles(), ...withoutKind]).flatMap((file) => {
    const { broken } = repository.parse(file);
    // If a manifest has no kind, the controller reads only the first document of its file.
    const relevant = withoutKind.has(file)
      ? broken.slice(0, 1)
      : broken.filter(({ text }) => kindNames.length > 0 && knownKind.test(text));
    if (isTemplateForAnotherTool(repository, file, relevant)) return [];
    return relevant.map(({ fault }) => ({ ...fault, file }));
  });
});

const lettersAndDigits = (text = ''): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^a-z\d]/g, '');

export interface MisspeltKind {
  readonly document: Document;
  readonly field: 'apiVersion' | 'kind';
  /** What that field should say. */
  readonly meant: string;
}

/** Documents whose apiVersion or kind differs from a known one only in case or punctuation. */
export function misspeltKinds(repository: Repository): MisspeltKind[] {
  const kinds = kindsOf(repository).map(({ options }) => options);
  return repository.deployed().flatMap((document): MisspeltKind[] => {
    const written = digText(document.raw, 'apiVersion');
    const isExact = kinds.some(({ apiVersion, name }) => name === document.kind && apiVersion === written);
    if (!document.kind || isExact) return [];
    const kind = kinds.find(
      ({ apiVersion, name }) =>
        lettersAndDigits(name) === lettersAndDigits(document.kind) &&
        lettersAndDigits(apiVersion) === lettersAndDigits(written),
    );
    if (!kind) return [];
    if (kind.name === document.kind) return [{ document, field: 'apiVersion', meant: kind.apiVersion }];
    return [{ document, field: 'kind', meant: kind.name }];
  });
}

/** A line for each selected document that no command can use, and each path that cannot be read. */
export function leftOut(repository: IndexedRepository): string[] {
  const broken = syntaxFaults(repository).map(({ file, line, column, message }) => ({
    file,
    text: `${file}:${line}:${column} is left out, because it cannot be read: ${message}`,
  }));
  const misspelt = misspeltKinds(repository).map(({ document: { file }, field, meant }) => ({
    file,
    text: `${file} is left out, because its ${field} should be ${meant}`,
  }));
  return [
    ...[...broken, ...misspelt].filter(({ file }) => repository.isSelected(file)).map(({ text }) => text),
    ...unreadNotes(repository).map(({ path, reason }) => `${path} is left out, because ${reason}`),
  ];
}
