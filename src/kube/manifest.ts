import { digText, type Path } from '../base/data';
import type { Position, Source } from '../base/position';
import type { ControllerInfo } from './controller';
import { conform, type Leniency, type SchemaFault } from './schema';

/** One parsed document of a file. */
export class Document implements Source {
  /** The API group: `''` for `v1`. */
  readonly group: string;
  readonly kind: string;
  readonly name: string;
  readonly namespace: string | undefined;
  readonly subject: string;
  /** Identifies the object in the repository. Only a duplicate in the same file has the same id. */
  readonly id: string;

  constructor(
    readonly file: string,
    /** The parsed value, which may have any shape. */
    readonly raw: unknown,
    readonly locate: (path: Path, part?: 'key') => Position,
    readonly ownOptions?: readonly string[],
  ) {
    const apiVersion = digText(raw, 'apiVersion');
    this.group = apiVersion?.slice(0, Math.max(0, apiVersion.indexOf('/'))) ?? '';
    this.kind = apiVersion === undefined ? '' : (digText(raw, 'kind') ?? '');
    this.name = digText(raw, 'metadata', 'name') ?? digText(raw, 'metadata', 'generateName') ?? '';
    this.namespace = digText(raw, 'metadata', 'namespace');
    this.subject = this.kind ? `${this.kind} ${this.name}`.trim() : file;
    this.id = `${this.subject} ${this.namespace ? `in ${this.namespace} ` : ''}${file}`;
  }
}

/** A document that has been checked against its schema. */
export interface Manifest<T> {
  readonly document: Document;
  /** The value has the types of `T`, even where the document has wrong types. */
  readonly value: T;
  readonly faults: readonly SchemaFault[];
  readonly kind: Kind<T>;
}

/** A kind of document that an engine reads. */
export class Kind<T> {
  private readonly manifests = new WeakMap<Document, Manifest<T>>();

  constructor(
    readonly controller: ControllerInfo,
    readonly group: string,
    readonly name: string,
    readonly schema: string,
    private readonly leniency?: Leniency,
  ) {}

  has(document: Document): boolean {
    return document.kind === this.name && document.group === this.group;
  }

  read(document: Document): Manifest<T> {
    const manifest = this.manifests.get(document) ?? {
      document,
      kind: this,
      ...conform<T>(this.schema, document.raw, this.leniency),
    };
    this.manifests.set(document, manifest);
    return manifest;
  }
}
