// A patch shows lines that no finding points at, so it needs to know every line that may have a credential.
import { fileHoldsCredentials, isMarkedSecret, lineHoldsCredential, namesCredential } from '../../base/credentials';
import { dig, nodesIn, type Path } from '../../base/data';
import { parseFile } from '../../kube/parse-file';

function isCredentialAt(raw: unknown, path: Path): boolean {
  return path.some(
    (key, depth) =>
      (typeof key === 'string' && namesCredential(key)) || isMarkedSecret(dig(raw, ...path.slice(0, depth)), key),
  );
}

/** Returns a function that says whether the lines from `first` to `last` of a file may be shown. They count from 1. */
export function showableRangeTest(text: string): (first: number, last: number) => boolean {
  if (fileHoldsCredentials(text)) return () => false;
  const isHidden = text.split(/\r\n?|\n/).map(lineHoldsCredential);
  for (const document of parseFile('', text).documents) {
    for (const [value, path] of nodesIn(document.raw)) {
      if (!['string', 'number'].includes(typeof value) || !isCredentialAt(document.raw, path)) continue;
      const { line } = document.locate(path);
      // A block of text starts on the line after its `|`.
      const lineCount = String(value).split('\n').length;
      isHidden.fill(true, line - 1, line + (lineCount > 1 ? lineCount : 0));
    }
  }
  return (first, last) => !isHidden.slice(first - 1, last).includes(true);
}
