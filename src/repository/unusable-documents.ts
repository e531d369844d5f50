import { cached, digText } from '../base/data';
import { KINDS } from '../engines';
import { scan } from '../engines/fleet/bundles';
import type { Document } from '../kube/manifest';
import { isUnrendered } from '../kube/placeholders';
import type { SyntaxFault } from '../yaml/read';
import type { IndexedRepository } from './repository';
import { unreadNotes } from './unreadable-paths';

const OURS = new RegExp(`^\\W*kind["']?\\s*:\\s*["']?(${KINDS.map(({ name }) => name).join('|')})\\b`, 'm');

/** Documents of our kinds that do not parse, and are no template. */
export const syntaxFaults = cached((repository: IndexedRepository): (SyntaxFault & { readonly file: string })[] => {
  const bundles = new Set(
    scan(repository).bundles.flatMap(({ broken, manifest }) => (broken ? manifest.document.file : [])),
  );
  return [...new Set([...repository.parsedFiles(), ...bundles])].flatMap((file) => {
    const ours = repository
      .parse(file)
      .broken.filter(({ text }, index) => (bundles.has(file) ? index === 0 : OURS.test(text)));
    return ours.length === 0 || isUnrendered(repository.tree.read(file) ?? '', ours)
      ? []
      : ours.map(({ fault }) => ({ ...fault, file }));
  });
});

const loosely = (text = ''): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^a-z\d]/g, '');

/** Documents whose apiVersion or kind is one of ours but for case or punctuation, with what they should say. */
export function misspeltKinds(repository: IndexedRepository): { document: Document; field: string; meant: string }[] {
  return repository.deployed().flatMap((document) => {
    const apiVersion = digText(document.raw, 'apiVersion');
    if (!document.kind || (apiVersion?.endsWith('/v1alpha1') && KINDS.some((kind) => kind.has(document)))) return [];
    const kind = KINDS.find(
      ({ group, name }) =>
        loosely(name) === loosely(document.kind) && loosely(apiVersion) === loosely(`${group}/v1alpha1`),
    );
    return kind
      ? [
          kind.name === document.kind
            ? { document, field: 'apiVersion', meant: `${kind.group}/v1alpha1` }
            : { document, field: 'kind', meant: kind.name },
        ]
      : [];
  });
}

/** A line for each selected document that no command can make use of, and each path that cannot be read. */
export function leftOut(repository: IndexedRepository): string[] {
  const broken = syntaxFaults(repository).map(({ file, line, column, message }) => ({
    file,
    text: `${file}:${line}:${column} is left out, as it cannot be read: ${message}`,
  }));
  const misspelt = misspeltKinds(repository).map(({ document: { file }, field, meant }) => ({
    file,
    text: `${file} is left out, as its ${field} should be ${meant}`,
  }));
  return [
    ...[...broken, ...misspelt].filter(({ file }) => repository.isSelected(file)).map(({ text }) => text),
    ...unreadNotes(repository).map(({ path, reason }) => `${path} is left out, as ${reason}`),
  ];
}
