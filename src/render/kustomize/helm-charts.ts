// Puts the charts of a kustomization's `helmCharts` in the copy, so that kustomize does not download them.
import { type Data, digText, isData } from '../../base/data';
import { below, type Site } from '../../base/position';
import { quote } from '../../base/text';
import { hasFile, isWithin, joinPath } from '../../base/tree';
import { stopAsUnknown, stopWith } from '../../model/rendering';
import { loadChart } from '../helm/chart';
import { CHARTS_FOLDER, type Copy, type Place } from './copy';
import { withFieldNames } from './fields';

/** The fields of an entry in kustomize 5.8. */
const FIELDS =
  `name version repo releaseName namespace additionalValuesFiles valuesFile valuesInline valuesMerge includeCRDs
skipHooks apiVersions kubeVersion nameTemplate skipTests debug devel`.split(/\s+/);

export const USES_HELM = 'kustomize runs with --enable-helm';

/** Kustomize passes these to helm as arguments of their own, where they could be read as a flag or run as a template. */
function requirePlainArguments(entry: Data): void {
  const unknownField = Object.keys(entry).find((key) => !FIELDS.includes(key));
  const isOdd = (field: string): boolean => /^-|\{\{/.test(digText(entry, field) ?? '');
  const field = unknownField ?? ['releaseName', 'nameTemplate'].find(isOdd);
  if (field)
    stopAsUnknown({
      reason: `waves cannot tell what ${quote(field)} in \`helmCharts\` makes helm do`,
      remedy: 'check its spelling and its value',
    });
}

/** Kustomize uses a chart that is in the chart home, and downloads it otherwise. */
function findChart(copy: Copy, folder: Place, home: string, entry: Data, site: Site): Place | undefined {
  const [chart = '', url, version] = ['name', 'repo', 'version'].map((field) => digText(entry, field));
  const path = joinPath(folder.path, home, url && version ? `${chart}-${version}` : '', chart);
  const isInside = !home.startsWith('/') && !isWithin(path, '..');
  if (isInside && hasFile(folder.checkout.tree, path, 'Chart.yaml')) return { checkout: folder.checkout, path };
  if (!url)
    stopWith({
      rule: 'render/missing',
      site,
      message: `there is no chart ${quote(chart)} in ${quote(home)}, and the entry names no \`repo\``,
    });
  const checkout = copy.fetch({ type: 'chart', url, chart, version });
  return checkout && { checkout, path: '' };
}

/** Returns the fields `helmCharts` and `helmGlobals` for the copy. `site` is that of the kustomization. */
export function closeHelmCharts(copy: Copy, folder: Place, kustomization: Data, site: Site): Data {
  const { helmCharts, helmGlobals } = kustomization;
  if (!Array.isArray(helmCharts) || helmCharts.length === 0) return {};
  const { helmRefusal, fetched } = copy.settings;
  if (helmRefusal) stopWith({ rule: 'render/failed', site: below(site, 'helmCharts'), ...helmRefusal });
  copy.assumptions.add(USES_HELM);
  const globals = withFieldNames(isData(helmGlobals) ? helmGlobals : {}, ['chartHome']);
  const home = digText(globals, 'chartHome') || 'charts';
  const closed = helmCharts.map((written, index) => {
    const entry = withFieldNames(isData(written) ? written : {}, FIELDS);
    const entrySite = below(site, 'helmCharts', index);
    requirePlainArguments(entry);
    const found = findChart(copy, folder, home, entry, entrySite);
    const chart = found && loadChart({ checkout: found.checkout, folder: found.path, fetched, site: entrySite });
    return { ...entry, name: chart && copy.addChart(chart), repo: undefined, version: undefined };
  });
  return { helmCharts: closed, helmGlobals: { chartHome: copy.entryFor(folder, CHARTS_FOLDER) } };
}
