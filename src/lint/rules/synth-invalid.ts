import { program } from '../../engines/samples';
import type { Rule } from '../../model/rule';

export const rule: Rule = {
  id: 'synth/invalid',
  severity: 'error',
  summary: 'options of a construct that are missing, or that contradict each other or the output folder',
  consequence: 'A part of what was declared would have no effect.',
  fix: 'correct the options as the finding says',
  details:
    'It also reports a file that a kustomization or fleet.yaml needs, and that synth [does not copy](../synth.md#what-synth-reads). It is a warning where the output can still work, such as for an object in a construct that does not deploy it, and info where only a default may surprise you.',
  upstream: 'none: these are the options of waves itself',
  examples: () => [
    {
      files: { 'main.js': program("new waves.AppOfApps(app, 'root');")['main.js'].replace("'dist'", "'manifests'") },
      repair: ["'manifests'", "'dist'"],
    },
  ],
};
