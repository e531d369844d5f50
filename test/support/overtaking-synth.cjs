// A preload that counts the reads in dist that come before synth takes its lock. Just before read number OVERTAKE_AT,
// it lets a second run of the same command finish. OVERTAKE_LOG gets a line for each read.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');

const { OVERTAKE_AT, OVERTAKE_LOG } = process.env;
const log = OVERTAKE_LOG && fs.openSync(OVERTAKE_LOG, 'w');
let seen = 0;
let isLocked = false;

const { writeFileSync } = fs;
fs.writeFileSync = (path, ...rest) => {
  if (String(path).includes('.waves-tmp.lock')) isLocked = true;
  return writeFileSync(path, ...rest);
};

for (const name of ['readFileSync', 'readdirSync']) {
  const real = fs[name];
  fs[name] = (path, ...rest) => {
    if (!isLocked && String(path).startsWith(`${process.cwd()}/dist`)) {
      seen++;
      if (log) fs.writeSync(log, `${path}\n`);
      if (seen === Number(OVERTAKE_AT)) execFileSync(process.execPath, process.argv.slice(1));
    }
    return real(path, ...rest);
  };
}
