import { explain } from '../commands/explain';
import { explainJson, jsonText } from '../output/json-v1';
import { ruleList, rulePage } from '../output/rule-page';

export function run(id: string | undefined, { format }: { readonly format: string }): number {
  const rules = explain(id);
  if (format === 'json') process.stdout.write(jsonText(explainJson(rules)));
  else process.stdout.write(id === undefined ? ruleList(rules) : rulePage(rules[0]));
  return 0;
}
