import { program } from '../../engines/samples';
import type { Rule } from '../../model/rule';

export const rule: Rule = {
  id: 'synth/invalid',
  severity: 'error',
  summary: 'options of a construct that are missing, or that contradict each other or the output folder',
  consequence: 'A part of what you declared would have no effect.',
  fix: 'correct the options as the finding says',
  details:
    'It also reports a file that a kustomization or fleet.yaml needs, and that synth [does not copy](../synth.md#what-synth-reads). The finding is a warning if the output can still work, for example if an object is inside a construct that does not deploy it. It is info if it only points out a default that may surprise you.',
  upstream: 'no controller, because these options belong to waves',
  examples: () => [
    {
      files: { 'main.js': program("new waves.AppOfApps(app, 'root');")['main.js'].replace("'dist'", "'manifests'") },
      repair: ["'manifests'", "'dist'"],
    },
  ],
  nearMisses: () => [
    {
      why: '`path` is spelt differently from the output folder, but it names the same folder.',
      files: { 'main.js': program("new waves.AppOfApps(app, 'root');")['main.js'].replace("'dist'", "'./dist/'") },
    },
  ],
};
