/** Limits on the size of input. They are far above what real repositories need. docs/limits.md lists them. */
export const LIMITS = {
  /** Bytes in one YAML or JSON file. */
  fileBytes: 32 * 1024 * 1024,
  /** Bytes in the live status that a command is given. */
  statusBytes: 256 * 1024 * 1024,
  /** Levels of maps and lists in one document. */
  nesting: 100,
  /** Values that aliases may add to one document. */
  aliasValues: 1_000_000,
  /** Steps of template work for one ApplicationSet. */
  templateSteps: 20_000_000,
  /** Characters in one text that a template builds. */
  templateText: 4 * 1024 * 1024,
  /** Items in one list that a template builds. */
  templateItems: 1_000_000,
  /** Levels of nested actions, and of templates that call other templates. */
  templateDepth: 250,
  /** Applications of one ApplicationSet. */
  applications: 100_000,
  /** Seconds for one run of helm or kustomize. */
  renderSeconds: 30,
  /** Bytes that one such run prints. */
  renderOutputBytes: 64 * 1024 * 1024,
  /** Bytes of memory that one such run uses. */
  renderMemoryBytes: 2 * 1024 * 1024 * 1024,
  /** Bytes in a chart's archive once it is unpacked. Helm has the same limit. */
  unpackedChartBytes: 100 * 1024 * 1024,
  /** How often a chart or kustomization may be found inside its own output. */
  selfNesting: 5,
  /** Seconds for one download of `waves fetch`. */
  fetchSeconds: 300,
} as const;
