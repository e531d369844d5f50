#!/usr/bin/env node
import { useCodeCache } from '../startup/loader';
import { optimizeLater } from '../startup/compiler';

optimizeLater();
// Lint runs before every commit. It has a cache of its own, so that it does not read the code of the other commands.
useCodeCache(module, process.argv[2] === 'lint' ? 'lint' : 'commands');
require('./program');
