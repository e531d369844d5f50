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

const datedSchemas = new WeakMap<object, boolean>();

/** Whether any field inside a map or a list has a `since`. Most parts of a manifest have none, and are skipped. */
function hasDatedField({ properties, items, additionalProperties }: Schema): boolean {
  const isDated = (child: Schema | boolean | undefined): boolean =>
    typeof child === 'object' && (child.since !== undefined || hasDatedField(child));
  if (!properties) return isDated(items) || isDated(additionalProperties);
  const known = datedSchemas.get(properties);
  if (known !== undefined) return known;
  // A schema may contain itself.
  datedSchemas.set(properties, true);
  const result = Object.values(properties).some(isDated) || isDated(additionalProperties);
  datedSchemas.set(properties, result);
  return result;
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
      } else if (child && typeof item === 'object' && item !== null && hasDatedField(child)) {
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
