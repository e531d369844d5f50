import { expect, test } from 'vitest';
import { waves } from '../support/cli';
import { folder } from '../support/files';
import { app, chartIn, documents, OWN, targetsOf } from '../support/rendering';
import { needs } from '../support/requirements';

const PASSWORD = 'hunter2x';
const kustomization = (fields) => ({ 'web/kustomization.yaml': documents(fields) });
const withPassword = (password) => ({
  ...chartIn('web', 'kind: A\np: {{ .Values.password }}'),
  'web/values.yaml': documents({ password }),
});
const secretPatch = `kind: Secret\nstringData:\n  password: ${PASSWORD}\n`;

test.each([
  ['a patch without a name', kustomization({ patches: [{ patch: secretPatch }] })],
  ['a patch that does not parse', kustomization({ patches: [{ patch: `${secretPatch} a: b` }] })],
  [
    'a JSON patch on one line',
    kustomization({ patches: [{ patch: `[{"op":"add","path":"/stringData/x","value":"${PASSWORD}"}]` }] }),
  ],
  [
    'a patch of the Application',
    kustomization({ resources: [] }),
    { kustomize: { patches: [{ patch: secretPatch }] } },
  ],
  [
    'a file of variables',
    {
      ...kustomization({ secretGenerator: [{ name: 'a', envs: ['prod.txt'] }] }),
      'web/prod.txt': Buffer.from(`A=${PASSWORD}\xe9`, 'latin1'),
    },
  ],
  ['a value that becomes an alias', withPassword(`*${PASSWORD}`)],
  ['a value that becomes a map', withPassword(`{{${PASSWORD}}}`)],
  ['values that do not parse', chartIn('web'), { helm: { values: `password: *${PASSWORD}` } }],
])('a failure on %s does not show the password in it', needs('helm', 'kustomize'), (_, files, options = {}) => {
  const root = folder({ 'web.yaml': documents(app('web', { path: 'web', ...options })), ...files });
  const printed = waves(root, 'lint', '--repo', `${OWN}=.`).all;
  expect(printed).toContain('[render/failed]');
  expect(printed).not.toContain(PASSWORD);
  expect(printed).not.toContain([...Buffer.from(PASSWORD)].join(' '));
});

test('a failure still shows the values that are not credentials', needs('helm'), () => {
  const files = {
    'web.yaml': documents(app('web', { path: 'web' })),
    ...chartIn('web', '{{ fail (toJson .Values) }}'),
    'web/values.yaml': `db: { password: ${PASSWORD}, host: db-host }`,
  };
  expect(targetsOf(files).web.error).toContain('{"db":{"host":"db-host","password":"***"}}');
});
