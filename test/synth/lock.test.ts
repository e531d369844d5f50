import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesIn, write } from '../support/files';
import { configMap, outputOf, synthArgsWithHook, synthesized } from '../support/source-folders';

test('when two synths find the same stale lock, only one runs at a time', async () => {
  const root = synthesized({ 'src/a.yaml': configMap('a') }, '--from', 'src');
  write(root, { 'src/b.yaml': configMap('b'), '.dist.waves-tmp.lock': '99999999' });
  mkdirSync(join(root, 'marks'));
  // Both find the stale lock. The hook delays one of them until the other has taken the lock and is writing.
  const args = synthArgsWithHook((fs, name, path) => {
    const pause = (isOver) => {
      for (let tries = 0; tries < 100 && !isOver(); tries++)
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    };
    const marked = (prefix) => fs.readdirSync('marks').filter((mark) => mark.startsWith(prefix));
    if (name === 'rmSync' && path.endsWith('.lock') && !fs.existsSync(`marks/found-${process.pid}`)) {
      fs.writeFileSync(`marks/found-${process.pid}`, '');
      pause(() => marked('found').length === 2);
      if (marked('found').sort()[0] !== `found-${process.pid}`) pause(() => marked('inside').length > 0);
    }
    if (name === 'mkdirSync' && path.endsWith('.waves-tmp')) {
      fs.writeFileSync(`marks/inside-${process.pid}`, '');
      pause(() => marked('inside').length === 2);
    }
  });
  const start = () =>
    once(spawn(process.execPath, args, { cwd: root, stdio: 'ignore' }), 'exit').then(([status]) => status);
  expect(await Promise.all([start(), start()])).toEqual([0, 0]);
  // The second synth finds nothing left to write.
  expect(Object.keys(filesIn(join(root, 'marks'))).filter((mark) => mark.startsWith('inside'))).toHaveLength(1);
  expect(outputOf(root)).toEqual(['a.yaml', 'b.yaml']);
});
