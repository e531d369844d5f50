// Says why helm failed, and where.
import { moveToFront } from '../../base/data';
import { decodeText } from '../../base/decode';
import { type Site, siteAt } from '../../base/position';
import { escapeRegExp } from '../../base/text';
import { childPath } from '../../base/tree';
import { lineIn } from '../../model/checkout';
import type { Unknown } from '../../model/finding';
import { COPY } from '../../model/job';
import type { Rendering } from '../../model/rendering';
import { parseChunk, splitDocuments } from '../../yaml/read';
import { failureText, secretsIn } from '../failure-text';
import { type Chart, fileOfTemplate } from './chart';
import { givenFileName, type Release } from './release';
import { contentText, layersOf, originOf, type ValuesFile, valuesOfLayer } from './values';

/** A template that an error names. */
interface Mention {
  readonly name: string;
  readonly line?: number;
  readonly column?: number;
}

function mentionsIn(failure: string): Mention[] {
  const matches = failure.matchAll(/([^\s"(:]+\/templates\/[^\s"):]+)(?::(\d+)(?::(\d+))?)?/g);
  return [...matches].map(([, name, line, column]) => ({
    name,
    line: line ? Number(line) : undefined,
    // Go counts columns from 0.
    column: column ? Number(column) + 1 : undefined,
  }));
}

/** The lines of a template up to the one that fails. A subchart may have any folder, so all that could be meant are read. */
function linesBefore({ files }: Chart, { name, line }: Mention): string[][] {
  const ending = name.slice(name.lastIndexOf('/templates/'));
  const candidates = [...files].filter(([path]) => `/${path}`.endsWith(ending));
  return line === undefined ? [] : candidates.map(([, content]) => decodeText(content).split('\n', line));
}

/** How far above a `fail` the condition that leads to it is looked for. */
const CONDITION_LINES = 8;

const NEEDS_CLUSTER: Unknown = {
  reason: 'the chart fails here, but it depends on what the cluster supports or contains',
  remedy: 'set `kubeVersion` and `apiVersions` under `helm` in an Application; Fleet has no such options',
};

function dependsOnCluster({ chart, kubeVersion, apiVersions }: Release, failure: string): boolean {
  if (failure.includes('requires kubeVersion')) return !kubeVersion;
  return mentionsIn(failure)
    .flatMap((mention) => linesBefore(chart, mention))
    .some((lines) => {
      const condition = lines.slice(-CONDITION_LINES).join('\n');
      return (
        (!kubeVersion && /Capabilities\.KubeVersion|kubeVersion/.test(condition)) ||
        (!apiVersions?.length && condition.includes('Capabilities.APIVersions')) ||
        lines.some((line) => /\blookup\s+["$(.]|\bgetHostByName\b/.test(line))
      );
    });
}

function syntaxFaultIn({ content, file, site }: ValuesFile): Site | undefined {
  const fault = splitDocuments(contentText(content))
    .map((chunk) => parseChunk(chunk).fault)
    .find(Boolean);
  return fault && file !== undefined ? siteAt({ file, line: fault.line, column: fault.column }) : site();
}

/** The value that a values.schema.json refuses. */
function refusedValue(release: Release, failure: string): Site | undefined {
  const [, pointer, extraKey] = /- at '([^']*)':(?: additional properties '([^']+)')?/.exec(failure) ?? [];
  const path = [...(pointer ?? '').split('/').slice(1), ...(extraKey ? [extraKey] : [])];
  return path.length > 0 ? originOf(layersOf(release.chart, release), path)?.site : undefined;
}

/** Helm's error for a template that prints invalid YAML. Its line is one of that output. */
const OUTPUT_LINE = /YAML parse error on [\s\S]*?yaml: line (\d+)/;
const READ_OUTPUT =
  'correct the template; the line number in the message is in its output, which `helm template --debug` prints';
const CHANGES_LINES = /^---|^\s*\{\{|\{\{-|-\}\}|toYaml|indent/;

/** The line of a template that prints invalid YAML, if the lines above it print one line each. */
function lineOfBadOutput({ checkout }: Chart, file: string, failure: string): number | undefined {
  const line = Number(OUTPUT_LINE.exec(failure)?.[1]);
  const lines = (checkout.tree.read(file) ?? '').split('\n');
  const isSameLine = line <= lines.length && !lines.slice(0, line - 1).some((text) => CHANGES_LINES.test(text));
  return isSameLine ? line : undefined;
}

function siteOfFailure(release: Release, failure: string): Site | undefined {
  const { chart } = release;
  const given = release.files.find((_, index) => failure.includes(givenFileName('values', index)));
  if (given) return syntaxFaultIn(given);
  // The innermost template comes last. Helm names each one twice, and only once with its line.
  const mentions = moveToFront(mentionsIn(failure).toReversed(), ({ line }) => line !== undefined);
  for (const { name, line, column } of mentions) {
    const file = fileOfTemplate(chart, name);
    if (file) return lineIn(chart.checkout, file, line ?? lineOfBadOutput(chart, file, failure), column);
  }
  const [, ownFile, line] = /cannot load (Chart\.yaml|values\.yaml)(?:.*?line (\d+))?/.exec(failure) ?? [];
  const file = ownFile ?? (/chart\.metadata|Chart\.yaml/.test(failure) ? 'Chart.yaml' : undefined);
  if (file && chart.files.has(file)) return lineIn(chart.checkout, childPath(chart.folder, file), Number(line ?? 1));
  return refusedValue(release, failure);
}

/** The name may also be that of the chart, or of a key of its values, and those are the same for every release. */
function withoutReleaseName(text: string, name: string): string {
  return text.replace(new RegExp(`(?<![\\w./])${escapeRegExp(name)}(?![\\w/]|\\.\\w)`, 'g'), '');
}

export function helmFailure(release: Release, failure: string): Pick<Rendering, 'faults' | 'unknown'> {
  if (dependsOnCluster(release, failure)) return { unknown: NEEDS_CLUSTER };
  let named = failure.replaceAll(`${COPY}/`, '');
  for (const [index, { name }] of release.files.entries())
    named = named.replaceAll(`../${givenFileName('values', index)}`, () => name);
  const text = failureText(named, layersOf(release.chart, release).map(valuesOfLayer).flatMap(secretsIn));
  return {
    faults: [
      {
        rule: 'render/failed',
        site: siteOfFailure(release, failure) ?? release.site,
        isFromTool: true,
        message: `helm fails: ${text}`,
        cause: withoutReleaseName(text, release.name),
        fix: OUTPUT_LINE.test(failure) ? READ_OUTPUT : undefined,
      },
    ],
  };
}
