// The charts that template objects of an engine, and that were not rendered.

import { posix } from 'node:path';
import { groupBy, unique } from '../base/data';
import { formatList } from '../base/text';
import { baseName, childPath, parentPath, pathFrom, walk } from '../base/tree';
import type { Unknown } from '../model/finding';
import { isComplete } from '../model/rendering';
import { plainScalar } from '../yaml/plain-scalar';
import type { FileIndex } from './file-index';
import type { Followed } from './followed';
import type { Scan } from './scan';

/** The templates that have an object of an engine, by the folder of their outermost chart. */
export function templatesByChart(index: FileIndex): Map<string, string[]> {
  const outermost = (folder: string): string => {
    const outer = parentPath(parentPath(folder));
    const isSubchart = baseName(parentPath(folder)) === 'charts' && index.tree.read(childPath(outer, 'Chart.yaml'));
    return isSubchart ? outermost(outer) : folder;
  };
  return groupBy(index.scan().templates, (file) => outermost(index.roles().chartOf(file) ?? ''));
}

/** The usual names for a folder with one values file for each installation. */
const VALUES_FOLDER = /^(values|envs?|environments|clusters)$/;

/** Why the templates of a chart that no target deploys are not checked, with the lines that would change that. */
function undeployedChart(index: FileIndex, folder: string): Unknown {
  const settingsFolder = parentPath(index.settingsFile() ?? '');
  const path = posix.relative(`/${settingsFolder}`, `/${folder}`);
  const variants = walk(index.tree, folder, (entry) => !entry.directory || VALUES_FOLDER.test(entry.name)).flatMap(
    (entry) => {
      const file = pathFrom(folder, entry.path);
      const variant = (
        file.includes('/') ? /^[^/]+\/(?:values[-_.])?([^/]+)\.ya?ml$/ : /^values[-_.](.+)\.ya?ml$/
      ).exec(file)?.[1];
      return variant
        ? `{ name: ${yamlWord(variant)}, path: ${yamlWord(path || '.')}, helm: { valueFiles: [${yamlWord(file)}] } }`
        : [];
    },
  );
  const roots = variants.length > 0 ? variants : [`{ name: root, path: ${yamlWord(path || '.')} }`];
  return {
    reason: `nothing here deploys the chart in ${folder || 'the top folder'}, so its values are not known`,
    remedy: `add this to waves.yaml, with one entry for each way that it is installed:\nroots:\n${roots.map((root) => `  - ${root}`).join('\n')}`,
  };
}

function yamlWord(text: string): string {
  return /^[a-z][\w./-]{2,}$/i.test(text) && plainScalar(text) === text ? text : JSON.stringify(text);
}

/** Each template of a chart that nothing deploys. */
export function undeployedTemplates(index: FileIndex, { deployedPaths, standalone }: Followed): Scan['skipped'] {
  const standaloneFiles = new Set(standalone.map(({ renderable }) => renderable.id));
  return [...templatesByChart(index)].flatMap(([folder, files]) => {
    if (deployedPaths.has(folder) || standaloneFiles.has(childPath(folder, 'Chart.yaml'))) return [];
    const unknown = undeployedChart(index, folder);
    return files.map((file) => ({ file, ...unknown }));
  });
}

/** Each template of a chart that targets deploy, if the rendering of all those targets is unknown. */
export function unrenderedTemplates(index: FileIndex, { deployedPaths, parents }: Followed): string[] {
  const rendered = new Set([...parents.values()].flatMap(({ unknown, inputs = [] }) => (unknown ? [] : inputs)));
  return [...templatesByChart(index)].flatMap(([folder, files]) =>
    deployedPaths.has(folder) && !rendered.has(folder) ? files : [],
  );
}

/** A line for each reason why the objects of an engine that charts template are missing from the repository. */
export function leftOutTemplates(index: FileIndex, followed: Followed): string[] {
  const charts = templatesByChart(index);
  if (charts.size === 0) return [];
  const failures = [...new Map([...followed.withoutTools, ...followed.parents])].flatMap(([renderable, rendering]) => {
    const { faults = [], unknown, inputs = [] } = rendering;
    if (isComplete(rendering) || !inputs.some((input) => charts.has(input))) return [];
    if (!index.isSelected(renderable.document.file) && !inputs.some((input) => index.touches(input))) return [];
    const reason =
      faults.length > 0 ? 'rendering fails; `waves lint` shows why' : `${unknown?.reason}; ${unknown?.remedy}`;
    return { subject: renderable.subject, reason };
  });
  const lines = [...groupBy(failures, ({ reason }) => reason)].map(([reason, same]) => {
    const subjects = formatList(unique(same.map(({ subject }) => subject)), 3);
    return `the objects that a chart makes for ${subjects} are left out, because ${reason}`;
  });
  const undeployed = undeployedTemplates(index, followed).flatMap(({ file }) => (index.isSelected(file) ? file : []));
  if (undeployed.length > 0)
    lines.push(
      `the objects in ${formatList(undeployed, 2)} are left out, because nothing here deploys their chart; \`waves lint\` prints the \`roots\` to add to waves.yaml`,
    );
  return lines;
}
