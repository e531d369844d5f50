import { join, resolve } from 'node:path';

export const PACKAGE_ROOT = resolve(__dirname, '../..');
export const BIN = join(PACKAGE_ROOT, 'build/src/cli/main.js');
