// Expands `${ }` in the values of a bundle for one cluster, as Fleet's controller does.
import { type Data, dig, isData, mapValues, once, put, stringsIn } from '../../../base/data';
import { below, type Site } from '../../../base/position';
import { nearest } from '../../../base/text';
import type { Labels } from '../../../kube/types';
import type { Cluster } from '../../../model/inventory';
import { stopAsUnknown, stopWith, type ValuesLayer } from '../../../model/rendering';
import { TemplateError, VALUE_TOO_LARGE } from '../../../template/errors';
import { findFunction } from '../../../template/functions';
import { withBudget } from '../../../template/meter';
import { parseTemplate } from '../../../template/parser';
import { render } from '../../../template/render';
import { fromData } from '../../../template/values';
import { goYaml } from '../../../yaml/go-yaml';
import { parseFirst } from '../../../yaml/read';
import { FLEET } from '../kinds';
import { type MergedOptions, mergeLayers } from './options';

const DELIMITERS = { open: '${', close: '}' };
const LABEL_PREFIX = 'global.fleet.clusterLabels.';
const OWN_LABEL = /^(fleet|management)\.cattle\.io\//;

const BLOCKS_BUNDLE =
  'Fleet stops updating the bundle on every cluster, and not only on those for which the template fails.';

function visible(map: Labels = {}, isKept: (key: string) => boolean = () => false): Labels {
  const isHidden = (key: string): boolean => key.includes('cattle.io/') || key.startsWith('kubectl.kubernetes.io/');
  return Object.fromEntries(Object.entries(map).filter(([key]) => isKept(key) || !isHidden(key)));
}

/** Whether the inventory has the Cluster object itself, and so all that a template can read of it. */
const isWholeObject = (cluster: Cluster): boolean =>
  cluster.engine === FLEET.id && cluster.templateValues !== undefined;

/** Replaces each value of a map that names a label. An item of a list is left as it is. */
function withLabels(value: unknown, labels: Labels): unknown {
  if (Array.isArray(value)) return value.map((item) => withLabels(item, labels));
  if (!isData(value)) return value;
  return mapValues(value, (item) =>
    typeof item === 'string' && item.startsWith(LABEL_PREFIX)
      ? (dig(labels, item.slice(LABEL_PREFIX.length)) ?? '')
      : withLabels(item, labels),
  );
}

/** Whether an action may read something that a list of clusters leaves out. It may do so through a variable of `text`. */
function readsUnlisted(action: string, text: string, cluster: Cluster): boolean {
  if (isWholeObject(cluster)) return false;
  return (
    action.includes('cattle.io/') ||
    (action.includes('.ClusterAnnotations') && !cluster.annotations) ||
    (!cluster.templateValues && !/\.Cluster(Labels|Annotations|Name)/.test(action) && text.includes('.ClusterValues'))
  );
}

/** The start of the action at an offset of a text. */
function actionAt(text: string, offset: number): string {
  const start = Math.max(0, text.lastIndexOf(DELIMITERS.open, offset));
  return /^[^\n}]*\}?/.exec(text.slice(start))?.[0] ?? '';
}

function fixFor(action: string, variables: Data): string {
  const names = Object.keys(variables);
  const unknown = [...action.matchAll(/(?<![\w)])\.(\w+)/g)]
    .map(([, name]) => name)
    .find((name) => !names.includes(name));
  const meant = unknown === undefined ? undefined : nearest(unknown, names);
  if (meant) return `did you mean .${meant}?`;
  return /\.Cluster/.test(action)
    ? 'give every cluster of the bundle that value, or read it with `get` or `index`, which allow a missing key'
    : 'correct the template; to pass the text `${` on as it is, write `${ "${" }`';
}

/** Returns a function that expands a text and reads the result as YAML. */
function compile(text: string, siteOf: (action: string) => Site): (variables: Data, cluster: Cluster) => unknown {
  const template = once(() => parseTemplate(text, findFunction, DELIMITERS));
  const stop = (action: string, problem: string, fix: string): never =>
    stopWith({ rule: 'render/failed', site: siteOf(action), message: problem, fix, consequence: BLOCKS_BUNDLE });
  const expand = (variables: Data, cluster: Cluster): string => {
    try {
      return withBudget(() => render(template(), fromData(variables), 'error'));
    } catch (error) {
      if (!(error instanceof TemplateError || error instanceof RangeError)) throw error;
      const {
        message,
        kind,
        offset = 0,
      } = error instanceof TemplateError ? error : { message: VALUE_TOO_LARGE, kind: 'limit', offset: 0 };
      if (kind === 'unknowable' || kind === 'limit')
        stopAsUnknown({ reason: `a \`\${ }\` cannot be expanded offline: ${message}`, remedy: 'write that value out' });
      const action = actionAt(text, offset);
      if (readsUnlisted(action, text, cluster)) stopAsUnknown(UNLISTED);
      // What follows the problem itself is advice for the templates of Argo CD.
      const [problem] = message.split(/; |, and missingkey=error/);
      return stop(action, `${action} in its values fails: ${problem}`, fixFor(action, variables));
    }
  };
  return (variables, cluster) => {
    const { value, fault } = parseFirst(text.includes(DELIMITERS.open) ? expand(variables, cluster) : text);
    // This comes after expanding, which may find an error that is certain.
    if (text.includes('.ClusterValues') && !cluster.templateValues) stopAsUnknown(UNLISTED);
    return fault
      ? stop(
          DELIMITERS.open,
          `its values are not valid YAML once \`\${ }\` is expanded: ${fault.message}`,
          'add `| quote` to the template',
        )
      : value;
  };
}

const UNLISTED = {
  reason: 'a `${ }` reads values, annotations or labels of Rancher that the inventory leaves out for a cluster',
  remedy:
    'give each cluster its `templateValues` and `annotations`, or `{}` if it has none, or pass the Cluster objects themselves as the inventory',
};

/** Whether the values are the same for every cluster. */
export function isConstant(layers: readonly ValuesLayer[], { templateValues }: MergedOptions): boolean {
  return (
    templateValues.size === 0 &&
    !/\$\{|global\.fleet\.clusterLabels\./.test(JSON.stringify(layers.map(({ values }) => values)))
  );
}

/** Returns a function that gives the values for one cluster. `fallback` is the bundle's own place. */
export function valuesExpander(
  layers: readonly ValuesLayer[],
  options: MergedOptions,
  fallback: Site,
): (cluster: Cluster) => Data {
  const written = mergeLayers(layers);
  const siteOfAction = (action: string): Site => {
    for (const { values, site } of layers.toReversed()) {
      const [, path] = [...stringsIn(values)].find(([text]) => text.includes(action)) ?? [];
      if (path && site) return below(site, ...path);
    }
    return layers.at(-1)?.site ?? fallback;
  };
  const namesLabels = JSON.stringify(written).includes(LABEL_PREFIX);
  const compiled = once(() => compile(goYaml(written), siteOfAction));
  const entries = [...options.templateValues].map(([key, { value, site }]) => ({
    key,
    expand: compile(value, () => site),
  }));

  return (cluster) => {
    const labels = visible(cluster.labels, (key) => OWN_LABEL.test(key));
    // A cluster that an agent has registered always has a label, whether or not a list of clusters shows it.
    if (Object.keys(labels).length === 0 && isWholeObject(cluster)) return written;
    const labelled = namesLabels ? (withLabels(written, labels) as Data) : written;
    if (options.disablesPreProcess) return labelled;
    const variables = {
      ClusterName: cluster.name,
      ClusterNamespace: cluster.namespace ?? 'fleet-default',
      ClusterLabels: labels,
      ClusterAnnotations: visible(cluster.annotations),
      ClusterValues: cluster.templateValues ?? {},
    };
    const expanded = (namesLabels ? compile(goYaml(labelled), siteOfAction) : compiled())(variables, cluster);
    const values = isData(expanded) ? expanded : {};
    for (const { key, expand } of entries) put(values, key, expand(variables, cluster));
    return values;
  };
}

/** The keys of `written`, with what they became in `expanded`. */
function project(written: Data, expanded: Data): Data {
  const kept = Object.keys(written).filter((key) => Object.hasOwn(expanded, key));
  return Object.fromEntries(
    kept.map((key) => [
      key,
      isData(written[key]) && isData(expanded[key]) ? project(written[key], expanded[key]) : expanded[key],
    ]),
  );
}

/** Layers that merge to the expanded values, and that say where each of those was written. */
export function expandedLayers(layers: readonly ValuesLayer[], options: MergedOptions, expanded: Data): ValuesLayer[] {
  const fromTemplates = [...options.templateValues].filter(
    ([key]) => Object.hasOwn(expanded, key) && !options.disablesPreProcess,
  );
  return [
    { name: 'a key that `${ }` makes', values: expanded },
    ...layers.map((layer) => ({ ...layer, values: project(layer.values as Data, expanded) })),
    ...fromTemplates.map(([key, { site }]) => ({
      name: 'helm.templateValues',
      values: expanded[key],
      path: [key],
      site,
    })),
  ];
}
