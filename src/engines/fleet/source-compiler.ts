import { parentPath } from '../../base/tree';
import type { SourceCompiler } from '../../model/source-editor';
import { FLEET_YAML, isFleetYaml } from './kinds';
import { namedByBundle } from './named-paths';

/** A fleet.yaml is copied as it is, so all that is left to check is the paths that it names. */
export const SOURCE_COMPILER: SourceCompiler = {
  namedPaths: (file, document, listFolder) =>
    isFleetYaml(file) ? namedByBundle(FLEET_YAML.read(document).value, listFolder, parentPath(file)) : [],
};
