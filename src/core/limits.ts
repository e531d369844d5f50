/** Bounds on input, far above real use. docs/limits.md lists them. */
export const LIMITS = {
  /** Bytes in one YAML or JSON file. */
  fileBytes: 32 * 1024 * 1024,
  /** Levels of maps and lists in one document. */
  nesting: 100,
  /** Values that aliases may add to one document. */
  aliasValues: 1_000_000,
} as const;
