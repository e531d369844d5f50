import { unknowable } from '../errors';
import { type Functions, fn } from '../values';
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

function unknown(why: string, names: string): Functions {
  return Object.fromEntries(
    names.split(' ').map((name) => [name, fn('...any', () => unknowable(`it calls ${name}, which ${why}`))]),
  );
}

/** Go's functions and Sprig 3.3's, less the three that read the environment or the network. */
export const FUNCTIONS: Functions = {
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
  ...unknown('reads the clock', 'now ago'),
  ...unknown(
    'gives a random result',
    'randAlphaNum randAlpha randAscii randNumeric randInt randBytes shuffle uuidv4 bcrypt htpasswd encryptAES genPrivateKey',
  ),
  ...unknown(
    'gives a random result',
    'genCA genCAWithKey genSelfSignedCert genSelfSignedCertWithKey genSignedCert genSignedCertWithKey',
  ),
  ...unknown('waves does not support', 'derivePassword buildCustomCert'),
};
