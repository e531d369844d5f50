import type * as Yaml from 'yaml';
import { once } from '../base/data';

/**
 * Loads the `yaml` package on first use. Loading it takes longer than checking a small repository,
 * and it is needed only to find positions and to write YAML.
 */
export const yamlLibrary = once((): typeof Yaml => require('yaml'));
