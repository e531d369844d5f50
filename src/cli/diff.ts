import { warnsOfDeletion } from '../analysis/diff/review';
import { diff } from '../commands/diff';
import { diffMarkdown } from '../output/diff-markdown';
import { diffText } from '../output/diff-text';
import { diffJson, jsonText } from '../output/json-v1';
import { warn } from './input';
import type { SharedFlags } from './options';
import { invocationOf, paletteOf } from './options';

interface Flags extends SharedFlags {
  readonly base?: string;
  readonly only?: string[];
  readonly render?: boolean;
  readonly failOnDeletion?: boolean;
  readonly failOnUnknown?: boolean;
}

export function run(paths: string[], flags: Flags): number {
  const { base, only, render, format } = flags;
  const review = diff({ ...invocationOf(flags), paths, base, only, render, onWarning: warn });
  if (format === 'json') process.stdout.write(jsonText(diffJson(review)));
  else process.stdout.write(format === 'markdown' ? diffMarkdown(review) : diffText(review, paletteOf(flags)));
  const failsOnDeletion = flags.failOnDeletion && warnsOfDeletion(review.verdict);
  return failsOnDeletion || (flags.failOnUnknown && review.unknown.length > 0) ? 1 : 0;
}
