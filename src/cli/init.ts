import { resolve } from 'node:path';
import { linesText, printable } from '../output/terminal';
import { realPath } from '../repository/disk';
import { STATE_FILE } from '../repository/state';
import { ignoredOutputProblems } from '../synth/ignored-output';
import { destinationOf } from '../synth/output-folder';
import { scaffold } from '../synth/scaffold';

export function run(folder: string): number {
  const written = scaffold(folder);
  const lines = [
    `Created ${written.join(', ')}${folder === '.' ? '' : ` in ${folder}`}.`,
    'Run `npx waves synth` there to write the manifests to dist/.',
    written.includes('main.ts')
      ? 'Then put your own repository URL in main.ts and your own clusters in clusters.yaml, and commit dist/ with them.'
      : 'Your main.ts was kept as it is. Commit dist/ with it.',
  ];
  const destination = destinationOf(realPath(resolve(folder, 'dist')), { cwd: folder });
  for (const { message, fix } of ignoredOutputProblems(destination, new Map([[STATE_FILE, '']])))
    lines.push(`Warning: ${message}. The output must be committed: ${fix}.`);
  process.stdout.write(linesText(lines.map(printable)));
  return 0;
}
