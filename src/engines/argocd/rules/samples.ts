// Files for the examples and near misses of Argo CD's rules.

import type { ExampleFiles } from '../../../model/rule';
import { APPLICATION_SET } from '../../samples';

/** The `strategy` field of the sample set, with all its lines. */
export const STRATEGY_FIELD = / {2}strategy:.*?50%\n/s;

export interface Edit {
  readonly from: string | RegExp;
  readonly to: string;
}

/** The text of the sample set after some edits. An edit that finds nothing to replace is a mistake in the sample. */
export function editedSet(...edits: readonly Edit[]): string {
  let text = APPLICATION_SET;
  for (const { from, to } of edits) {
    const edited = text.replace(from, () => to);
    if (edited === text) throw new Error(`the sample ApplicationSet does not contain ${from}`);
    text = edited;
  }
  return text;
}

/** A repository whose only file is the sample set, after some edits. */
export function setFiles(...edits: readonly Edit[]): ExampleFiles {
  return { 'web.yaml': editedSet(...edits) };
}

export const WITHOUT_STRATEGY: Edit = { from: STRATEGY_FIELD, to: '' };

/** Adds a step after the last one. */
export function addedLastStep(step: string): Edit {
  return { from: '  template:\n', to: `        - ${step}\n  template:\n` };
}

/** Adds one line to the set's `spec`. */
export function addedSpecField(field: string): Edit {
  return { from: '  generators:\n', to: `  ${field}\n  generators:\n` };
}

/** An AppProject named shop that allows every repository. `spec` has more lines for its spec, already indented. */
export function project(spec: string): string {
  return `apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata: { name: shop }
spec:
  sourceRepos: ["*"]
${spec}`;
}
