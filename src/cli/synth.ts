import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { formatCount } from '../base/text';
import { hasErrors } from '../model/finding';
import { findingsText, tally } from '../output/findings-text';
import { framesFrom } from '../output/frames';
import { gateLines } from '../output/synth-text';
import { jsonText, linesText, printable } from '../output/terminal';
import { realPath, relativePath } from '../repository/disk';
import { type Changes, changesOf, isUnchanged } from '../synth/changes';
import { checkOutputFolder } from '../synth/output-guards';
import { readProject, runApp } from '../synth/run-app';
import type { Staged } from '../synth/staging';
import { restore, swapIn } from '../synth/swap';
import { invocationOf, paletteOf, type SharedFlags } from './options';

interface Flags extends SharedFlags {
  readonly check?: boolean;
  readonly output?: string;
  readonly from?: string;
}

function outcome(name: string, files: number, changes: Changes, check: boolean): string[] {
  if (isUnchanged(changes)) return [`${name} is up to date (${formatCount(files, 'file')}).`];
  const kinds = ['added', 'changed', 'removed'] as const;
  if (!check)
    return [
      `Wrote ${name}: ${kinds
        .filter((kind) => changes[kind].length > 0)
        .map((kind) => `${formatCount(changes[kind].length, 'file')} ${kind}`)
        .join(', ')}.`,
    ];
  const words = { added: 'missing', changed: 'differs', removed: 'stale  ' };
  return [
    `${name} is out of date:`,
    ...kinds.flatMap((kind) => changes[kind].map((file) => `  ${words[kind]}  ${name}/${file}`)),
    'Run `waves synth` and commit the result.',
  ];
}

function build(flags: Flags): Staged {
  const invocation = invocationOf(flags);
  if (flags.from !== undefined || !existsSync('cdk8s.yaml')) {
    const { stageSource } = require('../synth/stage-source') as typeof import('../synth/stage-source');
    const staged = stageSource(flags, invocation);
    if (staged) return staged;
  }
  const project = readProject('.');
  const output = flags.output ?? project.output;
  const folder = realPath(resolve(output ?? 'dist'));
  checkOutputFolder(folder);
  if (!flags.check) restore(folder);
  return runApp({ ...project, output }, invocation);
}

export function run(flags: Flags): number {
  const staged = build(flags);
  const { findings, gates } = staged;
  const changes = hasErrors(findings) ? undefined : (flags.check ? changesOf : swapIn)(staged);
  const name = relativePath(process.cwd(), staged.output);
  if (flags.format === 'json') {
    const { added = [], changed = [], removed = [] } = changes ?? {};
    process.stdout.write(
      jsonText({ findings, output: name, written: Boolean(changes) && !flags.check, added, changed, removed, gates }),
    );
  } else {
    const summary = changes
      ? [...gateLines(gates), ...outcome(name, staged.files.size, changes, Boolean(flags.check))]
      : [`${tally(findings)}. ${name} was not changed.`];
    process.stdout.write(
      findingsText(findings, { ...framesFrom(), palette: paletteOf(flags), briefInfo: true }) +
        linesText(summary.map(printable)),
    );
  }
  return changes && !(flags.check && !isUnchanged(changes)) ? 0 : 1;
}
