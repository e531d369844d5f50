import type { Duration } from 'cdk8s';
import { defined } from '../../src/base/data';
import type { Site } from '../../src/base/position';
import { quote } from '../../src/base/text';
import type { Wait } from '../../src/engines/argocd/wait-job';
import { nameFault, namespaceFault } from '../../src/kube/names';
import type { Complain } from '../../src/model/finding';
import { checkKeys } from '../../src/model/strategy';
import { Role } from '../internal/pass';

interface External {
  readonly name: string;
  readonly options: { readonly namespace?: string; readonly timeout?: Duration; readonly image?: string };
}

/** On what `Application.fromName` returns. */
export const EXTERNAL = new Role<External>('external');

export function waitFor({ name, options }: External, rootNamespace: string, site: Site, complain: Complain): Wait {
  const { namespace = rootNamespace, timeout, image } = options;
  const what = `the Application ${quote(name)}`;
  const seconds =
    typeof timeout?.toSeconds === 'function' ? Math.ceil(timeout.toSeconds({ integral: false })) : undefined;
  const fault = nameFault(name) ?? namespaceFault(namespace);
  checkKeys(options, ['namespace', 'timeout', 'image'], what, site, complain);
  if (fault) complain({ rule: 'schema/invalid', site, message: `the name or namespace of ${what} ${fault}` });
  if (timeout !== undefined && !seconds)
    complain({
      rule: 'synth/invalid',
      site,
      message: `the timeout for ${what} is no Duration above 0`,
      fix: 'write it as Duration.minutes(10)',
    });
  return defined({ name, namespace, seconds, image });
}
