import { createHash } from 'node:crypto';
import { canonical, dig, digList, digText, sortedBy } from '../core/data';
import { quote } from '../core/text';
import { baseName, type Files, joinPath, parentPath } from '../core/tree';
import { parseChunk, splitDocuments } from '../core/yaml-read';
import type { FleetYaml } from './types';

function documentsOf(path: string, content: string | Uint8Array): unknown[] | undefined {
  if (!/\.(ya?ml|json)$/.test(path)) return undefined;
  const parsed = splitDocuments(Buffer.from(content).toString()).map(parseChunk);
  return parsed.some(({ fault }) => fault)
    ? undefined
    : parsed.map(({ value }) => value).filter((value) => value !== null);
}

/**
 * Identifies a release of a bundle. Users commit it in `approved`, so version 1 must never change:
 * it covers the meaning of fleet.yaml, less `rolloutStrategy` and `paused`, and of every other file.
 */
export function bundleDigest({ rolloutStrategy, paused, ...release }: FleetYaml, files: Files): string {
  const hash = createHash('sha256').update(canonical(release));
  for (const [path, content] of sortedBy(files, ([name]) => name)) {
    // In a chart's template even a comment is rendered.
    const documents = /(^|\/)templates\//.test(path) ? undefined : documentsOf(path, content);
    hash.update(canonical([path, documents ?? Buffer.from(content).toString('latin1').replaceAll('\r\n', '\n')]));
  }
  return `v1-${hash.digest('hex').slice(0, 16)}`;
}

const EXACT_VERSION = /^v?\d+\.\d+\.\d+(-[\w.-]+)?(\+[\w.-]+)?$/;

/** What in a bundle could change while its digest stays the same, if anything. */
export function floatingContent(bundle: FleetYaml, files: Files): string | undefined {
  const isHere = (path: string): boolean =>
    files.has(path) || [...files.keys()].some((file) => path === '' || file.startsWith(`${path}/`));
  for (const own of [bundle, ...(bundle.targets ?? []), ...(bundle.targetCustomizations ?? [])]) {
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
    const [value] = (/^(kustomization\.ya?ml|Chart\.yaml)$/.test(name) && documentsOf(path, content)) || [];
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
