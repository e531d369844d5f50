// Which units the report has, and why it has fewer than the repository, or no order to show.
import type { Deployments, Scope } from '../../analysis/report/facts';
import { isComplete } from '../../analysis/report/lookup';
import { selectedUnits, unitGraphOf } from '../../analysis/units';
import { reachable } from '../../base/connected';
import { groupBy, sortedBy, unique } from '../../base/data';
import type { Glob } from '../../base/glob';
import { formatCount, formatList, shellWord } from '../../base/text';
import { isWithin } from '../../base/tree';
import type { LintOutcome } from '../../lint/outcome';
import { isPlanned, type Unit } from '../../model/unit';
import { renderedOf } from '../../repository/placements';
import type { IndexedRepository } from '../../repository/repository';

const deploysSomething = (unit: Unit): boolean => isPlanned(unit) || unit.deployer !== undefined;

/** The selected units that deploy something, with or without steps, and the units that those contain. */
export function unitsOnPage(repository: IndexedRepository, only: Glob): Unit[] {
  const graph = unitGraphOf(repository);
  const withoutSteps = graph.units.filter(
    (unit) => !isPlanned(unit) && deploysSomething(unit) && repository.selects(unit.document) && only(unit.name),
  );
  const selected = [...selectedUnits(repository, only), ...withoutSteps];
  const units = reachable(selected, (unit) => graph.membersOf(unit).keys());
  return sortedBy(units, ({ name, id }) => `${name}\0${id}`);
}

/** Such as "2 ApplicationSets, 1 root". */
function countsText(units: readonly Unit[]): string {
  const groups = sortedBy(
    groupBy(units, ({ type }) => type.words.unit),
    ([noun]) => noun.toLowerCase(),
  );
  return groups.map(([noun, { length }]) => formatCount(length, noun)).join(', ');
}

const isGone = ({ tree }: IndexedRepository, path: string): boolean =>
  (tree.list(path) ?? tree.bytes(path)) === undefined;

/** What to do about a path in which no unit is declared. */
function emptyPathNote(repository: IndexedRepository, path: string): string {
  if (isGone(repository, path)) return `This change deletes \`${shellWord(path)}\`.`;
  const users = renderedOf(repository).filter(({ rendering }) =>
    rendering.inputs?.some((input) => isWithin(input, path) || isWithin(path, input)),
  );
  const names = unique(users.flatMap(({ renderable }) => unitGraphOf(repository).find(renderable.unit)?.name ?? []));
  const start = `No unit is declared in \`${shellWord(path)}\`.`;
  if (names.length === 0) return start;
  return `${start} Its files are deployed by ${formatList(names, 3)}; try \`--only ${shellWord(names[0])}\` instead.`;
}

/** What the paths and `--only` leave out. */
function selectionOf(
  repository: IndexedRepository,
  only: readonly string[] | undefined,
  shown: readonly Unit[],
): Pick<Scope, 'selection' | 'notes'> {
  const onPage = new Set(shown);
  const all = unitGraphOf(repository).units.filter(deploysSomething);
  const others = all.filter((unit) => !onPage.has(unit));
  if (others.length === 0) return { notes: [] };
  const paths = repository.options.paths.filter((path) => path !== '');
  const asked = [...paths.map(shellWord), ...(only ?? []).map((glob) => `--only ${shellWord(glob)}`)].join(' ');
  const emptyPaths = paths.filter((path) => !all.some(({ file }) => isWithin(file, path)));
  const notes = emptyPaths.map((path) => emptyPathNote(repository, path));
  const areAllGone = paths.length > 0 && paths.every((path) => isGone(repository, path));
  const left = formatCount(others.length, 'other unit is', 'other units are');
  if (shown.length > 0 || areAllGone)
    return { notes, selection: `This page shows only what \`${asked}\` selects. ${left} left out.` };
  const examples = unique(others.map(({ name, file }) => (paths.length > 0 ? `${name} in ${file}` : name)));
  const found = `The repository has ${countsText(others)}: ${formatList(examples, paths.length > 0 ? 2 : 5)}.`;
  const remedy = 'To see everything, run `waves report` at the top of the repository, with no path and no `--only`.';
  return { notes: [`\`${asked}\` selects no unit. ${found} ${remedy}`, ...notes] };
}

/** Why there is no order, although some units were found. */
function orderNotes(shown: readonly Unit[], { units, contents }: Deployments): string[] {
  if (shown.length === 0 || shown.some(isPlanned)) return [];
  const start = `This page has ${countsText(shown)}, but no root or steps that give an order.`;
  const unseen = units.filter(({ deployments }) => deployments.some((one) => !isComplete(contents[one.contents])));
  if (unseen.length === 0) return [start];
  const which = unseen.length === units.length ? 'any of them deploys' : `is deployed by ${unseen.length} of them`;
  return [
    `${start} waves could not see what ${which}. If one of those is a root, its order is missing from this page.`,
  ];
}

function emptyNote({ summary, findings }: LintOutcome): string {
  const start = 'waves found no Application, ApplicationSet, Rollout or Fleet bundle';
  if (summary.unchecked.length > 0)
    return `${start} in the files that it could read. They may be in what it could not check.`;
  if (findings.length > 0) return `${start} that deploys anything. The findings may say why.`;
  return `${start}. If a program or a template makes them, run it first, as with \`waves synth\`, or pipe its output to \`waves report -\`.`;
}

/** `warnings` are about input that has no effect, and have no capital letter or full stop. */
export function scopeOf(
  repository: IndexedRepository,
  shown: readonly Unit[],
  deployments: Deployments,
  {
    only,
    warnings,
    lint,
  }: { readonly only?: readonly string[]; readonly warnings: readonly string[]; readonly lint: LintOutcome },
): Scope {
  const isEmpty = !unitGraphOf(repository).units.some(deploysSomething);
  const { selection, notes } = selectionOf(repository, only, shown);
  return {
    selection,
    found: countsText(shown),
    warnings: warnings.map((text) => (/[.?]$/.test(text) ? text : `${text}.`)),
    notes: [...(isEmpty ? [emptyNote(lint)] : notes), ...orderNotes(shown, deployments)],
  };
}
