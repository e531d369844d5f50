import type { Document } from '../kube/manifest';
import type { Code, Program } from './program';
import type { Repository } from './repository';

/** What an engine has imported by whole folders. */
export interface FolderImport {
  /** How many units it imported. */
  readonly count: number;
  /** The objects that it has dealt with, which are not imported again. */
  readonly covered: readonly Document[];
  /** The `repoURL` that the app needs for them. */
  readonly repoURL?: string;
  /** Differences to list after all others. */
  readonly closingNotes?: readonly string[];
}

/** An engine's part of `waves import`. Its members are called in this order. */
export interface Importer {
  /** For units that are folders and not single objects. */
  importFolders?(repository: Repository, isWanted: (name: string) => boolean, program: Program): FolderImport;
  /** Declares one object in a chart, and returns false if it has no construct for it. */
  importObject?(document: Document, chart: Code, program: Program): boolean;
  /** Lists differences that follow from all the imported objects together. */
  finish?(repository: Repository, imported: readonly Document[], program: Program): void;
}
