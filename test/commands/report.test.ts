import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { json, run, waves } from '../support/cli';
import { folder, write } from '../support/files';
import { application } from '../support/manifests';
import { BIN } from '../support/paths';
import { bundleProject, partition, writeReport } from '../support/report';
import { changeShop, committedShop } from '../support/shop';

test('report writes the same waves-report.html each time, without the path of the checkout', () => {
  const root = bundleProject({ dev: 1, prod: 2 }, [partition('dev', 1), partition('prod', 1)]);
  expect(waves(root, 'report').stdout).toMatch(/^Wrote waves-report.html: 1 unit, \d+ findings?\.\n$/);
  const page = readFileSync(join(root, 'waves-report.html'), 'utf8');
  expect(page).not.toContain(root);
  expect(readFileSync(writeReport(root), 'utf8')).toBe(page);
  expect(waves(root, 'report', '--output', 'web').status).toBe(2);
});

test('report gives the verdict on a change, and a page in the checkout does not change the next one', () => {
  const root = changeShop(committedShop());
  const page = () => readFileSync(join(root, 'waves-report.html'), 'utf8');
  expect(waves(root, 'report', '--base', 'HEAD~1').stdout).toContain('\nThis change deletes running resources: ');
  const first = page();
  expect(json(root, 'report', '--base', 'HEAD~1', '--inventory', join(root, 'clusters.yaml'))).toEqual({
    ...{ version: 1, output: 'waves-report.html', rollouts: 2, findings: 2 },
    ...{ unchecked: 1, notes: [], verdict: 'deletes' },
  });
  expect(page()).toBe(first);
});

test('report compares all that a selected root deploys, and takes a path that the change deletes', () => {
  const root = committedShop();
  const reportOn = (...args) => json(root, 'report', '--base', 'HEAD', ...args);
  rmSync(join(root, 'db/postgres.yaml'));
  expect(reportOn('--only', 'root').verdict).toBe('deletes');
  expect(reportOn('root.yaml').verdict).toBe('deletes');
  expect(reportOn('--only', 'web').verdict).toBe('none');
  expect(reportOn('db/postgres.yaml')).toMatchObject({
    verdict: 'deletes',
    notes: expect.arrayContaining(['This change deletes `db/postgres.yaml`.']),
  });
  expect(waves(root, 'report', '--base', 'HEAD', 'db/none.yaml').stderr).toContain(
    'does not exist in the working tree',
  );
});

test("report writes neither a folder nor Git's files, and a write that fails keeps the old page", () => {
  const old = '<!doctype html><title>waves report</title>';
  const root = write(committedShop(), { 'waves-report.html': old });
  const before = [readdirSync(root), readdirSync(join(root, '.git'))];
  expect(waves(root, 'report', '--output', 'db').stderr).toContain('--output must name a file, and not a folder');
  expect(waves(root, 'report', '--output', '.git/index.lock').stderr).toContain("is in Git's own folder");
  expect(run(root, 'sh', ['-c', 'ulimit -f 50; exec "$@"', 'sh', process.execPath, BIN, 'report'])).toMatchObject({
    status: 2,
    stderr: 'waves: cannot write waves-report.html: it would be larger than the limit for a file\n',
  });
  expect(readFileSync(join(root, 'waves-report.html'), 'utf8')).toBe(old);
  expect([readdirSync(root), readdirSync(join(root, '.git'))]).toEqual(before);
});

test('report says why its counts are zero', () => {
  expect(waves(folder({ 'web.yaml': application('web') }), 'report').stdout).toMatch(
    /0 units, 0 findings.\nThis page has 1 Application, .+\n1 object could not be checked in full/s,
  );
});

test('report refuses a bad ref, status or path as the other commands do, and leaves the page as it was', () => {
  const old = '<!doctype html><title>waves report</title>';
  const root = write(committedShop(), { 'waves-report.html': old, 'notes.txt': 'hello' });
  for (const [command, ...flags] of [
    ['diff', '--base', 'mian'],
    ['status', '--status', 'notes.txt'],
    ['status', '--max-age', 'soon'],
  ])
    expect(waves(root, 'report', ...flags)).toMatchObject({ status: 2, stderr: waves(root, command, ...flags).stderr });
  expect(waves(root, 'report', 'aps/db.yaml').stderr).toBe(
    'waves: aps/db.yaml does not exist; did you mean "apps/db.yaml"?\n',
  );
  expect(readFileSync(join(root, 'waves-report.html'), 'utf8')).toBe(old);
});
