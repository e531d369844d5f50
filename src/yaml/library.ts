import type * as Yaml from 'yaml';
import { once } from '../base/data';

/** `yaml` takes longer to load than a small repository takes to check, and only positions and output need it. */
export const yamlLibrary = once((): typeof Yaml => require('yaml'));
