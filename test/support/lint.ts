import { lint } from 'cdk8s-waves';
import { stringify } from 'yaml';
import { folder } from './files';
import { applicationSet } from './manifests';

/** The rules of the errors and warnings among some findings. */
export const errorAndWarningRules = ({ findings }) =>
  findings.flatMap(({ rule, severity }) => (severity === 'info' ? [] : rule));

export const lintFiles = (files) => lint({ cwd: folder(files) });
export const rulesOf = (files) => lintFiles(files).findings.map(({ rule }) => rule);

export const yamlSet = (name, spec) => stringify(JSON.parse(applicationSet(name, spec)));
export const validSet = yamlSet('web');
export const setWithUnknownField = yamlSet('web', { application: { projekt: 'x' } });
export const setWithWarning = (name) => yamlSet(name, { application: { syncPolicy: { syncOptions: ['Odd=true'] } } });

/** Each finding in a folder, as its rule and file. */
export const rulesAndFiles = (cwd, options = {}) =>
  lint({ cwd, ...options }).findings.map(({ rule, file }) => `${rule} ${file}`);
