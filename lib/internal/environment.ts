// What lowering reads from outside the app: the command that runs it, the checkout and waves.yaml.

import { resolve } from 'node:path';
import type { App } from 'cdk8s';
import { cached } from '../../src/base/data';
import type { Settings } from '../../src/model/settings';
import { realPath } from '../../src/repository/disk';
import { type Invocation, rootOf, workingFolder } from '../../src/repository/invocation';
import { configurationFor } from '../../src/repository/open';
import { type FolderReader, folderReader } from '../../src/repository/source-folder';
import { currentRequest, releaseRequestOf } from '../../src/synth/handover';
import { type Destination, destinationOf } from '../../src/synth/output-folder';
import { ReleaseStore } from '../../src/synth/release-store';
import type { Pass } from './pass';

/** The flags of the `waves synth` that runs this app, if one does. */
export function currentInvocation(): Invocation {
  return currentRequest() ?? {};
}

/** Where an app's output goes. Under `waves synth` the app's own `outdir` is only a temporary folder. */
export function destinationFor(outdir: string): Destination {
  const request = currentRequest();
  if (!request) return destinationOf(realPath(resolve(outdir)), {});
  const appChoosesFolder = request.isDefault && outdir !== process.env.CDK8S_OUTDIR;
  return destinationOf(appChoosesFolder ? realPath(resolve(outdir)) : request.output, request);
}

export const destinationOfApp = cached((pass: Pass): Destination => destinationFor((pass.app as App).outdir));

export const releaseStoreOf = cached(
  (pass: Pass) => new ReleaseStore(destinationOfApp(pass), releaseRequestOf(currentRequest())),
);

/** The settings of waves.yaml, read once in each pass. */
export const settingsOf = cached((_: Pass): Settings => {
  const cwd = workingFolder(currentInvocation());
  return configurationFor(cwd, rootOf(cwd)).settings;
});

export const folderReaderOf = cached((_: Pass): FolderReader => folderReader(workingFolder(currentInvocation())));
