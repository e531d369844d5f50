import { isData, type Path } from '../base/data';
import { pathText } from '../base/text';
import type { Document } from '../kube/manifest';
import type { Program } from '../model/program';

/** JavaScript rounds whole numbers above 2^53. The controllers do not. */
const isTooLarge = (value: unknown): boolean =>
  typeof value === 'number' && Number.isInteger(value) && !Number.isSafeInteger(value);

/** The parser has already converted keys to text, so a key that was such a number has the digits that JavaScript prints. */
const isTooLargeKey = (key: string): boolean => isTooLarge(Number(key)) && String(Number(key)) === key;

function* largeNumbersIn(value: unknown, path: Path): Generator<{ path: Path; written: string }> {
  if (isTooLarge(value)) yield { path, written: String(value) };
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) yield* largeNumbersIn(item, [...path, index]);
  }
  if (!isData(value)) return;
  for (const [key, item] of Object.entries(value)) {
    if (isTooLargeKey(key)) yield { path: [...path, key], written: key };
    yield* largeNumbersIn(item, [...path, key]);
  }
}

/** Reports each number in a document that the imported program may not reproduce exactly. */
export function reportLargeNumbers(document: Document, program: Program): void {
  for (const { path, written } of largeNumbersIn(document.raw, []))
    program.differences.push(
      `${document.subject}: ${pathText(path)} is too large for a JavaScript number, and is written as ${written}. If the original has other digits, write it as a string`,
    );
}
