import { isData, type Path } from '../base/data';
import { pathText } from '../base/text';
import type { Document } from '../kube/manifest';
import type { Program } from '../model/program';

/** Above 2^53 JavaScript rounds whole numbers, which the controllers keep exactly. */
const isTooLarge = (value: unknown): boolean =>
  typeof value === 'number' && Number.isInteger(value) && !Number.isSafeInteger(value);

/** A key is text by the time that we see it. One that was such a number is as JavaScript prints it. */
const isTooLargeKey = (key: string): boolean => isTooLarge(Number(key)) && String(Number(key)) === key;

function* largeNumbersIn(value: unknown, path: Path): Generator<{ path: Path; written: string }> {
  if (isTooLarge(value)) yield { path, written: String(value) };
  if (Array.isArray(value)) for (const [index, item] of value.entries()) yield* largeNumbersIn(item, [...path, index]);
  if (!isData(value)) return;
  for (const [key, item] of Object.entries(value)) {
    if (isTooLargeKey(key)) yield { path: [...path, key], written: key };
    yield* largeNumbersIn(item, [...path, key]);
  }
}

export function reportLargeNumbers(document: Document, program: Program): void {
  for (const { path, written } of largeNumbersIn(document.raw, []))
    program.differences.push(
      `${document.subject}: ${pathText(path)} is too large for a JavaScript number, and is written as ${written}. If those are not its digits, write the original as text`,
    );
}
