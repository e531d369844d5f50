import { dirname, join } from 'node:path';
import { dig, isData, mapValues } from '../base/data';
import { InputError } from '../base/errors';
import type { Source } from '../base/position';
import { quote } from '../base/text';
import { parseOrThrow } from '../kube/parse-file';
import { conformOrThrow } from '../model/schema-faults';
import type { Settings } from '../model/settings';
import { VERSION } from '../model/versions';
import { gitTopLevel, isFile, upwards } from './disk';

export interface Configuration {
  readonly settings: Settings;
  /** The absolute folder that its paths start from. */
  readonly folder: string;
  readonly source?: Source;
}

/** The nearest waves.yaml at or above `start`, within its Git checkout. */
export function findSettingsFile(start: string): string | undefined {
  const top = gitTopLevel(start);
  for (const folder of upwards(start)) {
    const file = ['waves.yaml', 'waves.yml'].map((name) => join(folder, name)).find(isFile);
    if (file || folder === top) return file;
  }
  return undefined;
}

export function readConfiguration(path: string, name: string, text: string): Configuration {
  const [document, second] = parseOrThrow(name, text);
  if (second) throw new InputError('waves.yaml must be one document', second.locate([]));
  if (!document) return { settings: {}, folder: dirname(path) };
  // Without quotes, YAML 1.1 reads `off` as false.
  const rules = dig(document.raw, 'rules');
  const raw = isData(rules)
    ? { ...(document.raw as object), rules: mapValues(rules, (value) => (value === false ? 'off' : value)) }
    : document.raw;
  const settings = conformOrThrow<Settings>('waves', raw, document);
  for (const [controller, version] of Object.entries(settings.versions ?? {})) {
    if (!VERSION.test(version ?? ''))
      throw new InputError(
        `${quote(version)} is no version; write it like "3.2" or "3.2.1"`,
        document.locate(['versions', controller]),
      );
  }
  return { settings, folder: dirname(path), source: document };
}
