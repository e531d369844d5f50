// What a set generates Applications for: its generators, and the name and cluster of each target.

import { defined } from '../../../base/data';
import { below } from '../../../base/position';
import { didYouMean, quote } from '../../../base/text';
import { selectorOf } from '../../../kube/selector';
import type { LabelSelectorRequirement as Requirement } from '../../../kube/types';
import { invalidOptionsReporter } from '../../../model/invalid-options';
import { readSelector } from '../../../model/read-selector';
import { SECRET_TYPE } from '../kinds';
import type { Parameters } from '../parameters';
import type { Destination } from '../types/application';
import type { Generator } from '../types/application-set';
import type { ApplicationOptions, SetTargets } from '../types/options';
import { namesCluster } from './application';
import type { SetContext } from './set-context';

/** An empty selector would also match the cluster that runs Argo CD, which has no Secret and so has no labels. */
const HAS_SECRET: Requirement = { key: SECRET_TYPE, operator: 'In', values: ['cluster'] };

export function clusterGenerator(scope: readonly Requirement[]): Generator {
  return { clusters: { selector: selectorOf(scope.length > 0 ? scope : [HAS_SECRET]) } };
}

function checkClusterNames({ strategy, known, complain }: SetContext): void {
  if (!strategy || !known) return;
  const names = known.map(({ name }) => name);
  for (const [index, step] of strategy.steps.entries()) {
    for (const unknownName of (step.clusters ?? []).filter((name) => !names.includes(name))) {
      complain({
        rule: 'graph/missing',
        severity: 'warning',
        site: below(strategy.site, 'steps', index),
        message: `step ${quote(step.name)} names the cluster ${quote(unknownName)}, which is not in the inventory`,
        consequence: 'The cluster that was meant is updated in a later step.',
        fix: `${didYouMean(unknownName, names)}Correct the name`,
      });
    }
  }
}

/** The generators of a set, and as `scope` what is known about the labels of every target. */
export function lowerTargets(
  { clusters, elements, generators }: SetTargets,
  context: SetContext,
): { generators: Generator[]; scope: Requirement[] } {
  const { site, complain } = context;
  const given = Object.keys(defined({ clusters, elements, generators }));
  if (given.length > 1) {
    const reportInvalid = invalidOptionsReporter(context);
    reportInvalid(
      `has both ${given[0]} and ${given[1]}`,
      'keep one; to combine them, write a matrix or merge in `generators`',
    );
  }
  if (generators) return { generators: [...generators], scope: [] };
  if (elements) return { generators: [{ list: { elements: [...elements] } }], scope: [] };
  checkClusterNames(context);
  const scope = readSelector(clusters, `clusters of ${site.source.subject}`, site, complain);
  return { generators: [clusterGenerator(scope)], scope };
}

/** A template for the part of a generated name that differs between targets. */
export function targetName(parameters: Parameters): string | undefined {
  if (parameters.overClusters) return parameters.field('nameNormalized');
  const key = parameters.elementKey('cluster', 'name');
  return key && parameters.field(key);
}

/** A template for the cluster of each target, if the parameters name one. */
export function targetCluster(parameters: Parameters): Destination | undefined {
  const serverKey = parameters.overClusters ? 'server' : parameters.elementKey('server', 'url');
  if (serverKey) return { server: parameters.field(serverKey) };
  return parameters.elementKey('cluster') ? { name: parameters.field('cluster') } : undefined;
}

/** Without this check, elements that name their clusters in different ways would all go to Argo CD's own cluster. */
export function checkDestinations(
  { elements = [], destination }: SetTargets & ApplicationOptions,
  parameters: Parameters,
  { site, complain }: SetContext,
): void {
  const key = ['server', 'url', 'cluster'].find((name) => elements.some((element) => name in element));
  if (!key || namesCluster(destination)) return;
  const keyOfAllElements = parameters.elementKey('server', 'url', key);
  if (keyOfAllElements) return;
  const number = elements.findIndex((element) => !(key in element)) + 1;
  complain({
    rule: 'synth/invalid',
    site,
    message: `element ${number} of ${site.source.subject} has no ${quote(key)}, although other elements have one`,
    consequence: 'Its Applications could go to the wrong cluster.',
    fix: `give every element a ${quote(key)}, or set the cluster in \`destination\``,
  });
}
