import { lintRepository } from '../commands/lint';
import { hasErrors, isAbout } from '../model/finding';
import { findingsText } from '../output/findings-text';
import { framesOf } from '../output/frames';
import { annotations } from '../output/github';
import { summaryText } from '../output/lint-text';
import { jsonText } from '../output/terminal';
import { openQuietly, type ReadFlags } from './input';
import { onlyOf, paletteOf } from './options';

interface Flags extends ReadFlags {
  readonly maxWarnings?: number;
  readonly baseline?: string;
  readonly updateBaseline?: boolean;
  readonly pruneBaseline?: boolean;
}

export function run(paths: string[], flags: Flags): number {
  const opened = openQuietly(paths, flags);
  const only = onlyOf(flags);
  const edit = flags.updateBaseline ? 'update' : flags.pruneBaseline ? 'prune' : undefined;
  const result = lintRepository(opened, { baseline: flags.baseline }, edit, (finding) => isAbout(finding, only));
  const { findings } = result;
  if (flags.format === 'text')
    process.stdout.write(
      findingsText(findings, { ...framesOf(opened.repository), palette: paletteOf(flags) }) + summaryText(result),
    );
  else if (flags.format === 'json') process.stdout.write(jsonText(result));
  else {
    process.stdout.write(
      flags.format === 'github'
        ? annotations(findings)
        : require('../output/sarif').sarif(findings, require('cdk8s-waves/package.json').version),
    );
    process.stderr.write(summaryText(result));
  }
  const warnings = findings.filter(({ severity }) => severity === 'warning').length;
  const tooMany = warnings > (flags.maxWarnings ?? warnings);
  if (tooMany) console.error(`waves: more warnings than --max-warnings ${flags.maxWarnings} allows`);
  return hasErrors(findings) || tooMany ? 1 : 0;
}
