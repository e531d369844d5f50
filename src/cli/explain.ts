import { explain } from '../commands/explain';
import { explainJson, jsonText } from '../output/json-v1';
import { ruleList, rulePage } from '../output/rule-page';

/** A rule's page links to the manual from docs/rules/, which means nothing in a terminal. */
const withLinksFromTop = (page: string): string => page.replaceAll('](../', '](docs/');

export function run(id: string | undefined, { format }: { readonly format: string }): number {
  const rules = explain(id);
  if (format === 'json') process.stdout.write(jsonText(explainJson(rules)));
  else process.stdout.write(id === undefined ? ruleList(rules) : withLinksFromTop(rulePage(rules[0])));
  return 0;
}
