import { review } from '../commands/diff';
import { diffMarkdown } from '../output/diff-markdown';
import { diffText } from '../output/diff-text';
import { jsonText } from '../output/terminal';
import { sidesOf, sidesSince } from '../repository/sides';
import { unseenLines } from './input';
import { invocationOf, onlyOf, paletteOf, type SharedFlags } from './options';

interface Flags extends SharedFlags {
  readonly base?: string;
  readonly render?: boolean;
  readonly failOnDeletion?: boolean;
}

export function run(paths: string[], flags: Flags): number {
  const { base, render, format } = flags;
  const reading = { ...invocationOf(flags), render };
  const sides = base === undefined ? sidesOf(paths, reading) : sidesSince(base, paths, reading);
  const result = review(sides, onlyOf(flags), unseenLines(sides.after));
  process.stdout.write(
    format === 'json'
      ? jsonText(result)
      : format === 'markdown'
        ? diffMarkdown(result)
        : diffText(result, paletteOf(flags)),
  );
  return flags.failOnDeletion && (result.verdict === 'deletes' || result.verdict === 'may-delete') ? 1 : 0;
}
