import { cached, once, remember, toList } from '../../base/data';
import { positionOf, type Source } from '../../base/position';
import { childPath } from '../../base/tree';
import { Document } from '../../kube/manifest';
import { ownPath } from '../../model/checkout';
import type { Job, JobResult, Work } from '../../model/job';
import { type Rendering, stopAsUnknown } from '../../model/rendering';
import { type Chart, copyOfChart, fileOfTemplate } from './chart';
import { helmFailure } from './failure';
import { locateRendered, type Template } from './locate';
import { reachableFiles, readPrefixesIn } from './reachable';
import { givenFileName, type Release, releaseNameFault } from './release';
import { contentText, layersOf, type Parameter } from './values';

const CHART_FOLDER = 'chart';

function parameterFlag({ flag, name, value }: Parameter, index: number): string {
  if (flag !== 'set-file') return `--${flag}=${name}=${contentText(value)}`;
  // Helm would read what follows the `=` as the path of one more file.
  if (name.includes('='))
    stopAsUnknown({ reason: 'the name of a file parameter contains "="', remedy: 'remove it from the name' });
  return `--set-file=${name}=../${givenFileName('parameter', index)}`;
}

/** Each argument is `--flag=value`, and every path is one of ours, so no text of the user's becomes a flag or a path. */
function jobOf(release: Release): Job {
  const { chart, name, namespace, kubeVersion, apiVersions = [], files, parameters } = release;
  // Helm runs the name as a template, which could read this machine's environment or look up a host.
  if (releaseNameFault(name)) stopAsUnknown({ reason: 'the release name is not valid', remedy: 'correct it' });
  const given = new Map(files.map(({ content }, index) => [givenFileName('values', index), content]));
  for (const [index, { flag, value }] of parameters.entries())
    if (flag === 'set-file') given.set(givenFileName('parameter', index), value);
  const flags = [
    `--name-template=${name}`,
    namespace && `--namespace=${namespace}`,
    kubeVersion && `--kube-version=${kubeVersion}`,
    ...apiVersions.map((version) => `--api-versions=${version}`),
    ...files.map((_, index) => `--values=../${givenFileName('values', index)}`),
    ...parameters.map(parameterFlag),
    !release.skipsCrds && '--include-crds',
    release.skipsSchemaValidation && '--skip-schema-validation',
    release.skipsTests && '--skip-tests',
  ];
  const valuesReadFiles = readPrefixesIn([...given.values(), ...parameters.map(({ value }) => value)]).length > 0;
  return {
    tools: ['helm'],
    layers: [copyOfChart(valuesReadFiles ? chart : { files: reachableFiles(chart.files) }, CHART_FOLDER), given],
    folder: CHART_FOLDER,
    isPreliminary: release.isPreliminary,
    commands: [['template', '.', ...flags.flatMap((flag) => flag || [])]],
    origin: ownPath(chart.checkout, chart.folder) ?? contentText(chart.files.get('Chart.yaml') ?? ''),
  };
}

const templates = cached((_: Chart) => new Map<string, Template | undefined>());

function templateNamed(chart: Chart, name: string): Template | undefined {
  return remember(templates(chart), name, () => {
    const { checkout } = chart;
    const path = checkout.folder === undefined ? undefined : fileOfTemplate(chart, name);
    const file = path && ownPath(checkout, path);
    return file ? { file, lines: once(() => (checkout.tree.read(path) ?? '').split(/\r?\n/)) } : undefined;
  });
}

/** The targets of one unit that get the same output share its documents. */
const documentsByUnit = cached((_: JobResult) => new WeakMap<Source, Document[]>());

function documentsOf(release: Release, result: JobResult): Document[] {
  const { chart, site } = release;
  const layers = once(() => layersOf(chart, release));
  return remember(documentsByUnit(result), site.source, () =>
    (result.objects ?? []).map((printed) => {
      const template = printed.template === undefined ? undefined : templateNamed(chart, printed.template);
      return new Document(
        template?.file ?? site.source.file,
        printed.raw,
        (path, part) => locateRendered(template, layers(), printed, path, part) ?? positionOf(site),
        { isFromTemplate: true },
      );
    }),
  );
}

/** Runs `helm template`. */
export function* helmTemplate(release: Release): Work<Rendering> {
  const { chart, files } = release;
  const result = yield jobOf(release);
  const common = {
    inputs: [...chart.inputs, ...files.flatMap(({ file }) => toList(file))],
    tops: toList(ownPath(chart.checkout, childPath(chart.folder, 'Chart.yaml'))),
    assumptions: chart.assumptions,
  };
  if (result.failure !== undefined) return { ...common, resources: [], ...helmFailure(release, result.failure) };
  return { ...common, resources: result.unknown ? [] : documentsOf(release, result), unknown: result.unknown };
}
