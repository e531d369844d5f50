import { createHash } from 'node:crypto';
import type { ReportData } from '../analysis/report';
import { maskCredentials } from '../base/credentials';

/** The bundled code of src/page. */
export interface PageAssets {
  readonly script: string;
  readonly style: string;
}

const hashOf = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

/** Any text of the page may quote a URL, and a URL may have a password. */
const withoutCredentials = (_key: string, value: unknown): unknown =>
  typeof value === 'string' ? maskCredentials(value) : value;

const TITLE = '<title>waves report</title>';

export function isReport(text: string): boolean {
  return text.startsWith('<!doctype html>') && text.includes(TITLE);
}

/**
 * The user's text appears only in the JSON. Each `<` in it is escaped, so that it cannot close the script element.
 * The content security policy allows only the page's own script and style.
 */
export function reportHtml(data: ReportData, { script, style }: PageAssets): string {
  const policy = `default-src 'none'; script-src ${hashOf(script)}; style-src ${hashOf(style)}; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
${TITLE}
<style>${style}</style>
</head>
<body>
<noscript>This report needs JavaScript. It uses no network.</noscript>
<script type="application/json" id="data">${JSON.stringify(data, withoutCredentials).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
</body>
</html>
`;
}
