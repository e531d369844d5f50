import { describe, expect, test } from 'vitest';
import { bundleDigest, floatingContent } from '../../../src/engines/fleet/digest';

const files = (contents: Record<string, string> = {}) => new Map(Object.entries(contents));
const helm = { repo: 'https://charts.example.com', chart: 'web', version: '1.0.0' };

describe('bundleDigest', () => {
  test('ignores rolloutStrategy and paused, but not the target namespace', () => {
    const digest = bundleDigest({ helm }, files());
    expect(bundleDigest({ helm, paused: true, rolloutStrategy: { maxUnavailable: 1 } }, files())).toBe(digest);
    expect(bundleDigest({ helm }, files(), 'web')).not.toBe(digest);
  });

  test('ignores a comment in a manifest, but not in a Helm template', () => {
    const digestOf = (path: string, text: string) => bundleDigest({}, files({ [path]: text }));
    expect(digestOf('web.yaml', 'a: 1 # note')).toBe(digestOf('web.yaml', 'a: 1'));
    expect(digestOf('templates/web.yaml', 'a: 1 # note')).not.toBe(digestOf('templates/web.yaml', 'a: 1'));
  });
});

describe('floatingContent', () => {
  const chart = 'dependencies: [{ name: db, repository: "https://charts.example.com", version: 1.x }]';

  test.each([
    ['the version range "1.x"', { helm: { ...helm, version: '1.x' } }, {}],
    ['a chart with no version', { helm: { chart: 'oci://registry.example.com/web' } }, {}],
    ['which has no commit or checksum', { helm: { chart: 'https://example.com/web.tgz' } }, {}],
    ['the base "../base"', {}, { 'kustomization.yaml': 'resources: [../base]' }],
    ['the chart "db" in Chart.yaml', {}, { 'Chart.yaml': chart }],
  ])('reports %s', (text, bundle, contents) => {
    expect(floatingContent(bundle, files(contents))).toContain(text);
  });

  test.each([
    ['an exact version', { helm }, {}],
    ['a local chart', { helm: { chart: './web' } }, { 'web/Chart.yaml': 'name: web' }],
    ['a download with a checksum', { helm: { chart: 'https://example.com/web.tgz?checksum=abc' } }, {}],
    ['a version range with a lock file', {}, { 'Chart.yaml': chart, 'Chart.lock': '' }],
  ])('accepts %s', (_, bundle, contents) => {
    expect(floatingContent(bundle, files(contents))).toBeUndefined();
  });
});
