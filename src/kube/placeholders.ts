import type { Chunk, SyntaxFault } from '../yaml/chunk';

/**
 * Placeholders that an installer or a shell replaces: `<TOKEN>`, `${VAR}`, `$(VAR)`, `$VAR`, `__VAR__`, `%VAR%`, `@VAR@`, `#{VAR}`,
 * `%{VAR}`, and anything between `[% %]`, `{% %}` or `<% %>`.
 */
const PLACEHOLDER =
  /<[A-Za-z][\w .-]*>|[$#%]\{[^}]*\}|\$\([A-Za-z_]\w*\)|\$[A-Z][A-Z_\d]{2,}|(__|%|@)[A-Z][A-Z_\d]+\1|[[{<]%.{1,200}?%[\]}>]/;

/**
 * `[[ x ]]`, `((x))`, and words such as CHANGEME. These are searched for in parsed values only, and not in the text
 * of a file, because comments and scripts often contain them.
 */
const PLACEHOLDER_IN_VALUE =
  /\[\[.{1,200}?\]\]|\(\(.{1,200}?\)\)|(?<![A-Za-z])((CHANGE|REPLACE|FIX|SET|EDIT)[-_ ]?(ME|THIS)|PLACEHOLDER|TODO|TBD|X{3,}|(YOUR|REPLACE|INSERT)[-_][A-Z]+)(?![a-z])/;

/** A Kubernetes name has no capitals. `APP_NAME` and `APPNAME` are placeholders, but `Web_App` is a mistake. */
const PLACEHOLDER_NAME = /(?<![A-Za-z])[A-Z][A-Z\d]*(_[A-Z\d]+)+(?![a-z])|^[A-Z][A-Z\d-]{4,}$/;

/** Template syntax of Helm, Jinja, ytt or ERB. A controller's own templates never start a line. */
const OTHER_TOOL_TEMPLATE =
  /\{\{(?:(?!\{\{)[^}])*(\.Values|\.Release|\.Chart|\binclude\b)|^[^\S\r\n]*(\{\{-?\s*(if|range|with|define|end|\/\*)|\{%|#@)|<%/m;

/** A key whose value is a `|` or `>` block, with the lines of that block. */
const BLOCK_SCALAR = /^( *)(?! )[^\n]*:\s*[|>][-+\d]*\s*\n(?:\1 [^\n]*\n|\s*\n)*/gm;

/** Whether any string in `value` contains a placeholder. `includeBraces` says whether `{{ }}` counts as one. */
export function hasPlaceholder(value: unknown, includeBraces: boolean): boolean {
  if (typeof value === 'string')
    return PLACEHOLDER.test(value) || PLACEHOLDER_IN_VALUE.test(value) || (includeBraces && value.includes('{{'));
  if (typeof value !== 'object' || value === null) return false;
  return Object.values(value).some((item) => hasPlaceholder(item, includeBraces));
}

/** Whether the name or the namespace of an object is a placeholder, or contains one. */
export function isPlaceholderName(name: unknown): boolean {
  return typeof name === 'string' && (PLACEHOLDER_NAME.test(name) || hasPlaceholder(name, true));
}

type BrokenChunk = Chunk & { readonly fault: SyntaxFault };

/** Whether there is a placeholder between two lines above the syntax error and one line below it. */
function hasPlaceholderNearFault({ text, linesAbove, fault }: BrokenChunk, templatedKinds: readonly string[]): boolean {
  const faultIndex = fault.line - linesAbove - 1;
  const nearbyLines = text.split('\n').slice(Math.max(0, faultIndex - 2), faultIndex + 2);
  const nearbyText = nearbyLines.join('\n');
  if (PLACEHOLDER.test(nearbyText)) return true;
  const hasOwnTemplates = templatedKinds.some((kind) => new RegExp(`kind["']?:\\s*["']?${kind}`).test(text));
  return nearbyText.includes('{{') && !hasOwnTemplates;
}

/**
 * Whether documents fail to parse only because the file is a template for some other tool.
 * In the `templatedKinds`, `{{ }}` is the controller's own syntax.
 */
export function isUnrendered(
  fileText: string,
  broken: readonly BrokenChunk[],
  templatedKinds: readonly string[],
): boolean {
  // A block of text, such as a templatePatch or Helm values, may contain a template even if the file is not one.
  const outsideBlocks = fileText.replace(BLOCK_SCALAR, '');
  if (OTHER_TOOL_TEMPLATE.test(outsideBlocks)) return true;
  return broken.every((chunk) => !chunk.fault.limit && hasPlaceholderNearFault(chunk, templatedKinds));
}
