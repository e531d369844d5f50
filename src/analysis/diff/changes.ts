import { append, cached, defined, groupBy, remember, unique } from '../../base/data';
import type { Glob } from '../../base/glob';
import { tracked } from '../../base/progress';
import { parentPath } from '../../base/tree';
import type { Deployment, Owner } from '../../model/deployment';
import type { Sides } from '../../repository/sides';
import { misspeltKinds, syntaxFaults } from '../../repository/unusable-documents';
import { type BlastRadius, blastRadiusOf } from '../blast-radius';
import { editsBetween, type FieldChange, type FieldEdit, gathered } from './fields';
import { changedFiles, isDeployable } from './files';
import {
  type ControlChange,
  controlChanges,
  type EdgeChange,
  edgeChanges,
  type Move,
  movesOf,
  type Turn,
  turnsOf,
} from './order';
import { hasNewStrategy, type Pair, pairsOf } from './pairs';
import { perhapsMovedText, possibleNewPlaces, submoduleUnknowns } from './submodules';
import { hidesDeletion, unknownsOf } from './unknowns';

export interface Deletion {
  readonly name: string;
  /** Whether its running resources go with it. */
  readonly cascades: boolean;
  /** What deploys the same thing to the same place afterwards. */
  readonly replacedBy?: string;
}

/** What a change does to one object and its deployments. */
export interface Change {
  readonly kind: Owner['kind'];
  readonly name: string;
  readonly namespace?: string;
  readonly file: string;
  readonly status: 'created' | 'deleted' | 'changed';
  /** Why its deployments cannot be listed. One name, its template's, then stands for all of them. */
  readonly unknown?: string;
  readonly created: readonly string[];
  readonly deleted: readonly Deletion[];
  /** Deployments that it no longer lists, and that its policy leaves running. */
  readonly abandoned: readonly string[];
  readonly changed: readonly string[];
  readonly fields: readonly FieldChange[];
  readonly moves: readonly Move[];
  readonly controls: readonly ControlChange[];
  readonly edges: readonly EdgeChange[];
  readonly blastRadius?: { readonly before?: BlastRadius; readonly after?: BlastRadius };
  readonly order: readonly Turn[];
}

export interface Changes {
  readonly changes: readonly Change[];
  /** Strategies whose edit reaches several rollouts. */
  readonly sharedStrategies: readonly { readonly strategy: string; readonly rollouts: readonly string[] }[];
  /** What could not be compared, and why. */
  readonly unknown: readonly string[];
}

/** A change with the objects behind it, for rules. */
export interface Compared extends Pair {
  readonly change: Change;
  /** Its targeting changed while its targets cannot be listed. */
  readonly retargeted: boolean;
}

interface Context {
  /** The changed files at or below a path. */
  readonly below: ReadonlyMap<string, readonly string[]>;
  /** What takes the place of a deleted deployment. */
  readonly successor: (owner: Owner, deployment: Deployment) => string | undefined;
}

const editCache = cached((_: object) => new WeakMap<object, FieldEdit[]>());

function whyUnknown(owner: Owner | undefined): string | undefined {
  const { unknown, remedy, error } = owner?.rollout ?? {};
  return owner?.deployments
    ? undefined
    : error
      ? `the controller stops, as ${error}`
      : unknown && `${unknown}; ${remedy}`;
}

function compare(pair: Pair, { below, successor }: Context): Compared {
  const { owner, before, after, blind, created, deleted, kept } = pair;
  const edits = kept.flatMap(([old, now]) => {
    const files = unique(now.inputs?.flatMap((input) => below.get(input) ?? []) ?? []);
    return [
      ...remember(editCache(old.value), now.value, () => editsBetween(old.value, now.value)),
      ...files.map((file) => ({ path: `files[${JSON.stringify(file)}]`, before: '(content)', after: '(content)' })),
    ].map((edit) => ({ target: now.name, edit }));
  });
  const changed = unique(edits.map(({ target }) => target));
  const [old, now] = [before?.rollout, after?.rollout];
  const comparable = old && now && !old.error && !now.error;
  const edges = old && now ? edgeChanges(old, now) : [];
  const moves = comparable ? movesOf(pair, old, now, edges) : [];
  const controls = comparable && (blind || kept.length > 0) ? controlChanges(old, now) : [];
  const targeting = before && after ? editsBetween(before.targeting, after.targeting) : [];

  const isBlind = blind || Boolean(before?.opaque);
  const isExplained = !isBlind && [created, deleted, changed, moves, controls, edges].some(({ length }) => length > 0);
  const own =
    before && after ? [...editsBetween(before.settings, after.settings), ...(isExplained ? [] : targeting)] : [];
  const strays = after?.keepsStrays ? deleted : [];
  const radii = defined({ before: old && blastRadiusOf(old), after: now && blastRadiusOf(now) });
  const touched = new Set([...changed, ...created.map(({ name }) => name)]);
  const isCanary = owner.kind === 'Rollout';
  const rolls = isCanary
    ? edits.some(({ edit }) => edit.path.startsWith('spec.template'))
    : touched.size > 0 && owner.kind !== 'Application';
  const change: Change = defined({
    kind: owner.kind,
    name: owner.name,
    namespace: owner.namespace,
    file: owner.document.file,
    status: !before ? 'created' : after ? 'changed' : 'deleted',
    unknown: whyUnknown(after) ?? whyUnknown(before),
    created: created.map(({ name }) => name),
    deleted: (strays.length > 0 ? [] : deleted).map((item) =>
      defined({ name: item.name, cascades: item.cascades, replacedBy: successor(owner, item) }),
    ),
    abandoned: strays.map(({ name }) => name),
    changed,
    fields: gathered([...edits, ...own.map((edit) => ({ target: '', edit }))]),
    moves,
    controls,
    edges,
    blastRadius: (radii.before ?? radii.after) && radii,
    order: now && rolls && !now.error ? turnsOf(now, blind || isCanary ? undefined : touched) : [],
  });
  return {
    ...pair,
    change,
    retargeted: isBlind && targeting.some(({ path }) => !/^(spec\.strategy|rolloutStrategy|dependsOn)/.test(path)),
  };
}

function isChanged({ change }: Compared): boolean {
  const { status, created, deleted, abandoned, fields, moves, controls, edges, order } = change;
  return (
    status !== 'changed' ||
    [created, deleted, abandoned, fields, moves, controls, edges, order].some(({ length }) => length > 0)
  );
}

/** A root rolls the edits to its children's own manifests, wave by wave. */
function withRootOrder(all: readonly Compared[]): Compared[] {
  const isEdited = ({ after, change: { status, fields, kind, created, deleted, controls } }: Compared): boolean =>
    Boolean(after) &&
    (status === 'created' ||
      fields.some(({ path }) => !path.startsWith('files')) ||
      (kind === 'ApplicationSet' && created.length + deleted.length + controls.length > 0));
  const children = groupBy(all.filter(isEdited), ({ owner }) => owner.parent?.name);
  return all.map((item) => {
    const rollout = item.after?.rollout;
    if (rollout?.kind !== 'AppOfApps') return item;
    const touched = new Set(children.get(rollout.name)?.map(({ owner }) => owner.name));
    return { ...item, change: { ...item.change, order: turnsOf(rollout, touched) } };
  });
}

function successorsIn(pairs: readonly Pair[]): Context['successor'] {
  const key = ({ kind }: Owner, { name, identity }: Deployment): string =>
    `${kind === 'FleetBundle' ? name : ''}\0${identity}`;
  const arrivals = new Map<string, string>();
  for (const { owner, created } of pairs)
    for (const item of created)
      if (item.identity) arrivals.set(key(owner, item), owner.kind === 'FleetBundle' ? owner.name : item.name);
  return (owner, deployment) => arrivals.get(key(owner, deployment));
}

export function compareRepositories(
  sides: Sides,
  only: Glob,
): Changes & { readonly mayDelete: boolean; readonly compared: readonly Compared[] } {
  const { before, after } = sides;
  const files = changedFiles(before, after, sides.candidates);
  const below = new Map<string, string[]>([['', files]]);
  for (const file of files) for (let path = file; path !== ''; path = parentPath(path)) append(below, path, file);
  const pairs = pairsOf(before, after);
  const context = { below, successor: successorsIn(pairs) };
  const isSelected = (owner: Owner | undefined): boolean =>
    owner !== undefined && after.isSelected(owner.document.file);
  const selected = withRootOrder(
    Array.from(tracked('comparing object', pairs), (pair) => compare(pair, context)),
  ).filter((item) => only(item.owner.name) && (isSelected(item.before) || isSelected(item.after)));
  // A file that cannot be applied takes nothing with it: the controller fails on it and prunes nothing.
  const unreadable = new Set(
    [...syntaxFaults(after), ...misspeltKinds(after).map(({ document }) => document)].map(({ file }) => file),
  );
  const changed = selected.filter(
    (item) => isChanged(item) && (item.after || !unreadable.has(item.owner.document.file)),
  );
  const newPlacesOf = possibleNewPlaces(sides, pairs);
  const perhapsMoved = changed.filter((item) => newPlacesOf(item).length > 0);
  const compared = changed.filter((item) => newPlacesOf(item).length === 0);
  const restrategized = compared
    .filter(hasNewStrategy)
    .filter(
      ({ before, after }) =>
        before && after?.rollout?.strategy && before.rollout?.gate?.step === after.rollout.gate?.step,
    );
  return {
    changes: compared.map(({ change }) => change),
    sharedStrategies: [...groupBy(restrategized, ({ owner }) => owner.rollout?.strategy ?? '')]
      .filter(([, users]) => users.length > 1)
      .map(([strategy, users]) => ({ strategy, rollouts: users.map(({ owner }) => owner.name) })),
    unknown: [
      ...submoduleUnknowns(sides, changed.length > 0 || files.some(isDeployable)),
      ...perhapsMoved.map((item) => perhapsMovedText(item, newPlacesOf(item))),
      ...unknownsOf(
        sides,
        selected.map(({ change }) => change),
        below,
      ),
    ],
    mayDelete:
      perhapsMoved.some(({ change }) => change.deleted.some(({ cascades }) => cascades)) ||
      hidesDeletion(sides, files) ||
      compared.some(({ retargeted, after, before }) => retargeted && before?.template.cascades && !after?.keepsStrays),
    compared,
  };
}
