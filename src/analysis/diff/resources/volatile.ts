// Finds the values that a chart makes anew each time it is rendered, such as a random password or the time.
import { cached } from '../../../base/data';
import { pathText } from '../../../base/text';
import type { Files } from '../../../base/tree';
import type { Document } from '../../../kube/manifest';
import type { Job } from '../../../model/job';
import type { Rendering } from '../../../model/rendering';
import type { ValueEdit } from '../../../model/resource-change';
import { RESOURCE, valueEdits } from '../edits';

const FUNCTIONS =
  'rand[A-Z]\\w+|uuidv4|shuffle|gen(?:CA|SelfSignedCert|SignedCert|PrivateKey)\\w*|htpasswd|bcrypt|encryptAES|now|ago';
const CALL = new RegExp(`\\{\\{[^}]{0,400}?(?<![\\w.$])(?:${FUNCTIONS})\\b`);

const callsVolatileFunction = cached((files: Files): boolean =>
  [...files.values()].some((content) => CALL.test(Buffer.from(content).toString('latin1'))),
);

/** Whether two runs of a job may print different things. */
export function mayVary({ tools, layers }: Job): boolean {
  return tools.includes('helm') && layers.some(callsVolatileFunction);
}

/** For each resource, the fields that differed between two renderings of the same inputs. */
export class Volatility {
  private readonly paths = new Map<Document, ReadonlySet<string>>();

  /** Helm prints the resources in the same order each time. */
  learn({ resources }: Rendering, again: Rendering): void {
    if (resources.length !== again.resources.length) return;
    for (const [index, resource] of resources.entries()) {
      const edits = valueEdits(resource.raw, again.resources[index].raw, RESOURCE);
      if (edits.length > 0) this.paths.set(resource, new Set(edits.map(({ path }) => pathText(path))));
    }
  }

  hasRandomName(resource: Document): boolean {
    return this.paths.get(resource)?.has('metadata.name') ?? false;
  }

  /** Whether an edit would be there even without the change. A fixed value that becomes random is a real edit. */
  explains(edit: ValueEdit, before: Document, after: Document): boolean {
    const [wasVolatile, isVolatile] = [before, after].map((side) => this.paths.get(side)?.has(pathText(edit.path)));
    if (wasVolatile && isVolatile) return true;
    // The time may be the same in both renderings of one side.
    const shapeOf = (value: unknown): string => String(value).replace(/\d+/g, '0');
    return Boolean(wasVolatile || isVolatile) && shapeOf(edit.before) === shapeOf(edit.after);
  }
}
