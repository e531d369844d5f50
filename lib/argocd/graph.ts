// Turns the edges between Argo CD constructs into sync waves and wait Jobs.

import { cached } from '../../src/base/data';
import { lowerWaves, type WaveNode } from '../../src/engines/argocd/lower/waves';
import { waitObjects } from '../../src/engines/argocd/wait-job';
import { storedEdges } from '../../src/model/stored-edges';
import { GENERATED } from '../../src/synth/output-folder';
import { ordered } from '../../src/yaml/ordered';
import { writeYaml } from '../../src/yaml/write';
import { toPathPart } from '../internal/output-location';
import type { Pass } from '../internal/pass';
import { type ArgoEdge, resolveEdges } from './edges';
import { ARGO_NODE, type ArgoNode, identityOf, namespaceOfRoot, type WaitNode } from './nodes';

/** Each Job goes in the wave just before its first dependent, so that it delays as few other children as possible. */
function wavesOfJobs(edges: readonly ArgoEdge[], waves: ReadonlyMap<WaveNode, number>): Map<WaitNode, number> {
  const jobWaves = new Map<WaitNode, number>();
  for (const { from, to } of edges) {
    if (!('wait' in to)) continue;
    const wave = (waves.get(from) ?? 1) - 1;
    jobWaves.set(to, Math.min(jobWaves.get(to) ?? wave, wave));
  }
  return jobWaves;
}

export const argoGraph = cached((pass: Pass) => {
  const edges = resolveEdges(pass);
  const waves = lowerWaves(pass.all(ARGO_NODE), edges, pass.report);
  return { stored: storedEdges(edges, identityOf), waves, jobWaves: wavesOfJobs(edges, waves) };
});

/** The files with which a root waits for Applications that are defined elsewhere. */
export function waitFiles(pass: Pass, root: ArgoNode): [string, string][] {
  const jobs = [...argoGraph(pass).jobWaves].filter(([node]) => node.root === root);
  return jobs.map(([{ wait }, wave]) => {
    const { name, objects } = waitObjects(wait, { name: root.name, namespace: namespaceOfRoot(root) }, wave);
    return [`job.${toPathPart(name)}.yaml`, GENERATED + writeYaml(...objects.map(ordered))];
  });
}
