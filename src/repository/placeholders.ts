import { stringsIn } from '../core/data';
import type { Chunk, SyntaxFault } from '../core/yaml-read';

/** What an installer or a shell fills in: `<TOKEN>`, `${VAR}`, `$(VAR)`, `$VAR`, `__VAR__`, `%VAR%` or `@VAR@`. */
const PLACEHOLDER = /<[A-Za-z][\w .-]*>|\$\{[^}]*\}|\$\([A-Za-z_]\w*\)|\$[A-Z][A-Z_\d]{2,}|(__|%|@)[A-Z][A-Z_\d]+\1/;

/** What Helm, Jinja, ytt or ERB would render. An ApplicationSet's own templates never start a line. */
const TEMPLATE =
  /\{\{-?\s*[^}]*(\.Values|\.Release|\.Chart|\binclude\b)|^\s*\{\{-?\s*(if|range|with|define|end|\/\*)|^\s*\{%|^\s*#@|<%/m;

/** Whether any text in `value` is yet to be filled in. `braces` says whether `{{ }}` is such a gap there. */
export function hasPlaceholder(value: unknown, braces: boolean): boolean {
  for (const [text] of stringsIn(value)) if (PLACEHOLDER.test(text) || (braces && text.includes('{{'))) return true;
  return false;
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
