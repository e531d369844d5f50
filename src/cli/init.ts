import { init } from '../commands/init';
import { linesText, printable } from '../output/terminal';

const NEXT_STEPS = [
  'Then put your own repository URL and tag in main.ts, and your own clusters in clusters.yaml.',
  'After that, delete releases.yaml and dist/, run `npx waves promote --init` to write them again, and commit them.',
];

export function run(folder: string): number {
  const { created, warnings } = init(folder);
  const lines = [
    created.length === 0
      ? 'The project already has all its files.'
      : `Created ${created.join(', ')}${folder === '.' ? '' : ` in ${folder}`}.`,
    `Run \`npx waves synth\`${folder === '.' ? '' : ' there'} to write the manifests to dist/.`,
    ...(created.includes('main.ts') ? NEXT_STEPS : ['Your main.ts was kept as it is. Commit dist/ with it.']),
    ...warnings.map(({ message, fix }) => `Warning: ${message}. The output must be committed: ${fix}.`),
  ];
  process.stdout.write(linesText(lines.map(printable)));
  return 0;
}
