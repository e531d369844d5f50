// Gives lowering the entries of releases.yaml.

import { existsSync } from 'node:fs';
import { remember } from '../base/data';
import { at, keyOf, type Site } from '../base/position';
import type { Problem } from '../model/finding';
import type { ReleaseContext } from '../model/releasing';
import { isOutside, readText, realPath, relativePath } from '../repository/disk';
import { type ParsedReleases, parseReleases, recordIn } from '../repository/releases-file';
import type { Destination } from './output-folder';
import type { Compiled } from './staging';

/** What a command that writes releases.yaml asks of synth. */
export interface ReleaseRequest {
  /** It only wants to know what is declared. Nothing is checked, and nothing will be written. */
  readonly isDescribing?: boolean;
  /** The text to use in place of each file, by its absolute path. */
  readonly proposed?: Readonly<Record<string, string>>;
}

interface OpenFile extends ParsedReleases {
  readonly text: string;
  readonly usedKeys: Set<string>;
}

/** The releases.yaml files of one synth. */
export class ReleaseStore {
  private readonly files = new Map<string, OpenFile>();
  private readonly misplaced: Problem[] = [];

  constructor(
    private readonly destination: Destination,
    private readonly request: ReleaseRequest = {},
  ) {}

  private nameOf(path: string): string {
    return relativePath(this.destination.root, path);
  }

  /** Reads a file, whether or not a unit uses it. `site` is where the user named it. */
  read(givenPath: string, site: Site, deployedFolders: readonly string[] = []): OpenFile {
    const path = realPath(givenPath);
    return remember(this.files, path, () => {
      const name = this.nameOf(path);
      if ([this.destination.output, ...deployedFolders].some((folder) => !isOutside(relativePath(folder, path))))
        this.misplaced.push({
          rule: 'synth/invalid',
          site,
          message: `${name} is in a folder whose files are deployed`,
          consequence: 'A controller would try to read it as a manifest.',
          fix: 'keep it outside the output folder and the YAML source, such as at the top of the repository',
          isFatal: true,
        });
      const text = this.request.proposed?.[path] ?? (existsSync(path) ? readText(path, name) : '');
      return { ...parseReleases(name, text), text, usedKeys: new Set<string>() };
    });
  }

  /** The entry of one unit. */
  open(givenPath: string, key: string, site: Site, deployedFolders?: readonly string[]): ReleaseContext {
    const path = realPath(givenPath);
    const file = this.read(path, site, deployedFolders);
    file.usedKeys.add(key);
    return {
      file: relativePath(this.destination.output, path),
      fileName: this.nameOf(path),
      key,
      record: recordIn(file, key).record,
      isDescribing: Boolean(this.request.isDescribing),
    };
  }

  /** Adds to some output the files that it was lowered from. Call it once every unit has been lowered. */
  addTo(compiled: Compiled): Compiled {
    const texts = [...this.files].map(
      ([path, { text }]) => [relativePath(this.destination.output, path), text] as const,
    );
    return {
      ...compiled,
      problems: [...compiled.problems, ...this.problems()],
      releaseFiles: new Map(texts),
      isOnlyDescribed: this.request.isDescribing,
    };
  }

  private problems(): Problem[] {
    const unused = [...this.files.values()].flatMap(({ units, document, usedKeys }) =>
      Object.keys(units).flatMap((key): Problem[] => {
        if (!document || usedKeys.has(key)) return [];
        return [
          {
            rule: 'release/unused',
            site: keyOf(at(document, 'units', key)),
            message: `${document.file} has an entry for ${key}, which does not use it`,
          },
        ];
      }),
    );
    return [...this.misplaced, ...unused];
  }
}
