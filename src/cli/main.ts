#!/usr/bin/env node
import { optimizeLater } from '../startup/compiler';
import { useCodeCache } from '../startup/loader';

optimizeLater();
// Lint runs before every commit. It has a cache of its own, so that it does not read the code of the other commands.
useCodeCache(module, process.argv[2] === 'lint' ? 'lint' : 'commands');
require('./program');
