import { type ApiObject, Chart } from 'cdk8s';
import { at } from '../../src/base/position';
import type { Problem } from '../../src/model/finding';
import { ARGO_NODE, ROOT } from '../argocd/graph';
import { FLEET_REPO } from '../fleet/graph';
import { MANIFEST } from './manifest-object';
import { PLACE } from './roles';

/** Says where an object belongs, if it was created inside a construct that does not deploy it. */
export function misplacementOf(object: ApiObject, file: string): Problem | undefined {
  if (PLACE.of(object)) return undefined;
  // One of our objects stands for the construct that holds it.
  const self = MANIFEST.of(object) && object.node.scope ? object.node.scope : object;
  const holder = self.node.scopes.slice(0, -1).findLast((scope) => Chart.isChart(scope) || ARGO_NODE.of(scope));
  const what = `the ${object.kind} ${object.name} is inside`;
  const repo = FLEET_REPO.of(holder);
  if (repo) {
    return {
      rule: 'synth/invalid',
      severity: 'warning',
      site: at(repo.declaration),
      message: `${what} ${repo.declaration.subject}, which deploys only bundles`,
      consequence: 'Fleet would not deploy it to any cluster.',
      fix: 'create it inside a FleetBundle to deploy it to the clusters, or inside a Chart to apply it beside the GitRepo',
    };
  }
  const declaration = ROOT.of(holder) ? undefined : ARGO_NODE.of(holder)?.object.declaration;
  return (
    declaration && {
      rule: 'synth/invalid',
      severity: 'warning',
      site: at(declaration),
      message: `${what} ${declaration.subject}, which deploys only its source`,
      consequence: `It is written to ${file}, and so goes to the cluster that runs Argo CD.`,
      fix: 'put it in the chart or folder that `source` names. If it is meant for the cluster that runs Argo CD, create it in the root or the Chart',
    }
  );
}
