import { failAsUnknowable } from '../errors';
import { type Callable, type Functions, finderOf, fn } from '../values';
import { BUILTIN } from './builtin';
import { CASES } from './cases';
import { COLLECTIONS } from './collections';
import { DATES } from './dates';
import { ENCODING } from './encoding';
import { NUMBERS } from './numbers';
import { PATHS } from './paths';
import { REGEX } from './regex';
import { STRINGS } from './strings';
import { VERSIONS } from './versions';

/** Functions that a template may name, but whose result waves cannot know. */
function unknowableFunctions(reason: string, names: readonly string[]): Functions {
  const declare = (name: string): Callable => fn('...any', () => failAsUnknowable(`it calls ${name}, which ${reason}`));
  return Object.fromEntries(names.map((name) => [name, declare(name)]));
}

const RANDOM_FUNCTIONS = [
  'randAlphaNum',
  'randAlpha',
  'randAscii',
  'randNumeric',
  'randInt',
  'randBytes',
  'shuffle',
  'uuidv4',
  'bcrypt',
  'htpasswd',
  'encryptAES',
  'genPrivateKey',
  'genCA',
  'genCAWithKey',
  'genSelfSignedCert',
  'genSelfSignedCertWithKey',
  'genSignedCert',
  'genSignedCertWithKey',
];

/** The functions of Go and of Sprig 3.3, without the three that read the environment or the network. */
export const findFunction = finderOf({
  ...BUILTIN,
  ...STRINGS,
  ...CASES,
  ...NUMBERS,
  ...COLLECTIONS,
  ...ENCODING,
  ...REGEX,
  ...VERSIONS,
  ...PATHS,
  ...DATES,
  ...unknowableFunctions('reads the clock', ['now', 'ago']),
  ...unknowableFunctions('gives a random result', RANDOM_FUNCTIONS),
  ...unknowableFunctions('waves does not support', ['derivePassword', 'buildCustomCert']),
});
