import { render } from '../commands/render';
import { jsonText, renderJson } from '../output/json-v1';
import { renderTotals, targetYaml } from '../output/render-text';
import { type ReadFlags, readOptionsOf } from './input';

interface Flags extends ReadFlags {
  readonly values?: boolean;
  readonly showSecrets?: boolean;
}

export function run(paths: string[], flags: Flags): number {
  const targets = render({ ...readOptionsOf(paths, flags), values: flags.values, showSecrets: flags.showSecrets });
  if (flags.format === 'json') {
    process.stdout.write(jsonText(renderJson(targets)));
  } else {
    for (const target of targets) process.stdout.write(targetYaml(target));
    // A target without resources is only a comment, which is easy to miss in a long output or a pipe.
    if (targets.length === 0 || targets.some(({ errors, unknown }) => errors || unknown))
      console.error(renderTotals(targets));
  }
  return targets.some(({ errors }) => errors) ? 1 : 0;
}
