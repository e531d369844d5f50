// Passes the options of an Application to helm as Argo CD does.
import { groupBy, type Path, toList } from '../../../base/data';
import { at, below, positionOf, type Site } from '../../../base/position';
import { quote } from '../../../base/text';
import { hasFile } from '../../../base/tree';
import { parseFile } from '../../../kube/parse-file';
import { ownPath } from '../../../model/checkout';
import type { Work } from '../../../model/job';
import { NOT_FETCHED, type Rendering, stopAsUnknown, stopped, stopWith, whyNotFetched } from '../../../model/rendering';
import { type Chart, loadChart } from '../../../render/helm/chart';
import { releaseNameFault } from '../../../render/helm/release';
import { helmTemplate } from '../../../render/helm/template';
import { type GivenValues, layersOf, type Parameter, type ValuesFile } from '../../../render/helm/values';
import { requireOneCommit } from './ref-revisions';
import type { SourceContext } from './source';
import { parameterFileOf, valueFilesOf } from './value-files';

/** The top of the YAML in a block of text, so that a path in that YAML leads to its line of the block. */
function insideBlock(site: Site, text: string): Site {
  const [document] = parseFile('', text).documents;
  const locate = (path: Path) => positionOf(below(site, (document?.locate(path).line ?? 1) - 1));
  return at({ file: site.source.file, subject: site.source.subject, locate });
}

/** `valuesObject` hides `values`, even if it is empty. */
function inlineValues({ source: { helm }, siteOf }: SourceContext): ValuesFile | undefined {
  const { valuesObject, values } = helm ?? {};
  if (valuesObject)
    return {
      name: 'helm.valuesObject',
      content: JSON.stringify(valuesObject),
      site: () => siteOf('helm', 'valuesObject'),
    };
  return values
    ? { name: 'helm.values', content: values, site: () => insideBlock(siteOf('helm', 'values'), values) }
    : undefined;
}

/** Argo CD escapes each comma, unless the value is a list in braces. */
function escapeCommas(value: string): string {
  return /^\{.*\}$/s.test(value) ? value : value.replace(/(?<!\\),/g, '\\,');
}

function parametersOf(context: SourceContext): Parameter[] {
  const { source, siteOf, substitute } = context;
  const values = (source.helm?.parameters ?? []).map(
    ({ name = '', value = '', forceString }, index): Parameter => ({
      flag: forceString ? 'set-string' : 'set',
      name,
      value: escapeCommas(substitute(value)),
      site: siteOf('helm', 'parameters', index, 'value'),
    }),
  );
  const files = (source.helm?.fileParameters ?? []).flatMap(({ name = '', path = '' }, index): Parameter[] => {
    const site = siteOf('helm', 'fileParameters', index, 'path');
    return toList(parameterFileOf(context, path, site)).map(({ content }) => ({
      flag: 'set-file',
      name,
      value: content,
      site,
    }));
  });
  const lastOfEachName = [...groupBy([...values, ...files], ({ flag, name }) => `${flag} ${name}`).values()].flatMap(
    (same) => same.slice(-1),
  );
  return ['set', 'set-string', 'set-file'].flatMap((flag) =>
    lastOfEachName.filter((parameter) => parameter.flag === flag),
  );
}

function releaseNameOf({ source, siteOf, target }: SourceContext): string {
  const written = source.helm?.releaseName;
  const name = written || target.name;
  const fault = releaseNameFault(name);
  if (!fault) return name;
  return stopWith({
    rule: 'render/invalid',
    site: written ? siteOf('helm', 'releaseName') : below(target.site, 'metadata', 'name'),
    message: `the name of the Helm release, ${quote(name)}, ${fault}`,
    cause: 'the release name',
    fix: written ? 'choose another name' : 'set `helm.releaseName`, which is the name of the Application by default',
  });
}

/** The numbers of a Kubernetes version, without what a vendor adds. */
export function kubeVersionOf(written: string | undefined, site: () => Site): string | undefined {
  if (!written) return undefined;
  const numbers = /^\s*v?(\d+(\.\d+)+)/.exec(written)?.[1];
  return (
    numbers ??
    stopWith({ rule: 'render/invalid', site: site(), message: `${quote(written)} is not a version of Kubernetes` })
  );
}

function chartOf({ repository, checkout, folder, source, siteOf }: SourceContext): Chart {
  const site = siteOf(source.chart ? 'chart' : 'path');
  if (!checkout) stopAsUnknown(NOT_FETCHED);
  if (!hasFile(checkout.tree, folder, 'Chart.yaml'))
    stopWith({
      rule: source.helm ? 'render/missing' : 'render/invalid',
      site,
      message: source.helm
        ? `the source has \`helm\` options, and ${quote(folder || '.')} has no Chart.yaml`
        : `Argo CD takes ${quote(folder || '.')} for a chart, because the name of a file there ends in Chart.yaml`,
      fix: source.helm
        ? 'correct the path, or remove `helm`'
        : 'rename that file, or set `directory: { recurse: true }`',
    });
  return loadChart({ checkout, folder, fetched: repository.fetched, site });
}

export function* renderHelm(context: SourceContext): Work<Rendering> {
  const { source, siteOf, target, checkout, folder } = context;
  const helm = source.helm ?? {};
  if (!['', 'v3', 'v4'].includes(helm.version ?? ''))
    stopWith({
      rule: 'render/invalid',
      site: siteOf('helm', 'version'),
      message: `Argo CD has no Helm ${quote(helm.version)}`,
      fix: 'remove `version`, which names a version of Helm and not of the chart',
    });
  const name = releaseNameOf(context);
  const kubeVersion = kubeVersionOf(helm.kubeVersion, () => siteOf('helm', 'kubeVersion'));
  requireOneCommit(context);
  const { files, isGuess } = valueFilesOf(context);
  const given: GivenValues = { files: [...files, ...toList(inlineValues(context))], parameters: parametersOf(context) };
  let chart: Chart | undefined;
  const unknown = checkout ? undefined : whyNotFetched([source.repoURL, source.chart, source.targetRevision]);
  const values = [{ release: name, layers: () => layersOf(chart, given), unknown }];
  try {
    chart = chartOf(context);
    const rendering = yield* helmTemplate({
      ...given,
      chart,
      name,
      namespace: helm.namespace || target.application.spec.destination?.namespace,
      kubeVersion,
      apiVersions: helm.apiVersions,
      skipsCrds: helm.skipCrds,
      skipsTests: helm.skipTests,
      skipsSchemaValidation: helm.skipSchemaValidation,
      site: siteOf(source.chart ? 'chart' : 'path'),
    });
    return { ...rendering, values, isGuess };
  } catch (error) {
    const inputs = [...toList(checkout && ownPath(checkout, folder)), ...files.flatMap(({ file }) => toList(file))];
    return { ...stopped(error), inputs, values, isGuess };
  }
}
