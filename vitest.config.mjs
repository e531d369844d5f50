import { defineConfig } from 'vitest/config';
import EndToEndFirst from './test/support/sequencer.mjs';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // The tests use the built package, as users do.
    server: { deps: { external: [/\/build\//] } },
    globalSetup: ['./test/support/cache-folder.mjs', './test/support/certificates.mjs'],
    isolate: false,
    setupFiles: './test/support/fresh-modules.mjs',
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
    sequence: { sequencer: EndToEndFirst },
    reporters: ['dot', './test/support/skipped-reporter.mjs'],
  },
});
