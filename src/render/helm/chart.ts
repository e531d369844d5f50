import { cached, nodesIn, remember, toList, unique } from '../../base/data';
import { decodeText } from '../../base/decode';
import { baseName, childPath, type Files } from '../../base/tree';
import { type Checkout, ownPath } from '../../model/checkout';
import { type ChartFiles, chartFilesIn } from './chart-files';
import { type ChartSource, type WithDependencies, withDependencies } from './dependencies';

/** A chart with its dependencies, which helm can render without the network or any other file. */
export interface Chart extends WithDependencies {
  readonly checkout: Checkout;
  readonly folder: string;
  /** The folders of this repository that it is made from. */
  readonly inputs: readonly string[];
  readonly assumptions: readonly string[];
}

/** Helm has the schemas of JSON Schema itself built in. */
const BUILT_IN_SCHEMA = /^https?:\/\/json-schema\.org\/(schema|draft-0[467]\/schema|draft\/20(19-09|20-12)\/schema)#?$/;

/** Whether Helm would load another file or a URL to check values against a schema. */
function refersToOtherSchema(content: Uint8Array): boolean {
  let schema: unknown;
  try {
    schema = JSON.parse(decodeText(content));
  } catch {
    // Helm cannot read it either, and says so.
    return false;
  }
  for (const [value, path] of nodesIn(schema)) {
    if (typeof value !== 'string') continue;
    const key = String(path.at(-1));
    if (/^\$(ref|dynamicRef|recursiveRef)$/.test(key) && !value.startsWith('#')) return true;
    if (key === '$schema' && !BUILT_IN_SCHEMA.test(value)) return true;
  }
  return false;
}

const USES_CAPABILITIES = 'the chart reads what the cluster supports, and gets the defaults of helm';
const USES_LOOKUP = 'the chart calls `lookup`, which finds nothing here';
const SCHEMA_LEFT_OUT = 'the values match a values.schema.json that refers to other files, and is not checked';

function closeChart({ checkout, folder }: ChartSource, { files, subcharts }: WithDependencies): Chart {
  const isOpenSchema = ([path, content]: [string, Uint8Array]): boolean =>
    baseName(path).toLowerCase() === 'values.schema.json' && refersToOtherSchema(content);
  const kept = new Map([...files].filter((file) => !isOpenSchema(file)));
  const templates = [...kept].filter(([path]) => /(^|\/)templates\//.test(path));
  const mentions = (word: string): boolean => templates.some(([, content]) => Buffer.from(content).includes(word));
  return {
    checkout,
    folder,
    files: kept,
    subcharts,
    inputs: unique([folder, ...subcharts.values()]).flatMap((path) => toList(ownPath(checkout, path))),
    assumptions: [
      ...(mentions('.Capabilities.') ? [USES_CAPABILITIES] : []),
      ...(mentions('lookup "') ? [USES_LOOKUP] : []),
      ...(kept.size < files.size ? [SCHEMA_LEFT_OUT] : []),
    ],
  };
}

const charts = cached((_: Checkout) => new WeakMap<ChartFiles, Chart>());

/** `files` are the chart's own files, if the controller does not take all of those in its folder. */
export function loadChart(source: ChartSource, files = chartFilesIn(source.checkout.tree, source.folder)): Chart {
  return remember(charts(source.checkout), files, () => closeChart(source, withDependencies(source, files)));
}

const copies = cached((_: Files) => new Map<string, Files>());

/** The files of a chart as a layer of a job, in `folder`. */
export function copyOfChart({ files }: { readonly files: Files }, folder: string): Files {
  const copy = (): Files => new Map([...files].map(([file, content]) => [childPath(folder, file), content]));
  return remember(copies(files), folder, copy);
}

/** The file in the checkout for the name that Helm gives a template, such as `web/charts/db/templates/a.yaml`. */
export function fileOfTemplate({ checkout, folder, subcharts }: Chart, name: string): string | undefined {
  const inChart = name.slice(name.indexOf('/') + 1);
  const [, subchart, inSubchart] = /^charts\/([^/]+)\/(.*)/.exec(inChart) ?? [];
  const base = subchart === undefined ? folder : subcharts.get(subchart);
  const file = base === undefined ? undefined : childPath(base, inSubchart ?? inChart);
  return file !== undefined && checkout.tree.bytes(file) ? file : undefined;
}
