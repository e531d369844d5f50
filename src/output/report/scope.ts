// Which units the report has, and why it has fewer than the repository, or no order to show.
import type { Deployments, Scope } from '../../analysis/report/facts';
import { isComplete } from '../../analysis/report/lookup';
import { selectedUnits, unitGraphOf } from '../../analysis/units';
import { groupBy, sortedBy, unique } from '../../base/data';
import { anyNameGlob, type Glob } from '../../base/glob';
import { formatCount, formatList, shellWord } from '../../base/text';
import { isWithin, parentPath } from '../../base/tree';
import type { LintOutcome } from '../../lint/outcome';
import { isPlanned, type Unit } from '../../model/unit';
import type { IndexedRepository } from '../../repository/repository';
import { childrenOf } from './deployments';

const deploysSomething = (unit: Unit): boolean => isPlanned(unit) || unit.deployer !== undefined;

/** The selected units that deploy something, with or without steps, and the units that those contain. */
export function unitsOnPage(repository: IndexedRepository, only: Glob): Unit[] {
  const graph = unitGraphOf(repository);
  const withoutSteps = graph.units.filter(
    (unit) => !isPlanned(unit) && deploysSomething(unit) && repository.selects(unit.document) && only(unit.name),
  );
  const units = new Set([...selectedUnits(repository, only), ...withoutSteps]);
  // The loop also visits the units that it adds.
  for (const unit of units) for (const [, child] of childrenOf(unit, graph)) units.add(child);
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

/** What the paths and `--only` leave out. */
function selectionNotes(
  repository: IndexedRepository,
  only: readonly string[] | undefined,
  shown: readonly Unit[],
): string[] {
  const onPage = new Set(shown);
  const all = unitGraphOf(repository).units.filter(deploysSomething);
  const others = all.filter((unit) => !onPage.has(unit));
  if (others.length === 0) return [];
  const paths = repository.options.paths.filter((path) => path !== '');
  const selection = [...paths.map(shellWord), ...(only ?? []).map((glob) => `--only ${shellWord(glob)}`)].join(' ');
  const folders = unique(others.map(({ file }) => parentPath(file) || '.'));
  const isNamed = only && anyNameGlob(only);
  const elsewhere = unique(others.filter(({ name }) => !isNamed || isNamed(name)).map(({ name }) => name));
  const names = formatList(elsewhere.length > 0 ? elsewhere : unique(others.map(({ name }) => name)), 3);
  const start =
    shown.length > 0
      ? `This page is only about \`${selection}\`. It leaves out`
      : `\`${selection}\` selects no unit. The repository has`;
  const hasUnit = (path: string): boolean => all.some(({ file }) => isWithin(file, path));
  const emptyPaths = shown.length > 0 && paths.length > 1 ? paths.filter((path) => !hasUnit(path)) : [];
  return [
    `${start} ${countsText(others)} (${names}), in ${formatList(folders, 2)}. To see everything, run \`waves report\` at the top of the repository, with no path and no \`--only\`.`,
    ...emptyPaths.map((path) => `No unit is declared in \`${shellWord(path)}\`.`),
  ];
}

/** Why there is no order, although some units were found. */
function orderNotes(shown: readonly Unit[], { units, contents }: Deployments): string[] {
  if (shown.length === 0 || shown.some(isPlanned)) return [];
  const start = `waves found ${countsText(shown)}, but no root or steps that give an order.`;
  const unseen = units.filter(({ deployments }) => deployments.some((one) => !isComplete(contents[one.contents])));
  if (unseen.length === 0) return [`${start} None deploys another unit, so nothing here makes one wait for another.`];
  const which = unseen.length === units.length ? 'any of them deploys' : `is deployed by ${unseen.length} of them`;
  return [`${start} It could not see what ${which}. If one of those is a root, its order is missing from this page.`];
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
  return {
    found: countsText(shown),
    warnings: warnings.map((text) => (/[.?]$/.test(text) ? text : `${text}.`)),
    notes: [
      ...(isEmpty ? [emptyNote(lint)] : selectionNotes(repository, only, shown)),
      ...orderNotes(shown, deployments),
    ],
  };
}
