// What a rule offers to `lint --fix`.
import { dig, type Path } from '../base/data';
import type { Splice } from '../base/splices';
import { quote } from '../base/text';
import type { ScalarValue, YamlEdit } from '../yaml/edit';

/** The one right answer to a report. src/lint/fix/ tries it before anything offers it to the user. */
export interface Proposal {
  /** What it does, as an instruction with no capital letter or full stop. */
  readonly summary: string;
  /** What the controller does differently afterwards, in the same form. */
  readonly effect?: string;
  /** That difference is in when, or in which order, targets get a release. */
  readonly changesRollout?: boolean;
  /** Edits to the document of the report's site. For a document that does not parse, a function of its text. */
  readonly edits: readonly YamlEdit[] | ((text: string) => Splice[]);
  /** Set if it must not be made, because it could rename or delete a workload. It follows "because" in a sentence. */
  readonly whyUnsafe?: string;
  /**
   * Set if it can change which resources a target has, so that it needs a target which waves can render. Another
   * `version` needs that only if the target prunes.
   */
  readonly changesResources?: 'version' | 'any';
}

/** The part of a proposal that says how the rollout changes. */
export function rolloutEffect(effect: string): Pick<Proposal, 'effect' | 'changesRollout'> {
  return { effect, changesRollout: true };
}

/** Replaces the scalar at `path`. There is no proposal without a `value`. */
export function replacement(
  path: Path,
  value: ScalarValue | undefined,
  rest: Partial<Omit<Proposal, 'edits'>> = {},
): Proposal | undefined {
  if (value === undefined) return undefined;
  const summary = typeof value === 'string' ? `write ${quote(value)}` : `write ${value} without quotes`;
  return { summary, edits: [{ type: 'set', path, value }], ...rest };
}

/** Gives the key at `path` another name. */
export function renaming(path: Path, to: string): Pick<Proposal, 'summary' | 'edits'> {
  return { summary: `rename ${quote(path.at(-1))} to ${quote(to)}`, edits: [{ type: 'rename', path, to }] };
}

/** Removes a field or an item, or its parent if that has nothing else. */
export function removal(raw: unknown, path: Path): YamlEdit {
  const parent = path.slice(0, -1);
  return { type: 'remove', path: Object.keys(dig(raw, ...parent) ?? {}).length === 1 ? parent : path };
}
