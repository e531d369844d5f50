import { scaffold } from '../compile/scaffold';
import { linesText, printable } from '../output/terminal';

export function run(folder: string): number {
  const written = scaffold(folder);
  const lines = [
    `Created ${written.join(', ')}${folder === '.' ? '' : ` in ${folder}`}.`,
    'Run `npx waves synth` there to write the manifests to dist/.',
    'Then put your own repository URL in main.ts and your own clusters in clusters.yaml, and commit dist/ with them.',
  ];
  process.stdout.write(linesText(lines.map(printable)));
  return 0;
}
