import { dirname, join } from 'node:path';
import { isData, mapValues } from '../base/data';
import { InputError } from '../base/errors';
import type { Source } from '../base/position';
import { quote } from '../base/text';
import { parseOrThrow } from '../kube/parse-file';
import { readPolicies, rejectEmptyPolicyKeys } from '../model/policy';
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

/** YAML 1.1 reads an unquoted `off` as false. This turns it back into text in `rules`. */
function withOffAsText(raw: unknown): unknown {
  if (!isData(raw) || !isData(raw.rules)) return raw;
  const rules = mapValues(raw.rules, (value) => (value === false ? 'off' : value));
  return { ...raw, rules };
}

/** Parses and checks a waves.yaml. `path` is absolute, and `name` is used in error messages. */
export function readConfiguration(path: string, name: string, text: string): Configuration {
  const [document, second] = parseOrThrow(name, text);
  if (second) throw new InputError('waves.yaml must be one document', second.locate([]));
  if (!document) return { settings: {}, folder: dirname(path) };
  const settings = conformOrThrow<Settings>('waves', withOffAsText(document.raw), document);
  for (const [controller, version] of Object.entries(settings.versions ?? {})) {
    if (!VERSION.test(version ?? ''))
      throw new InputError(
        `${quote(version)} is not a version; write it like "3.2" or "3.2.1"`,
        document.locate(['versions', controller]),
      );
  }
  if (settings.policies) {
    rejectEmptyPolicyKeys(document.raw, document);
    readPolicies(settings, document);
  }
  return { settings, folder: dirname(path), source: document };
}
