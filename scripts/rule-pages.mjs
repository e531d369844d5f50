// Writes a page for each rule, with what waves really prints for its example.
import { createRequire } from 'node:module';
import { inScratch, put, waves } from './doc-examples.mjs';

const require = createRequire(import.meta.url);

/** The findings of the rule, without the summary or those of other rules. */
function outputOf(rule, { files }) {
  const printed = inScratch((folder) => {
    for (const [path, text] of Object.entries(files)) put(folder, path, text);
    if (files['main.js']) put(folder, 'cdk8s.yaml', 'app: node main.js\n');
    return waves(folder, files['main.js'] ? ['synth'] : rule.compare ? ['diff', 'old', 'new'] : ['lint']);
  });
  return printed
    .split('\n\n')
    .filter((block) => block.split('\n')[0].endsWith(`[${rule.id}]`))
    .join('\n\n');
}

export function rulePages() {
  const rules = require('../build/src/lint/registry.js').allRules();
  const { rulePage } = require('../build/src/output/rule-page.js');
  const fileOf = ({ id }) => `${id.replace('/', '-')}.md`;
  const rows = rules.map(
    (rule) => `| [${rule.id}](${fileOf(rule)}) | ${rule.severity} | ${rule.summary} | ${rule.autofix ? 'yes' : ''} |\n`,
  );
  const index = `# Rules\n\n\`waves explain RULE\` prints the same pages. The last column marks the rules for which [\`waves lint --fix\`](../fix.md) mends some findings.\n\n| id | severity | finds | has a fix |\n| --- | --- | --- | --- |\n${rows.join('')}`;
  return [
    ['docs/rules/README.md', index],
    ...rules.map((rule) => [`docs/rules/${fileOf(rule)}`, rulePage(rule, (example) => outputOf(rule, example))]),
  ];
}
