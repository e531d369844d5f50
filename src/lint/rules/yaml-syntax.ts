import { siteAt } from '../../base/position';
import { application, broken, brokenSet } from '../../engines/samples';
import type { Rule } from '../../model/rule';
import { syntaxFaults } from '../../repository/unusable-documents';

export const rule: Rule = {
  id: 'yaml/syntax',
  severity: 'error',
  summary: 'a file of one of our kinds that does not parse',
  consequence: 'The controller cannot read the file, so the sync or the GitRepo that holds it fails whole.',
  fix: 'correct the YAML here or just above; most often it is indentation, a tab, or a missing quote',
  details:
    "Helm templates, and files with an installer's placeholders, are left alone. A document past a [limit](../limits.md) is reported here too.",
  upstream: 'sigs.k8s.io/yaml, with which all three controllers read',
  examples: () => [
    broken('web.yaml', application('web'), '  source:', '   source:'),
    brokenSet('name: "{{.cluster}}"', 'name: {{.cluster}}'),
  ],
  *check(repository) {
    for (const { file, ...fault } of syntaxFaults(repository)) {
      const written = repository.writtenIn(file);
      const { line, column } = written === file ? fault : (repository.parse(written).broken[0]?.fault ?? fault);
      const site = siteAt({ file: written, line, column }, file);
      const limit = {
        message: `this document cannot be read: ${fault.message}`,
        consequence: 'Nothing in it is checked.',
        fix: 'make it smaller, or add the file to `ignore` in waves.yaml',
      };
      yield {
        site,
        about: fault.message,
        ...(fault.limit ? limit : { message: `this is not valid YAML: ${fault.message}` }),
        ...(fault.unquotedTemplate && { fix: 'put the whole value in quotes' }),
      };
    }
  },
};
