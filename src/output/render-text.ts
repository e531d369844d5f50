import type { RenderedTarget } from '../analysis/resources/targets';
import { maskCredentials } from '../base/credentials';
import { cached, dig, type Path } from '../base/data';
import { positionOf, positionText } from '../base/position';
import { formatCount } from '../base/text';
import { faultText } from '../model/fault-sites';
import type { Unknown } from '../model/finding';
import type { ValueOrigin } from '../render/helm/values';
import { writeYaml } from '../yaml/write';
import { hanging, linesText, printable } from './terminal';

/** The merged values of one Helm release. */
export interface ShownRelease {
  readonly release: string;
  readonly values: unknown;
  readonly origins: readonly ValueOrigin[];
  readonly unknown?: Unknown;
}

/** A target with its credentials hidden. It has `releases` in place of `resources` if its values were asked for. */
export interface ShownTarget extends Omit<RenderedTarget, 'values'> {
  readonly releases?: readonly ShownRelease[];
}

/** Why a target cannot be rendered: one line for each cause, after its position. */
export function renderErrorText({ errors }: ShownTarget): string | undefined {
  return errors
    ?.map((fault) => `${positionText(positionOf(fault.site))}: ${maskCredentials(faultText(fault))}`)
    .join('\n');
}

const unknownText = ({ reason, remedy }: Unknown): string => `${reason}. To find out, ${remedy}.`;

const asComments = (lines: readonly string[]): string => linesText(lines.map((line) => `# ${line}`));

function headLines(target: ShownTarget): string[] {
  const { name, file, madeBy, resources, unknown, assumptions } = target;
  const origin = madeBy === undefined ? file : `${file}, made by ${madeBy}`;
  return [
    printable(`${name} (${origin})${resources ? `: ${formatCount(resources.length, 'resource')}` : ''}`),
    ...(renderErrorText(target)?.split('\n') ?? []).flatMap((line) => hanging('  error: ', line)),
    ...(unknown ? hanging('  unknown: ', unknownText(unknown)) : []),
    ...assumptions.flatMap((text) => hanging('  assumes: ', text)),
  ];
}

/** JSON is YAML too, and keeps each value on one line. */
function inlineYaml(value: unknown): string {
  const block = writeYaml(value).trimEnd();
  return block.includes('\n') || typeof value === 'object' ? printable(JSON.stringify(value)) : block;
}

/** The values as YAML, with the origin of each in a comment. */
function valueLines({ values, origins }: ShownRelease): string[] {
  let previous: Path = [];
  return origins.flatMap(({ path, source, site }) => {
    const shared = path.findIndex((key, depth) => key !== previous[depth]);
    previous = path;
    const keys = path.map((key, depth) => `${'  '.repeat(depth)}${inlineYaml(key)}:`).slice(shared);
    const position = site && positionOf(site);
    const place = position && `${position.file}:${position.line}`;
    const origin = position?.file === source ? place : [source, place].filter(Boolean).join(', ');
    return [...keys.slice(0, -1), `${keys.at(-1)} ${inlineYaml(dig(values, ...path))}  # ${printable(origin ?? '')}`];
  });
}

function releaseText(release: ShownRelease): string {
  const remarks = release.unknown ? hanging('  may have more: ', unknownText(release.unknown)) : [];
  const lines = valueLines(release);
  return `---\n${asComments([printable(`the values of the release ${release.release}`), ...remarks])}${linesText(lines.length > 0 ? lines : ['{}'])}`;
}

const resourcesText = cached((resources: readonly unknown[]) =>
  resources.map((resource) => `---\n${writeYaml(resource)}`).join(''),
);

/** One target as YAML documents, after a comment that names it. */
export function targetYaml(target: ShownTarget): string {
  const { resources = [], releases, errors, unknown } = target;
  const hasNoChart = releases?.length === 0 && !errors && !unknown;
  const head = asComments([...headLines(target), ...(hasNoChart ? ['  it has no chart, and so no values'] : [])]);
  return head + (releases ? releases.map(releaseText).join('') : resourcesText(resources));
}

export function renderTotals(targets: readonly ShownTarget[]): string {
  if (targets.length === 0) return 'No Application or bundle was found.';
  const failed = targets.filter(({ errors }) => errors).length;
  const unknown = targets.filter((target) => target.unknown).length;
  const rendered = `Rendered ${targets.length - failed - unknown} of ${formatCount(targets.length, 'target')}`;
  return `${[rendered, failed > 0 && `${failed} failed`, unknown > 0 && `${unknown} unknown`].filter(Boolean).join('; ')}.`;
}
