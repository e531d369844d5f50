// Gives the objects of engines that a tool printed their place among the repository's documents.
import { cached, canonical, remember } from '../base/data';
import { Document, type RenderedBy } from '../kube/manifest';
import { mentionsAnEngine } from '../model/engine';
import type { Rendered, Rendering } from '../model/rendering';
import type { FileIndex } from './file-index';

/** A tool prints the keys of an object in the same order each time. */
const textOf = cached((document: Document): string => JSON.stringify(document.raw));

export class Adoption {
  /**
   * By the name of what makes them, their file and their content. So a root that makes itself, or has a copy that
   * installs it, gives each of its children once.
   */
  private readonly documents = new Map<string, Document>();

  constructor(private readonly index: FileIndex) {}

  private readonly isAdopted = cached((printed: Document): boolean => {
    const { options } = this.index;
    const isPrinted = !this.index.isWritten(printed) && !options.ignores?.(printed.file);
    return isPrinted && mentionsAnEngine(options.engines, '', textOf(printed));
  });

  /** The document in a file that a tool printed without any change. */
  private readonly writtenCopy = cached((printed: Document): Document | undefined => {
    const written = this.index.roles().isTemplate(printed.file) ? [] : this.index.documentsIn(printed.file);
    return written.find(
      (other) => other.subject === printed.subject && canonical(other.raw) === canonical(printed.raw),
    );
  });

  /** Replaces each such object with the written document that it equals, or else with one that says what made it. */
  adopt({ renderable, rendering }: Rendered): Rendering {
    const { id, document, targets } = renderable;
    const renderedBy: RenderedBy = {
      name: targets[0]?.name ?? id,
      id,
      file: rendering.tops?.[0],
      parent: document.renderedBy,
    };
    const adopt = (printed: Document): Document => {
      const { file, raw, locate, isFromTemplate } = printed;
      const key = [renderable.subject, file, textOf(printed)].join('\0');
      return (
        this.writtenCopy(printed) ??
        remember(this.documents, key, () => new Document(file, raw, locate, { renderedBy, isFromTemplate }))
      );
    };
    return {
      ...rendering,
      resources: rendering.resources.map((printed) => (this.isAdopted(printed) ? adopt(printed) : printed)),
    };
  }
}
