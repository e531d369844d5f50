import type { FieldEdit } from '../../model/change';
import type { IndexedRepository } from '../../repository/repository';
import type { Sides } from '../../repository/sides';
import { editsBetween } from './fields';

/** The edits to those settings of waves.yaml that change what the controllers do, or what counts as a deletion. */
export function settingEdits({ before, after }: Sides): FieldEdit[] {
  const comparedPart = ({ settings: { versions, disposable, ignore } }: IndexedRepository): object => ({
    versions,
    disposable,
    ignore,
  });
  return editsBetween(comparedPart(before), comparedPart(after));
}
