import { createHash } from 'node:crypto';
import { canonical, dig, digList, digText, sortedBy } from '../../base/data';
import { quote } from '../../base/text';
import { baseName, type Files, joinPath, parentPath } from '../../base/tree';
import { generatorFilesOf, isKustomization } from '../../kube/kustomize';
import { valuesInFile } from '../../yaml/file-values';
import { optionSetsOf } from './references';
import type { FleetYaml } from './types';

function hasRoundedInteger(value: unknown): boolean {
  if (typeof value === 'number') return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return typeof value === 'object' && value !== null && Object.values(value).some(hasRoundedInteger);
}

/** The YAML and JSON files that are deployed as text, in which even a comment or `1.10` against `1.1` is a change. */
function readAsText(files: Files): (path: string) => boolean {
  const isTemplate = (path: string): boolean => /(^|\/)templates\//.test(path);
  const inGenerators = new Set<string>();
  let chartReadsFiles = false;
  for (const [path, content] of files) {
    chartReadsFiles ||= isTemplate(path) && Buffer.from(content).includes('.Files');
    const [kustomization] = (isKustomization(path) && valuesInFile(path, content)) || [];
    for (const file of generatorFilesOf(kustomization)) inGenerators.add(joinPath(parentPath(path), file));
  }
  const isChartData = (path: string): boolean => chartReadsFiles && !/^(Chart|values.*)\.ya?ml$/.test(baseName(path));
  return (path) => isTemplate(path) || inGenerators.has(path) || isChartData(path);
}

/**
 * Identifies a release of a bundle: the meaning of fleet.yaml, less `rolloutStrategy` and `paused`, of every file, and
 * the GitRepo's `targetNamespace`. Users commit it in `approved`, so the digest of a release must never change, unless
 * two releases are found to share it.
 */
export function bundleDigest(
  { rolloutStrategy, paused, ...release }: FleetYaml,
  files: Files,
  targetNamespace?: string,
): string {
  const hash = createHash('sha256').update(canonical(release));
  const isText = readAsText(files);
  for (const [path, content] of sortedBy(files, ([name]) => name)) {
    const text = Buffer.from(content).toString('latin1').replaceAll('\r\n', '\n');
    const documents = isText(path) ? undefined : valuesInFile(path, content);
    hash.update(canonical([path, documents ?? text]));
    // JavaScript rounds such integers and Go does not, so their digits count as they are written.
    if (hasRoundedInteger(documents)) hash.update(canonical(text.match(/\d\w{14,}/g)));
  }
  if (targetNamespace) hash.update(canonical({ targetNamespace }));
  return `v1-${hash.digest('hex').slice(0, 16)}`;
}

const EXACT_VERSION = /^v?\d+\.\d+\.\d+(-[\w.-]+)?(\+[\w.-]+)?$/;

/** What in a bundle could change while its digest stays the same, if anything. */
export function floatingContent(bundle: FleetYaml, files: Files): string | undefined {
  const isHere = (path: string): boolean =>
    files.has(path) || [...files.keys()].some((file) => path === '' || file.startsWith(`${path}/`));
  for (const own of optionSetsOf(bundle)) {
    const { repo, chart = '', version = '' } = { ...bundle.helm, ...own.helm };
    if (!repo && (chart === '' || isHere(joinPath(chart)))) continue;
    if (!repo && !chart.startsWith('oci://')) {
      if (!/[?&](ref=[0-9a-f]{40}|checksum=)/.test(chart))
        return `the chart ${quote(chart)}, which has no commit or checksum`;
    } else if (!EXACT_VERSION.test(version))
      return version ? `the version range ${quote(version)}` : 'a chart with no version';
  }
  for (const [path, content] of files) {
    const name = baseName(path);
    const [value] = (/^(kustomization\.ya?ml|Chart\.yaml)$/.test(name) && valuesInFile(path, content)) || [];
    const bases = ['resources', 'bases', 'components'].flatMap((key) => digList(value, key).map(String));
    const remote = bases.find(
      (base) => !isHere(joinPath(parentPath(path), base)) && !/[?&]ref=[0-9a-f]{40}/.test(base),
    );
    if (remote) return `the base ${quote(remote)}, which is outside the bundle`;
    const locked = files.has(joinPath(parentPath(path), 'Chart.lock'));
    const charts = [...(locked ? [] : digList(value, 'dependencies')), ...digList(value, 'helmCharts')];
    const range = charts.find(
      (item) =>
        /^(https?|oci):/.test(digText(item, 'repository') ?? digText(item, 'repo') ?? '') &&
        !EXACT_VERSION.test(String(dig(item, 'version'))),
    );
    if (range) return `the chart ${quote(dig(range, 'name'))} in ${path}, which has no exact version`;
  }
  return undefined;
}
