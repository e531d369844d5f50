import { quote } from '../../../../base/text';
import { isWithin, joinPath } from '../../../../base/tree';
import type { Report } from '../../../../model/finding';
import type { Repository } from '../../../../model/repository';
import { variantsOf } from '../../render/options';
import { fallbackText, isChartOnDisk, styleOf } from '../../render/style';
import { distinctBundles } from '../checked-bundles';

/** Fleet finds such a chart on disk, so it downloads nothing. But the chart is not among the files of the bundle. */
export function* chartsOutsideBundles(repository: Repository): Iterable<Report> {
  const { tree } = repository;
  for (const bundle of distinctBundles(repository)) {
    for (const options of variantsOf(bundle)) {
      const { chart } = options;
      if (!chart || !isWithin(joinPath(chart.value), '..') || !isChartOnDisk(tree, bundle, options)) continue;
      yield {
        site: chart.site,
        message: `the chart ${quote(chart.value)} is outside the bundle ${bundle.name}, ${fallbackText(styleOf(tree, bundle, options))}`,
        consequence: 'The chart is never installed, and Fleet reports nothing.',
        fix: 'move the chart into the bundle, or add a Chart.yaml to the bundle that has it as a `file://` dependency',
      };
    }
  }
}
