import { createHash } from 'node:crypto';
import { unique } from '../base/data';
import type { Position } from '../base/position';
import { keyOf } from '../lint/baseline';
import type { LintOutcome } from '../lint/outcome';
import type { Finding, Severity } from '../model/finding';
import { effectText } from './fix-text';

const levelOf = (severity: Severity): string => (severity === 'info' ? 'note' : severity);

/** Escapes brackets and braces, which SARIF would read as a link and as a placeholder. */
function toMessage(text: string): { text: string } {
  return { text: text.replace(/[[\]\\]/g, '\\$&').replace(/[{}]/g, '$&$&') };
}

function artifactOf(file: string): object {
  return { uri: file.split('/').map(encodeURIComponent).join('/'), uriBaseId: '%SRCROOT%' };
}

function fixesOf({ file, autofix }: Finding): object[] | undefined {
  if (!autofix?.edits) return undefined;
  const replacements = autofix.edits.map(({ line, column, endLine, endColumn, text }) => ({
    deletedRegion: { startLine: line, startColumn: column, endLine, endColumn },
    insertedContent: { text },
  }));
  const description = [autofix.summary, effectText(autofix)].filter(Boolean).join('\n');
  return [
    { description: toMessage(description), artifactChanges: [{ artifactLocation: artifactOf(file), replacements }] },
  ];
}

function locationOf({ file, line, column, length }: Position): object {
  return {
    physicalLocation: {
      artifactLocation: artifactOf(file),
      region: { startLine: line, startColumn: column, endColumn: length && column + length },
    },
  };
}

export function sarif({ findings, rules: known }: LintOutcome, version: string): string {
  const ruleIds = unique(findings.map(({ rule }) => rule));
  const rules = ruleIds.flatMap((id) => known.find((rule) => rule.id === id) ?? []);
  const driver = {
    name: 'waves',
    version,
    rules: rules.map(({ id, summary, consequence, fix, severity }) => ({
      id,
      shortDescription: toMessage(summary),
      fullDescription: toMessage(consequence),
      help: toMessage(fix),
      defaultConfiguration: { level: levelOf(severity) },
    })),
  };
  const results = findings.map((finding) => ({
    ruleId: finding.rule,
    ruleIndex: rules.findIndex(({ id }) => id === finding.rule),
    level: levelOf(finding.severity),
    message: toMessage(`${finding.message}\n${finding.consequence}\nFix: ${finding.fix}`),
    locations: [locationOf(finding)],
    relatedLocations: finding.related?.map((other, id) => ({
      id,
      ...locationOf(other),
      message: toMessage(other.note),
    })),
    fixes: fixesOf(finding),
    partialFingerprints: { 'waves/v1': createHash('sha256').update(keyOf(finding)).digest('hex') },
  }));
  const log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver }, columnKind: 'utf16CodeUnits', results }],
  };
  return `${JSON.stringify(log, null, 2)}\n`;
}
