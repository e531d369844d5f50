import { expect, test } from 'vitest';
import { run } from '../support/cli';
import { folder, write } from '../support/files';
import { applicationSet } from '../support/manifests';
import { BIN } from '../support/paths';

test('long work shows progress on a terminal, and only there', () => {
  const root = folder({ 'web.yaml': applicationSet('web') });
  const stderr = (seconds, isTTY) => {
    write(root, { 'clock.cjs': `process.uptime = () => ${seconds}; process.stderr.isTTY = ${isTTY};` });
    return run(root, process.execPath, ['--require', './clock.cjs', BIN, 'lint'], { env: { TERM: 'xterm' } }).stderr;
  };
  expect(stderr(3, true).split('\r\u001b[K')).toEqual(['', expect.stringMatching(/^reading file 1 of \d+$/), '']);
  expect([stderr(1, true), stderr(3, false)]).toEqual(['', '']);
});
