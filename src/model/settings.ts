/** The keys of waves.yaml that belong to no engine. Paths are relative to that file. */
export interface Settings {
  /** A file that lists the clusters. It replaces any found in the repository. */
  inventory?: string;
  /** A folder of YAML that `synth` compiles, and that is not itself deployed. */
  source?: string;
  /** Where that goes. Default: dist. */
  output?: string;
  /** Local copies of the repositories that manifests name, by URL. */
  repos?: Record<string, string>;
  /** The controllers' versions, in quotes. Default: the newest that waves models. */
  versions?: Partial<Record<string, string>>;
  /** A severity for each rule that should differ from its default. */
  rules?: Record<string, 'error' | 'warning' | 'info' | 'off'>;
  /** The file of accepted findings. Default: waves-baseline.json at the repository's root. */
  baseline?: string;
  /** Files that are not read, in the syntax of .gitignore. */
  ignore?: string[];
}

export interface BaselineEntry {
  readonly file: string;
  readonly rule: string;
  readonly subject: string;
}

/** The findings that a repository had when it adopted waves. */
export interface Baseline {
  version: number;
  findings: BaselineEntry[];
}
