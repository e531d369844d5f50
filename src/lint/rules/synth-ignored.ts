import { program } from '../../engines/samples';
import type { Rule } from '../../model/rule';

export const rule: Rule = {
  id: 'synth/ignored',
  severity: 'warning',
  summary: 'output that Git ignores',
  consequence:
    'The output is never committed, so no controller deploys it, and `waves lint` and `waves diff` do not see it.',
  fix: 'remove the pattern from .gitignore',
  details: 'Turn this rule off if your CI commits the output to another branch or repository.',
  upstream: 'Git, gitignore(5)',
  examples: () => [
    {
      files: {
        '.gitignore': 'node_modules\ndist\n',
        ...program("new waves.Application(new Chart(app, 'apps'), 'web', { source });"),
      },
      repair: ['dist\n', ''],
    },
  ],
  nearMisses: () => [
    {
      why: '.gitignore ignores every `dist` folder, but a later line makes an exception for the output.',
      files: {
        '.gitignore': 'node_modules\ndist\n!/dist\n',
        ...program("new waves.Application(new Chart(app, 'apps'), 'web', { source });"),
      },
    },
  ],
};
