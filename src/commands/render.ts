import { maskResource, maskValues } from '../analysis/resources/masking';
import { type RenderedTarget, renderTargets } from '../analysis/resources/targets';
import { cached } from '../base/data';
import { nameGlob } from '../base/glob';
import type { ShownTarget } from '../output/render-text';
import { explainValues } from '../render/helm/values';
import { nameFilterOf, type ReadOptions, readRepository, warnAboutUnmatchedNames } from './read';

export interface RenderOptions extends ReadOptions {
  /** Gives each target's Helm values in place of its resources. */
  readonly values?: boolean;
  readonly showSecrets?: boolean;
}

/** What each target deploys. */
export function render(options: RenderOptions): ShownTarget[] {
  const { values: showsValues, showSecrets } = options;
  const masked = cached((resources: readonly unknown[]) => (showSecrets ? resources : resources.map(maskResource)));
  const show = ({ resources, values, ...target }: RenderedTarget): ShownTarget => {
    if (!showsValues) return { ...target, resources: resources && masked(resources) };
    const releases = values.map(({ release, layers, unknown }) => {
      const explained = explainValues(layers());
      return {
        release,
        unknown,
        origins: explained.origins,
        values: showSecrets ? explained.values : maskValues(explained.values),
      };
    });
    return { ...target, releases };
  };
  // Here a glob may also name a single target, which the usual warning does not know about.
  const repository = readRepository({ ...options, only: undefined });
  const targets = renderTargets(repository, nameFilterOf(options));
  const unmatched = options.only?.filter((pattern) => !targets.some(({ name }) => nameGlob(pattern)(name)));
  warnAboutUnmatchedNames({ ...options, only: unmatched }, [repository]);
  return targets.map(show);
}
