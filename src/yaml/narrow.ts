// The reader that knows positions is slow, and a values file may have thousands of lines. This finds the entry that
// has a path by indentation alone, so that only those lines need to be read.
import { cached, type Path } from '../base/data';
import type { Chunk } from './chunk';

/** A shorter block is read whole. */
const LONG_BLOCK = 300;

/** Some lines of a document, which are YAML by themselves, and a path in them. */
interface Part {
  readonly start: number;
  readonly end: number;
  readonly path: Path;
}

interface Line {
  readonly text: string;
  /** It is -1 for a line that has no content. */
  readonly indent: number;
  readonly isItem: boolean;
}

const linesOf = cached((chunk: Chunk): Line[] =>
  chunk.text.split('\n').map((text) => ({
    text,
    indent: /^ *[^\s#]/.test(text) && !text.startsWith('---') ? text.search(/[^ ]/) : -1,
    isItem: /^ *-(\s|$)/.test(text),
  })),
);

/** A key whose value is the block below it. */
const OPENS_BLOCK = /^ *[\w.-]+:\s*(&\S+\s*)?(#.*)?\r?$/;

/** The innermost entry of a block map or block list that the path of `block` leads into. */
function entryOf(lines: readonly Line[], block: Part): Part | undefined {
  const [step, ...rest] = block.path;
  if (step === undefined || block.end - block.start < LONG_BLOCK) return undefined;
  const heads: number[] = [];
  for (let index = block.start; index < block.end; index++) {
    const line = lines[index];
    const first = heads.length > 0 ? lines[heads[0]] : line;
    // A list may have the same indentation as the key above it.
    if (line.indent >= 0 && line.indent === first.indent && line.isItem === first.isItem) heads.push(index);
  }
  const isList = lines[heads[0]]?.isItem;
  const position = isList
    ? Number(step)
    : heads.findLastIndex((index) => lines[index].text.trimStart().startsWith(`${step}:`));
  const start = heads[position];
  if (start === undefined) return undefined;
  const end = heads[position + 1] ?? block.end;
  const inner = OPENS_BLOCK.test(lines[start].text) ? entryOf(lines, { start: start + 1, end, path: rest }) : undefined;
  return inner ?? { start, end, path: [isList ? 0 : step, ...rest] };
}

/** A part of a long document that has the start of a path. An alias or a merge in it may lead out of that part. */
export function narrowTo(chunk: Chunk, path: Path): { readonly chunk: Chunk; readonly path: Path } | undefined {
  const lines = linesOf(chunk);
  const entry = entryOf(lines, { start: 0, end: lines.length, path });
  return (
    entry && {
      chunk: {
        text: lines
          .slice(entry.start, entry.end)
          .map(({ text }) => text)
          .join('\n'),
        linesAbove: chunk.linesAbove + entry.start,
      },
      path: entry.path,
    }
  );
}
