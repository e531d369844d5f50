// Lists lint's findings for the job summary, since GitHub shows only ten annotations of each severity.

const SEVERITIES = { error: 'error', warning: 'warning', notice: 'info' };
const ANNOTATION = /^::(error|warning|notice) file=(.*?),line=(\d+),col=(\d+),title=(.*?)::(.*)$/gm;

/** Reads what `waves lint --format github` prints. Errors come first. */
function findingsIn(annotations) {
  const findings = [...annotations.matchAll(ANNOTATION)].map(([, level, file, line, column, rule, text]) => {
    const lines = text.split('%0A').map(decode);
    const severity = SEVERITIES[level];
    return {
      severity,
      title: `${decode(file)}:${line}:${column}: ${severity}: ${lines[0]} [${decode(rule)}]`,
      fix: lines.at(-1),
    };
  });
  return Object.values(SEVERITIES).flatMap((severity) => findings.filter((finding) => finding.severity === severity));
}

/** Line breaks stay encoded, so that a finding cannot leave its code block. */
const decode = (text) => text.replace(/%(25|3A|2C)/g, decodeURIComponent);

function footer(omittedFindings) {
  const more = omittedFindings > 0 ? `, or for ${omittedFindings} more findings` : '';
  return `\nThe summary has no room for the fixes${more}. The job's log has them all.\n`;
}

/** Markdown of at most `maxBytes`. If that is too small, the fixes are left out first, and then the last findings. */
export function findingsMarkdown(annotations, maxBytes) {
  const findings = findingsIn(annotations);
  if (findings.length === 0) return '';
  const heading = '\n#### Findings of lint\n\n';
  const complete = heading + findings.map(({ title, fix }) => `    ${title}\n      ${fix}\n`).join('');
  if (Buffer.byteLength(complete) <= maxBytes) return complete;

  let bytesLeft = maxBytes - Buffer.byteLength(heading + footer(findings.length));
  const lines = [];
  for (const { title } of findings) {
    const line = `    ${title}\n`;
    bytesLeft -= Buffer.byteLength(line);
    if (bytesLeft < 0) break;
    lines.push(line);
  }
  return heading + lines.join('') + footer(findings.length - lines.length);
}
