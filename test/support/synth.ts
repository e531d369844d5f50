import { join } from 'node:path';
import { GitOpsApp } from 'cdk8s-waves';
import { vi } from 'vitest';
import { filesIn, folder } from './files';
import { documents, helm, repoURL } from './manifests';

/** A project whose main.js contains `body`, starting on line 2. */
export const program = (body, props = "{ repoURL, path: 'dist' }") => ({
  'cdk8s.yaml': 'app: node main.js\n',
  'main.js': `const w = require('cdk8s-waves'), k = require('cdk8s'), repoURL = '${repoURL}', source = { repoURL, path: 'web' }, helm = ${JSON.stringify(helm)}, app = new w.GitOpsApp(${props});\n${body}\napp.synth();\n`,
});

/** state.json with its parts, among the files of an output folder. */
export function stateAmong(files) {
  const parts = Object.keys(files).flatMap((name) => (name.startsWith('.waves/') ? JSON.parse(files[name]) : []));
  return {
    ...JSON.parse(files['.waves/state.json']),
    objects: Object.assign({}, ...parts.map(({ objects }) => objects)),
  };
}

/** Synthesizes in this process. The output is in the subfolder `dist` of `root`. */
export function synth(define, props = {}) {
  const root = folder();
  const app = new GitOpsApp({ repoURL, path: 'dist', outdir: join(root, 'dist'), ...props });
  define(app);
  let stderr = '';
  const spy = vi.spyOn(process.stderr, 'write').mockImplementation((text) => {
    stderr += text;
    return true;
  });
  try {
    app.synth();
  } finally {
    spy.mockRestore();
  }
  const files = filesIn(join(root, 'dist'));
  return {
    root,
    files,
    stderr,
    read: (file) => documents(files[file])[0],
    state: stateAmong(files),
  };
}

/** The error message of a synth that is expected to fail. */
export function failure(define, props = {}) {
  try {
    synth(define, props);
  } catch (error) {
    return error.message.replace(/\n {7,}(?=[^ |])/g, ' ');
  }
  throw new Error('synth did not fail');
}
