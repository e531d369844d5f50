import { synth } from '../commands/synth';
import { jsonText, synthJson } from '../output/json-v1';
import { synthText } from '../output/synth-text';
import { isUnchanged } from '../synth/changes';
import type { SharedFlags } from './options';
import { invocationOf, paletteOf } from './options';

interface Flags extends SharedFlags {
  readonly check?: boolean;
  readonly output?: string;
  readonly from?: string;
}

export function run(flags: Flags): number {
  const { check, output, from } = flags;
  const outcome = synth({ ...invocationOf(flags), check, output, from });
  process.stdout.write(flags.format === 'json' ? jsonText(synthJson(outcome)) : synthText(outcome, paletteOf(flags)));
  const isUpToDate = outcome.changes !== undefined && (outcome.isWritten || isUnchanged(outcome.changes));
  return isUpToDate ? 0 : 1;
}
