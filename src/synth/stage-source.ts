import { resolve } from 'node:path';
import { ENGINES } from '../engines';
import { realPath } from '../repository/disk';
import { type Invocation, workingFolder } from '../repository/invocation';
import { openRepository } from '../repository/open';
import { sourceAndOutput } from './open-compiled';
import { destinationOf } from './output-folder';
import { checkOutputFolder } from './output-guards';
import { type ReleaseRequest, ReleaseStore } from './release-store';
import { type Staged, stage } from './staging';
import { withSteadyOutput } from './steady-output';
import { restore } from './swap';
import { compileSource } from './yaml-source';

interface Options {
  readonly from?: string;
  readonly output?: string;
  /** If true, nothing on disk is changed. */
  readonly check?: boolean;
  readonly releases?: ReleaseRequest;
}

/** Compiles and checks the YAML source that `from`, waves.yaml or `.waves/` names. Returns undefined if there is none. */
export function stageSource({ from, output, check, releases }: Options, invocation: Invocation): Staged | undefined {
  const cwd = workingFolder(invocation);
  const known = sourceAndOutput(openRepository([], { ...invocation, engines: ENGINES }));
  const source = from === undefined ? known?.source : realPath(resolve(cwd, from));
  if (source === undefined) return undefined;
  const folder = output ?? (known?.source === source ? known.output : 'dist');
  const destination = destinationOf(realPath(resolve(cwd, folder)), invocation);
  checkOutputFolder(destination.output);
  if (!check) restore(destination.output);
  return withSteadyOutput(destination.output, () => {
    const store = new ReleaseStore(destination, releases);
    return stage(store.addTo(compileSource(source, destination, invocation, store)), destination, invocation);
  });
}
