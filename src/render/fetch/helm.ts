import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { digText, toList } from '../../base/data';
import { withoutFinalSlash } from '../../base/text';
import type { Files } from '../../base/tree';
import { REMOTE_FILE, type Remote } from '../../model/checkout';
import { unpackChart } from '../helm/archive';
import { FetchError, runOnline } from './run';

const LOOPBACK_REGISTRY = /^oci:\/\/(localhost|127\.0\.0\.1|\[::1\])[:/]/;

/** Runs `helm pull` in the empty folder `scratch`, and returns the one file that it writes. */
function pull(args: readonly string[], scratch: string, env = process.env): Uint8Array {
  const destination = join(scratch, 'pulled');
  mkdirSync(destination, { recursive: true });
  runOnline('helm', ['pull', `--destination=${destination}`, ...args], scratch, env);
  const [file] = readdirSync(destination);
  if (!file) throw new FetchError('helm downloaded nothing');
  return readFileSync(join(destination, file));
}

/** The name under which the user has added a repository. Helm keeps the credentials under that name. */
function nameOfRepository(url: string, scratch: string): string | undefined {
  const alias = /^(?:@|alias:)(.*)/.exec(url)?.[1];
  if (alias) return alias;
  try {
    const listed: unknown[] = JSON.parse(runOnline('helm', ['repo', 'list', '--output=json'], scratch, process.env));
    return digText(
      listed.find((entry) => withoutFinalSlash(digText(entry, 'url') ?? '') === withoutFinalSlash(url)),
      'name',
    );
  } catch {
    // Helm 3 fails if the user has added none.
    return undefined;
  }
}

function pullFromRegistry(reference: string, flags: readonly string[], scratch: string): Uint8Array {
  try {
    return pull([...flags, '--', reference], scratch);
  } catch (error) {
    // As Docker does, this takes a registry on the same machine to need no TLS.
    if (!LOOPBACK_REGISTRY.test(reference)) throw error;
    return pull(['--plain-http', ...flags, '--', reference], scratch);
  }
}

function pullChart({ url, chart, version }: Remote & { type: 'chart' }, scratch: string): Uint8Array {
  const flags = toList(version || undefined).map((text) => `--version=${text}`);
  // Argo CD writes the address of a registry without its scheme.
  if (url.startsWith('oci://') || !/^(@|alias:|[a-z][a-z\d+]*:\/\/)/i.test(url))
    return pullFromRegistry(
      `oci://${[withoutFinalSlash(url.replace('oci://', '')), ...toList(chart)].join('/')}`,
      flags,
      scratch,
    );
  if (url.toLowerCase().startsWith('file:')) throw new FetchError('it is not the address of a server');
  if (!chart) return pull(['--', url], scratch);
  const name = nameOfRepository(url, scratch);
  if (!name) {
    // Helm would otherwise read the index of every repository that the user has added, and fail if one is missing.
    const env = {
      ...process.env,
      HELM_REPOSITORY_CONFIG: join(scratch, 'none.yaml'),
      HELM_REPOSITORY_CACHE: join(scratch, 'indexes'),
    };
    return pull([`--repo=${url}`, ...flags, '--', chart], scratch, env);
  }
  runOnline('helm', ['repo', 'update', '--', name], scratch, process.env);
  return pull([...flags, '--', `${name}/${chart}`], scratch);
}

function writeFiles(files: Files, folder: string): void {
  for (const [path, content] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** Puts the files of a chart in `folder`. Helm works in `scratch`. */
export function fetchChart(remote: Remote & { type: 'chart' }, folder: string, scratch: string): void {
  const files = unpackChart(pullChart(remote, scratch));
  if (!files) throw new FetchError('what it sent is not a chart, or is larger than Helm allows');
  writeFiles(files, folder);
}

/** `helm pull` downloads any URL, whether or not it is a chart. */
export function fetchFile(url: string, folder: string, scratch: string): void {
  if (!/^https?:\/\//i.test(url)) throw new FetchError('it is not an HTTP address');
  writeFiles(new Map([[REMOTE_FILE, pull(['--', url], scratch)]]), folder);
}
