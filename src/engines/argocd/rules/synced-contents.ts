import { cached, unique } from '../../../base/data';
import type { Rendered } from '../../../model/rendering';
import type { Repository } from '../../../model/repository';
import { renderedOf } from '../../../repository/placements';
import { type Contents, contentsOf } from '../contents';
import { ApplicationRenderable } from '../render/targets';

export function isApplication<T extends Rendered>(item: T): item is T & { readonly renderable: ApplicationRenderable } {
  return item.renderable instanceof ApplicationRenderable;
}

/** What each Application syncs. Applications that sync the same resources are listed once. */
export const distinctContents = cached((repository: Repository): Contents[] =>
  unique(
    renderedOf(repository)
      .filter(isApplication)
      .map(({ renderable, rendering }) => contentsOf(repository, renderable, rendering)),
  ),
);
