import type { Construct } from 'constructs';
import { defined, isData, unlessEmpty } from '../../src/base/data';
import { at } from '../../src/base/position';
import type { SetContext } from '../../src/engines/argocd/lower/set';
import { checkSetAnnotations, checkSetDeletion } from '../../src/engines/argocd/lower/set-advice';
import { rollingStepsOf } from '../../src/engines/argocd/rolling-sync';
import type { ApplicationSetSpec, ApplicationSetStrategy } from '../../src/engines/argocd/types/application-set';
import { clustersFor } from '../../src/model/inventory';
import type { DeclaredStep } from '../../src/model/strategy';
import { groupsOf, inventoryOf, strategyOf } from '../internal/context';
import type { Declaration } from '../internal/declaration';
import { settingsOf } from '../internal/surroundings';
import { type ArgoProps, declareArgoObject } from './declare-object';
import type { ArgoNode } from './graph';

type LowerSet = (context: SetContext, node: ArgoNode) => { spec: ApplicationSetSpec; steps: readonly DeclaredStep[] };

/** Declares an ApplicationSet that rolls by `props.strategy`. */
export function declareSet(
  construct: Construct,
  props: ArgoProps & { readonly strategy?: unknown },
  declaration: Declaration,
  lower: LowerSet,
): void {
  const given = props.strategy;
  const verbatim =
    isData(given) && ('type' in given || 'rollingSync' in given) ? (given as ApplicationSetStrategy) : undefined;
  declareArgoObject(construct, props, {
    kind: 'ApplicationSet',
    declaration,
    lower: (pass, node) => {
      const strategy = verbatim ? undefined : strategyOf(pass, given, declaration);
      const context = {
        name: node.name,
        site: at(declaration),
        strategy,
        verbatim,
        groups: groupsOf(pass),
        known: clustersFor(inventoryOf(pass), 'argocd'),
        settings: settingsOf(pass),
        complain: pass.complainFor(declaration),
      };
      const { spec, steps } = lower(context, node);
      checkSetAnnotations(props.annotations, context);
      if (node.root?.cascades === false) checkSetDeletion(spec, node.root.name, context);
      return {
        spec,
        isRollingSet: rollingStepsOf(spec).length > 0,
        intent: defined({ steps: unlessEmpty(steps), description: strategy?.description, strategy: strategy?.shared }),
        originOf: ([, field]) => (field === 'strategy' ? strategy?.site.source : undefined),
      };
    },
  });
}
