import { dig, digList, digText, type Path, sorted, unique } from '../../../base/data';
import { at } from '../../../base/position';
import { formatList, quote } from '../../../base/text';
import type { Document } from '../../../kube/manifest';
import type { CanarySpec } from '../types/rollout';
import type { IstioVirtualService } from '../types/routing';
import type { Refusal } from './refusal';

const PROTOCOLS = ['http', 'tls', 'tcp'] as const;

/** The indexes of the routes of one protocol that the controller will change, or the reason why it cannot choose them. */
type RouteChoice = { readonly indexes: readonly number[] } | { readonly fault: string; readonly fix: string };

function chooseHttpRoutes(routes: readonly unknown[], wanted: readonly string[], canary: CanarySpec): RouteChoice {
  const names = routes.map((route) => digText(route, 'name') ?? '');
  const absent = wanted.find((name) => !names.includes(name));
  if (absent !== undefined)
    return {
      fault: `has no http route named ${quote(absent)}`,
      fix: names.some(Boolean)
        ? `in \`routes\`, name one of its routes: ${formatList(names.filter(Boolean))}`
        : `give its route the name ${quote(absent)}`,
    };
  if (wanted.length > 0) return { indexes: wanted.map((name) => names.indexOf(name)) };
  const managed = (canary.trafficRouting?.managedRoutes ?? []).map(({ name }) => name);
  if (names.filter((name) => !managed.includes(name)).length > 1)
    return { fault: 'has more than one http route', fix: 'in `routes`, name the ones that the Rollout should change' };
  const index = names.length === 1 ? 0 : names.indexOf('');
  return { indexes: index < 0 ? [] : [index] };
}

/** The controller identifies a TLS or TCP route by its only port. A TLS route must also have exactly the given hosts. */
function matchesPortAndHosts(route: unknown, port: number, hosts: readonly string[] | undefined): boolean {
  const matches = digList(route, 'match');
  const ports = unique(matches.map((match) => dig(match, 'port') ?? 0));
  const ownHosts = unique(matches.flatMap((match) => digList(match, 'sniHosts')).map(String));
  const hasHosts = hosts === undefined || sorted(hosts).join() === sorted(ownHosts).join();
  return ports.length <= 1 && (ports[0] ?? 0) === port && hasHosts;
}

function describePortAndHosts(port: number, hosts: readonly string[] | undefined): string {
  const portText = port ? `the port ${port}` : 'no port';
  if (!hosts) return portText;
  const hostsText = hosts.join(', ') || 'no host';
  return `${portText} and ${hostsText}`;
}

function choosePortRoutes(
  protocol: 'tls' | 'tcp',
  routes: readonly unknown[],
  wanted: NonNullable<IstioVirtualService['tlsRoutes']>,
): RouteChoice {
  const field = `\`${protocol}Routes\``;
  if (wanted.length === 0 && routes.length > 1)
    return {
      fault: `has more than one ${protocol} route`,
      fix: `in ${field}, list the ones that the Rollout should change`,
    };
  if (wanted.length === 0) return { indexes: [...routes.keys()] };
  const indexes: number[] = [];
  for (const { port = 0, sniHosts = [] } of wanted) {
    const hosts = protocol === 'tls' ? sniHosts : undefined;
    const found = [...routes.keys()].filter((index) => matchesPortAndHosts(routes[index], port, hosts));
    if (found.length === 0)
      return {
        fault: `has no ${protocol} route that matches exactly ${describePortAndHosts(port, hosts)}`,
        fix: `make ${field} agree with the \`match\` of one of its routes`,
      };
    indexes.push(...found);
  }
  return { indexes };
}

/** The controller shifts weight between two Services or subsets. Returns those that a route does not lead to. */
function missingDestinations(route: unknown, canary: CanarySpec): string[] {
  const destinations = digList(route, 'route').map((entry) => dig(entry, 'destination'));
  const rule = canary.trafficRouting?.istio?.destinationRule;
  if (rule) {
    const subsets = destinations.map((destination) => digText(destination, 'subset'));
    return [rule.stableSubsetName, rule.canarySubsetName]
      .filter((name) => !subsets.includes(name))
      .map((name) => `the subset ${quote(name)}`);
  }
  const { stableService, canaryService, pingPong } = canary;
  const services =
    stableService || canaryService ? [stableService, canaryService] : [pingPong?.pingService, pingPong?.pongService];
  const hosts = destinations.map((destination) => digText(destination, 'host')?.split('.')[0]);
  return services.filter((name) => name && !hosts.includes(name)).map((name) => `the Service ${quote(name)}`);
}

/** Checks a VirtualService against `entry`, the reference to it at `path` in the Rollout. */
export function* validateVirtualService(
  document: Document,
  entry: IstioVirtualService,
  canary: CanarySpec,
  path: Path,
): Iterable<Refusal> {
  const errorAt = (fault: string, fix: string, ...place: Path): Refusal => ({
    path,
    message: `routes through ${document.subject}, ${fault}`,
    fix,
    related: [{ site: at(document, 'spec', ...place), note: 'here' }],
  });
  const protocols = PROTOCOLS.filter((protocol) => Array.isArray(dig(document.raw, 'spec', protocol)));
  if (protocols.length === 0)
    yield errorAt('which has no http, tls or tcp routes', 'give it a route to the stable and the canary pods');
  for (const protocol of protocols) {
    const routes = digList(document.raw, 'spec', protocol);
    const choice =
      protocol === 'http'
        ? chooseHttpRoutes(routes, entry.routes ?? [], canary)
        : choosePortRoutes(protocol, routes, entry[`${protocol}Routes`] ?? []);
    if ('fault' in choice) {
      yield errorAt(`which ${choice.fault}`, choice.fix, protocol);
      continue;
    }
    for (const index of choice.indexes) {
      const absent = missingDestinations(routes[index], canary);
      if (absent.length === 0) continue;
      const name = quote(digText(routes[index], 'name') ?? index + 1);
      yield errorAt(
        `whose ${protocol} route ${name} does not lead to ${absent.join(' or ')}`,
        'give the route a destination for the stable pods and one for the canary pods; a weight may be 0',
        protocol,
        index,
      );
    }
  }
}
