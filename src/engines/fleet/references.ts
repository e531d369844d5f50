import { digList, digText } from '../../base/data';
import type { DeploymentOptions, FleetYaml } from './types';

/** The bundle's own options, and those of each of its customizations. */
export function optionSetsOf(bundle: FleetYaml): DeploymentOptions[] {
  return [bundle, ...(bundle.targets ?? []), ...(bundle.targetCustomizations ?? [])];
}

export function valuesFilesOf(bundle: FleetYaml): string[] {
  return optionSetsOf(bundle).flatMap(({ helm }) => helm?.valuesFiles ?? []);
}

/** The folders that a Chart.yaml names as `file://` dependencies, relative to the chart's folder. */
export function localDependenciesOf(chart: unknown): string[] {
  return digList(chart, 'dependencies')
    .map((dependency) => digText(dependency, 'repository') ?? '')
    .filter((repository) => repository.startsWith('file://'))
    .map((repository) => repository.slice('file://'.length));
}
