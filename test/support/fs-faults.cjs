// A preload that counts changes to the file system below the current folder, and fails at number FAULT_AT.
// FAULT is a signal to receive there, or ENOSPC for a disk that is full from there on. FAULT_LOG lists the changes.
const fs = require('node:fs');

const { FAULT, FAULT_AT, FAULT_LOG } = process.env;
const log = FAULT_LOG && fs.openSync(FAULT_LOG, 'w');
const NEED_SPACE = ['mkdirSync', 'writeFileSync', 'linkSync', 'cpSync'];
let seen = 0;
let inside = false;

for (const name of [...NEED_SPACE, 'renameSync', 'chmodSync', 'rmSync']) {
  const real = fs[name];
  fs[name] = (path, ...rest) => {
    if (inside || !String(path).startsWith(`${process.cwd()}/`)) return real(path, ...rest);
    seen++;
    if (log) fs.writeSync(log, `${name}\n`);
    if (FAULT === 'ENOSPC') {
      if (seen >= Number(FAULT_AT) && NEED_SPACE.includes(name)) {
        if (name === 'writeFileSync') real(path, '');
        throw Object.assign(new Error('ENOSPC: no space left on device'), { code: 'ENOSPC', syscall: 'write' });
      }
    } else if (seen === Number(FAULT_AT)) process.kill(process.pid, FAULT);
    inside = true;
    try {
      return real(path, ...rest);
    } finally {
      inside = false;
    }
  };
}
