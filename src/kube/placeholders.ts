import { stringsIn } from '../base/data';
import type { Chunk, SyntaxFault } from '../yaml/read';

/**
 * What an installer or a shell fills in: `<TOKEN>`, `${VAR}`, `$(VAR)`, `$VAR`, `__VAR__`, `%VAR%`, `@VAR@`, `#{VAR}`,
 * `%{VAR}`, and anything between `[% %]`, `{% %}` or `<% %>`.
 */
const PLACEHOLDER =
  /<[A-Za-z][\w .-]*>|[$#%]\{[^}]*\}|\$\([A-Za-z_]\w*\)|\$[A-Z][A-Z_\d]{2,}|(__|%|@)[A-Z][A-Z_\d]+\1|[[{<]%.{1,200}?%[\]}>]/;

/** Gaps that only count inside a value, since comments and scripts hold the same: `[[ x ]]`, `((x))`, and words such as CHANGEME. */
const BLANK_TO_FILL =
  /\[\[.{1,200}?\]\]|\(\(.{1,200}?\)\)|(?<![A-Za-z])((CHANGE|REPLACE|FIX|SET|EDIT)[-_ ]?(ME|THIS)|PLACEHOLDER|TODO|TBD|X{3,}|(YOUR|REPLACE|INSERT)[-_][A-Z]+)(?![a-z])/;

/** A Kubernetes name has no capitals, so `APP_NAME` or `APPNAME` is meant to be replaced, where `Web_App` is a mistake. */
const NAME_TO_FILL = /(?<![A-Za-z])[A-Z][A-Z\d]*(_[A-Z\d]+)+(?![a-z])|^[A-Z][A-Z\d-]{4,}$/;

/** What Helm, Jinja, ytt or ERB would render. An ApplicationSet's own templates never start a line. */
const TEMPLATE =
  /\{\{-?\s*[^}]*(\.Values|\.Release|\.Chart|\binclude\b)|^\s*\{\{-?\s*(if|range|with|define|end|\/\*)|^\s*\{%|^\s*#@|<%/m;

/** Whether any text in `value` is yet to be filled in. `braces` says whether `{{ }}` is such a gap there. */
export function hasPlaceholder(value: unknown, braces: boolean): boolean {
  for (const [text] of stringsIn(value))
    if (PLACEHOLDER.test(text) || BLANK_TO_FILL.test(text) || (braces && text.includes('{{'))) return true;
  return false;
}

/** Whether the name or the namespace of an object is yet to be filled in. */
export function isPlaceholderName(name: unknown): boolean {
  return typeof name === 'string' && (NAME_TO_FILL.test(name) || hasPlaceholder(name, true));
}

/** Whether documents fail to parse only because the file is a template for some other tool. */
export function isUnrendered(file: string, broken: readonly (Chunk & { readonly fault: SyntaxFault })[]): boolean {
  // Blocks of text, such as a templatePatch or Helm values, may hold templates in a file that is none.
  const outsideBlocks = file.replace(/^( *)[^\n]*:\s*[|>][-+\d]*\s*\n(?:\1 [^\n]*\n|\s*\n)*/gm, '');
  const hasGap = ({ text, linesAbove, fault }: (typeof broken)[number]): boolean => {
    const near = text
      .split('\n')
      .slice(Math.max(0, fault.line - linesAbove - 3), fault.line - linesAbove + 1)
      .join('\n');
    return (
      PLACEHOLDER.test(near) ||
      (near.includes('{{') && !/kind["']?:\s*["']?(ApplicationSet|\w*AnalysisTemplate)/.test(text))
    );
  };
  return TEMPLATE.test(outsideBlocks) || broken.every((chunk) => !chunk.fault.limit && hasGap(chunk));
}
