import { siteAt } from '../../base/position';
import { application, broken, brokenSet } from '../../engines/samples';
import type { Proposal } from '../../model/autofix';
import type { Rule } from '../../model/rule';
import { syntaxFaults } from '../../repository/unusable-documents';
import { quoteTemplates } from '../../yaml/quote-templates';

const QUOTE_TEMPLATES: Proposal = {
  summary: 'put each value that starts with {{ in quotes',
  effect: 'the controller can read the document, and applies it',
  edits: quoteTemplates,
};

export const rule: Rule = {
  id: 'yaml/syntax',
  severity: 'error',
  summary: 'an Argo or Fleet manifest that is not valid YAML',
  consequence: 'The controller cannot read the file, so the whole sync or GitRepo that contains it fails.',
  fix: 'correct the YAML here or just above; the usual cause is wrong indentation, a tab, or a missing quote',
  details:
    "Helm templates, and files with an installer's placeholders, are not reported. This rule also reports a document that exceeds a [limit](../limits.md).",
  upstream: 'sigs.k8s.io/yaml, which all three controllers use to read YAML',
  examples: () => [
    broken('web.yaml', application('web'), '  source:', '   source:'),
    brokenSet('name: "{{.cluster}}"', 'name: {{.cluster}}'),
  ],
  nearMisses: () => [
    {
      why: 'The file is not valid YAML yet, but it is a template of a Helm chart.',
      files: {
        'apps/Chart.yaml': 'apiVersion: v2\nname: apps\nversion: 1.0.0\n',
        'apps/templates/web.yaml': `{{- if .Values.web }}\n${application('web')}{{- end }}\n`,
      },
    },
  ],
  autofix: {
    description: 'It puts quotes around each value that starts with `{{`, if the document then parses.',
    examples: () => [
      {
        ...brokenSet('name: "web-{{.cluster}}"', 'name: {{.cluster}}-web'),
        repair: ['{{.cluster}}-web', "'{{.cluster}}-web'"],
      },
    ],
  },
  *check(repository) {
    for (const { file, ...fault } of syntaxFaults(repository)) {
      // For a file that synth copied, the finding points into the original.
      const original = repository.writtenIn(file);
      const faultInOriginal = original === file ? undefined : repository.parse(original).broken[0]?.fault;
      const { line, column } = faultInOriginal ?? fault;
      const tooLarge = {
        message: `this document cannot be read: ${fault.message}`,
        consequence: 'Nothing in it is checked.',
        fix: 'make it smaller, or add the file to `ignore` in waves.yaml',
      };
      yield {
        site: siteAt({ file: original, line, column }, file),
        about: fault.message,
        ...(fault.limit ? tooLarge : { message: `this is not valid YAML: ${fault.message}` }),
        ...(fault.unquotedTemplate && { fix: 'put the whole value in quotes' }),
        autofix: fault.limit ? undefined : QUOTE_TEMPLATES,
      };
    }
  },
};
