import { quote } from '../base/text';
import type { PendingGate } from '../model/intent';
import { printable } from './terminal';

/** What to commit for each bundle that waits at a gate. */
export function gateLines(gates: readonly (PendingGate & { readonly file: string })[]): string[] {
  return gates.map(({ file, step, digest }) =>
    printable(
      `${file} awaits approval of step ${quote(step)}. To give it, set approved: { ${/^[a-z]\w*$/i.test(step) ? step : quote(step)}: '${digest}' }`,
    ),
  );
}
