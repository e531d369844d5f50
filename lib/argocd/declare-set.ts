import type { Construct } from 'constructs';
import { defined, isData, unlessEmpty } from '../../src/base/data';
import { at } from '../../src/base/position';
import type { LoweredSet, SetContext } from '../../src/engines/argocd/lower/set';
import { checkSetAnnotations, checkSetDeletion } from '../../src/engines/argocd/lower/set-advice';
import { rollingStepsOf } from '../../src/engines/argocd/rolling-sync';
import type { ApplicationSetStrategy } from '../../src/engines/argocd/types/application-set';
import { identity } from '../../src/model/intent';
import { clustersFor } from '../../src/model/inventory';
import { groupsOf, inventoryOf, releasesOf, strategyOf } from '../internal/context';
import type { Declaration } from '../internal/declaration';
import { settingsOf } from '../internal/environment';
import { type ArgoProps, declareArgoObject } from './declare-object';
import type { ArgoNode } from './nodes';

/** `resolve` gives options with their lazy values resolved, if a release must freeze those. */
type LowerSet = (context: SetContext, node: ArgoNode, resolve: <T extends object>(options: T) => T) => LoweredSet;

function isInArgoForm(strategy: unknown): strategy is ApplicationSetStrategy {
  return isData(strategy) && ('type' in strategy || 'rollingSync' in strategy);
}

/** Declares an ApplicationSet whose Applications are updated as `props.strategy` says. */
export function declareSet(
  construct: Construct,
  props: ArgoProps & { readonly strategy?: unknown; readonly releases?: unknown },
  declaration: Declaration,
  lower: LowerSet,
): void {
  const verbatim = isInArgoForm(props.strategy) ? props.strategy : undefined;
  declareArgoObject(construct, props, {
    kind: 'ApplicationSet',
    declaration,
    lower: (pass, node) => {
      const strategy = verbatim ? undefined : strategyOf(pass, props.strategy, declaration);
      const key = identity(node.kind, node.object.metadata.namespace, node.name);
      const context = {
        name: node.name,
        site: at(declaration),
        strategy,
        verbatim,
        releases: releasesOf(pass, props.releases, key, declaration),
        groups: groupsOf(pass),
        known: clustersFor(inventoryOf(pass), 'argocd'),
        settings: settingsOf(pass),
        complain: pass.reporterFor(declaration),
      };
      const resolve = <T extends object>(options: T): T =>
        context.releases ? (node.object.resolveTokens(pass, options) as T) : options;
      const { spec, steps, releases } = lower(context, node, resolve);
      checkSetAnnotations(props.annotations, context);
      if (node.root?.cascades === false) checkSetDeletion(spec, node.root.name, context);
      return {
        spec,
        isRollingSet: rollingStepsOf(spec).length > 0,
        intent: defined({
          steps: unlessEmpty(steps),
          description: strategy?.description,
          strategy: strategy?.constructPath,
          releases,
        }),
        originOf: ([, field]) => (field === 'strategy' ? strategy?.site.source : undefined),
      };
    },
  });
}
