import { digText, type Path } from '../base/data';
import { type Position, positionOf, type Site, type Source } from '../base/position';
import type { ControllerInfo } from './controller';
import { conform, type Leniency, type SchemaFault } from './schema';

function groupOfApiVersion(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
}

/** The target whose chart, kustomization or other revision made a document. */
export interface RenderedBy {
  /** The target's name. */
  readonly name: string;
  /** Tells the target apart from others with that name. */
  readonly id: string;
  /** The Chart.yaml or the kustomization, if it is in this repository. */
  readonly file?: string;
  /** What made the object that declares the target. */
  readonly parent?: RenderedBy;
}

export interface DocumentOptions {
  readonly ownOptions?: readonly string[];
  readonly renderedBy?: RenderedBy;
  readonly isFromTemplate?: boolean;
  readonly isFromConstruct?: boolean;
}

/** One parsed document of a file, or of what helm or kustomize printed. */
export class Document implements Source {
  /** The API group: `''` for `v1`. */
  readonly group: string;
  readonly kind: string;
  readonly name: string;
  readonly namespace: string | undefined;
  readonly subject: string;
  /** Identifies the object in the repository. Only a duplicate in the same file has the same id. */
  readonly id: string;
  readonly ownOptions?: readonly string[];
  /** Set if no file has the document as it is. */
  readonly renderedBy?: RenderedBy;
  /** Helm printed it. */
  readonly isFromTemplate?: boolean;
  /** A construct of waves made it, in this run of synth. */
  readonly isFromConstruct?: boolean;

  constructor(
    /** For a rendered document, this is the template or the file that it was made from. */
    readonly file: string,
    /** The parsed value, which may have any shape. */
    readonly raw: unknown,
    readonly locate: (path: Path, part?: 'key') => Position,
    { ownOptions, renderedBy, isFromTemplate, isFromConstruct }: DocumentOptions = {},
  ) {
    this.ownOptions = ownOptions;
    this.renderedBy = renderedBy;
    this.isFromTemplate = isFromTemplate;
    this.isFromConstruct = isFromConstruct;
    const apiVersion = digText(raw, 'apiVersion');
    this.group = groupOfApiVersion(apiVersion ?? '');
    this.kind = apiVersion === undefined ? '' : (digText(raw, 'kind') ?? '');
    this.name = digText(raw, 'metadata', 'name') ?? digText(raw, 'metadata', 'generateName') ?? '';
    this.namespace = digText(raw, 'metadata', 'namespace');
    this.subject = this.kind ? `${this.kind} ${this.name}`.trim() : file;
    this.id = `${this.subject} ${this.namespace ? `in ${this.namespace} ` : ''}${file}${renderedBy ? ` for ${renderedBy.id}` : ''}`;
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

/** What `lint --fix` must know about a field before it puts it into effect. Each tests its keys, joined by dots. */
export interface FieldRoles {
  /** It decides when, or in which order, targets get a release. */
  readonly orders?: RegExp;
  /** It gives running resources their names or their namespace. */
  readonly names?: RegExp;
  /** It plays no part in which resources a target has. */
  readonly rendersNothing?: RegExp;
  /** It chooses the version of a source. */
  readonly versions?: RegExp;
  /** It lets the controller delete running resources. The tested text ends in `=` and the value. */
  readonly deletes?: RegExp;
}

export interface KindOptions {
  readonly controller: ControllerInfo;
  /** Such as `apps/v1`. It is empty for a file that is not a Kubernetes object. */
  readonly apiVersion: string;
  readonly name: string;
  /** The name of its file in schemas/, without `.schema.json`. */
  readonly schema: string;
  readonly leniency?: Leniency;
  /** If it is less than the 253 characters that Kubernetes allows. */
  readonly longestName?: number;
  /** Top-level fields that the schema lacks, and that do no harm. */
  readonly toleratedFields?: readonly string[];
  /** Fields that synth writes for a strategy unless it is told not to, each with the advice for turning it off. */
  readonly defaultedFields?: ReadonlyMap<string, string>;
  /** Its controller has a `{{ }}` syntax of its own, so braces that break the YAML are a mistake and not a placeholder. */
  readonly hasOwnTemplates?: boolean;
  /** Whether the controller itself fills in the `{{ }}` at a path. */
  readonly isTemplate?: (path: Path) => boolean;
  readonly fieldRoles?: FieldRoles;
  /** An object of this kind makes its controller deploy other objects. */
  readonly deploysOthers?: boolean;
  /** In `synth` the findings on such an object are at most warnings, because earlier releases did not check it. */
  readonly onlyWarnsInSynth?: boolean;
  /** `diff` sees an edit to such an object through the units, so the edit does not also count as one to its file. */
  readonly isComparedThroughUnits?: boolean;
}

/** A kind of document that an engine reads. */
export class Kind<T> {
  readonly controller: ControllerInfo;
  readonly group: string;
  readonly name: string;
  readonly schema: string;
  private readonly manifests = new WeakMap<Document, Manifest<T>>();

  constructor(readonly options: KindOptions) {
    this.controller = options.controller;
    this.group = groupOfApiVersion(options.apiVersion);
    this.name = options.name;
    this.schema = options.schema;
  }

  has(document: Document): boolean {
    return document.kind === this.name && document.group === this.group;
  }

  read(document: Document): Manifest<T> {
    const known = this.manifests.get(document);
    if (known) return known;
    const { value, faults } = conform<T>(this.schema, document.raw, this.options.leniency);
    const manifest = { document, kind: this, value, faults };
    this.manifests.set(document, manifest);
    return manifest;
  }
}

/** An object that is written outside this repository. Every position in it is `site`, which leads to it. */
export function documentAt(site: Site, raw: unknown): Document {
  return new Document(site.source.file, raw, () => positionOf(site));
}

/** A document that no file has, and at which no finding points. */
export function unplacedDocument(raw: unknown): Document {
  return new Document('', raw, () => ({ file: '', line: 1, column: 1 }));
}
