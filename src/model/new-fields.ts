import type { Data, Path } from '../base/data';
import { isData } from '../base/data';
import type { Site } from '../base/position';
import type { ControllerInfo } from '../kube/controller';
import type { Schema } from '../kube/schema';
import { childSchema, schemaNamed } from '../kube/schema';
import type { Report } from './finding';
import type { Settings } from './settings';
import { isOlderThan, newerThanModelled, upgradeAdvice, versionSource } from './versions';

// Fields that are newer than the controller which waves.yaml names.

export interface NewField {
  readonly path: Path;
  readonly since: string;
}

/** The fields of `value` that the configured controller lacks, without the fields inside those. */
export function tooNewFields(
  value: unknown,
  schemaName: string,
  settings: Settings,
  controller: ControllerInfo,
): NewField[] {
  const found: NewField[] = [];
  const path: (string | number)[] = [];
  const visit = (collection: object, schema: Schema): void => {
    for (const key of Array.isArray(collection) ? collection.keys() : Object.keys(collection)) {
      const child = childSchema(schema, key);
      const item = (collection as Data)[key];
      if (child?.since && isOlderThan(settings, controller, child.since)) {
        found.push({ path: [...path, key], since: child.since });
      } else if (child && typeof item === 'object' && item !== null) {
        path.push(key);
        visit(item, child);
        path.pop();
      }
    }
  };
  if (isData(value)) visit(value, schemaNamed(schemaName));
  return found;
}

export function newFieldReport(
  site: Site,
  field: string,
  since: string,
  settings: Settings,
  controller: ControllerInfo,
): Report {
  const message = `${field} needs ${controller.title} ${since}, and ${versionSource(settings, controller)}`;
  const fix = `remove the field, or ${upgradeAdvice(controller, since)}`;
  if (!newerThanModelled(settings, controller)) return { site, message, fix };
  return {
    site,
    message,
    fix,
    severity: 'info',
    consequence:
      'waves knows that version only from its previews, which do not have the field. A controller without the field drops it.',
  };
}
