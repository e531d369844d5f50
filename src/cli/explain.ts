import { InputError } from '../base/errors';
import { didYouMean, quote } from '../base/text';
import { RULES, RULES_BY_ID } from '../lint/rules';
import { ruleList, rulePage } from '../output/rule-page';
import { jsonText } from '../output/terminal';

export function run(id: string | undefined, { format }: { readonly format: string }): number {
  const rule = id === undefined ? undefined : RULES_BY_ID.get(id);
  if (id !== undefined && !rule)
    throw new InputError(
      `there is no rule ${quote(id)}; ${didYouMean(id, RULES_BY_ID.keys())}\`waves explain\` lists them`,
    );
  const rules = (rule ? [rule] : RULES).map(
    ({ id, severity, summary, consequence, fix, details, upstream, examples }) => ({
      id,
      severity,
      summary,
      consequence,
      fix,
      details,
      upstream,
      examples: examples(),
    }),
  );
  process.stdout.write(format === 'json' ? jsonText({ rules }) : rule ? rulePage(rule) : ruleList(RULES));
  return 0;
}
