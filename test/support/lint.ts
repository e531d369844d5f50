import { lint } from 'cdk8s-waves';
import { stringify } from 'yaml';
import { folder } from './files';
import { applicationSet } from './manifests';

/** The rules of the errors and warnings among some findings. */
export const errorAndWarningRules = ({ findings }) =>
  findings.flatMap(({ rule, severity }) => (severity === 'info' ? [] : rule));

export const linted = (files) => lint({ cwd: folder(files) });
export const rulesOf = (files) => linted(files).findings.map(({ rule }) => rule);

export const yamlSet = (name, spec) => stringify(JSON.parse(applicationSet(name, spec)));
export const good = yamlSet('web');
export const bad = yamlSet('web', { application: { projekt: 'x' } });
export const noisy = (name) => yamlSet(name, { application: { syncPolicy: { syncOptions: ['Odd=true'] } } });
export const found = (cwd, options = {}) =>
  lint({ cwd, ...options }).findings.map(({ rule, file }) => `${rule} ${file}`);
