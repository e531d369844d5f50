// Where a fault in a file of a checkout is reported. A finding can only point at a file of this repository.
import { at, positionOf, type Site, type Source, siteAt } from '../base/position';
import type { Document } from '../kube/manifest';
import { type Checkout, lineIn, ownPath } from './checkout';
import { type RenderFault, stopWith } from './rendering';

/** Points at `entrance`, which leads to a file of another repository or revision, for every value of that file. */
export function standIn(entrance: Site, foreign: Source): Source {
  const { subject, file } = entrance.source;
  return { subject, file, locate: () => positionOf(entrance), standsFor: foreign };
}

/** A line of a file of a checkout. If that file is not in this repository, `entrance` stands for it. */
export function faultSiteIn(checkout: Checkout, file: string, entrance: Site, line = 1, column = 1): Site {
  return lineIn(checkout, file, line, column) ?? at(standIn(entrance, siteAt({ file, line, column }).source));
}

/** The first YAML error of a file of a checkout, if it has one. */
export function syntaxFaultOf(checkout: Checkout, file: string, entrance: Site): RenderFault | undefined {
  const fault = checkout.parse(file).broken[0]?.fault;
  return (
    fault && {
      rule: 'render/failed',
      site: faultSiteIn(checkout, file, entrance, fault.line, fault.column),
      message: `${ownPath(checkout, file) ?? file} is not valid YAML: ${fault.message}`,
      fix: 'correct the YAML',
    }
  );
}

/** The documents of a file of a checkout. It stops at a YAML error, with `fix` if that is given. */
export function documentsOrStop(checkout: Checkout, file: string, entrance: Site, fix?: string): readonly Document[] {
  const fault = syntaxFaultOf(checkout, file, entrance);
  return fault ? stopWith({ ...fault, fix: fix ?? fault.fix }) : checkout.parse(file).documents;
}

/** The file and line of another repository or revision that a site stands for. */
export function foreignPlaceOf({ source, path }: Site): string | undefined {
  const position = source.standsFor?.locate(path);
  return position && `${position.file}:${position.line}`;
}

/** The message of a fault, with its real place if its site only stands for that. */
export function faultText({ site, message }: Pick<RenderFault, 'site' | 'message'>): string {
  const place = foreignPlaceOf(site);
  return place ? `${message} (at ${place} in another repository or revision)` : message;
}
