// Keeps the state in the fragment of the URL, so that a view survives a reload and can be shared.

import { markablesOf } from '../analysis/report/marks';
import { MARKS } from '../analysis/report/what-if';
import type { State } from './state';

const FIRST_INSTALL = 'first-install';

function fragmentOf({ choices, selection }: State): string {
  const { firstInstall, marks, failingNodes, approved } = choices;
  const entries = [
    ...(firstInstall ? [['mode', FIRST_INSTALL]] : []),
    ...[...marks].map(([name, mark]) => [mark, name]),
    ...[...failingNodes].map(({ id }) => ['failing-node', id]),
    ...[...approved].map((name) => ['approve', name]),
    ...(selection ? [['select', selection.id]] : []),
  ];
  return new URLSearchParams(entries).toString();
}

/** A fragment may be damaged, or be from another report. What this one does not have is left out. */
function restore(state: State, fragment: string): void {
  const { model } = state;
  const entries = new URLSearchParams(fragment);
  const gates = new Set(model.gates.map((gate) => model.gateName(gate)));
  const marks = MARKS.flatMap((mark) => entries.getAll(mark).map((name) => [name, mark] as const));
  const nodesAt = (key: string) => entries.getAll(key).flatMap((id) => model.nodes.get(id) ?? []);
  state.choose({
    firstInstall: entries.get('mode') === FIRST_INSTALL,
    marks: new Map(marks.filter(([name]) => markablesOf(model).has(name))),
    failingNodes: new Set(nodesAt('failing-node')),
    approved: new Set(entries.getAll('approve').filter((name) => gates.has(name))),
  });
  state.select(nodesAt('select').find(({ junction }) => !junction));
}

function save(state: State): void {
  const url = new URL(location.href);
  url.hash = fragmentOf(state);
  try {
    history.replaceState(null, '', url);
  } catch {
    // A sandboxed frame may not change its URL. The page works without it.
  }
}

/** Call it once the views are in the document. */
export function keepInFragment(state: State): void {
  const follow = (): void => {
    const fragment = location.hash.slice(1);
    const section = document.getElementById(fragment);
    if (!section) restore(state, fragment);
    section?.scrollIntoView();
    save(state);
  };
  if (location.hash) follow();
  addEventListener('hashchange', follow);
  state.watch(['marks', 'selection'], () => save(state));
}
