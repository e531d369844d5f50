import { spawn } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Agent, request } from 'node:https';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { folder } from './files';

const HOST = '127.0.0.1';

async function freePorts(count) {
  const listeners = Array.from({ length: count }, () => createServer().listen(0, HOST));
  await Promise.all(listeners.map((listener) => once(listener, 'listening')));
  const ports = listeners.map((listener) => listener.address().port);
  await Promise.all(listeners.map((listener) => once(listener.close(), 'close')));
  return ports;
}

/** A private etcd and kube-apiserver on loopback that serve `crds`. No kubeconfig is read or written. */
export async function startApiServer(crds) {
  const token = randomUUID();
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const cwd = folder({
    'sa.key': privateKey.export({ type: 'pkcs1', format: 'pem' }),
    'tokens.csv': `${token},admin,1,system:masters\n`,
  });
  const [port, ...etcdPorts] = await freePorts(3);
  const [client, peer] = etcdPorts.map((each) => `http://${HOST}:${each}`);
  const agent = new Agent({ keepAlive: true, maxSockets: 4 });
  const started = [];

  function start(program, flags) {
    const args = Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
    const child = spawn(program, args, { cwd, env: { PATH: process.env.PATH }, stdio: ['ignore', 'ignore', 'pipe'] });
    const entry = { program, child, log: '', closed: new Promise((resolve) => child.on('close', resolve)) };
    const record = (chunk) => {
      entry.log = `${entry.log}${chunk}`.slice(-2000);
    };
    child.on('error', record).stderr.on('data', record);
    started.push(entry);
  }

  async function stop() {
    agent.destroy();
    for (const { child } of started) if (child.pid) child.kill('SIGKILL');
    await Promise.all(started.map(({ closed }) => closed));
  }

  async function send(method, path, body, type = 'application/json') {
    const ca = readFileSync(join(cwd, 'certs/apiserver.crt'));
    const headers = { authorization: `Bearer ${token}`, 'content-type': type };
    const sent = request({ host: HOST, port, agent, ca, method, path, headers });
    const [response] = await once(sent.end(JSON.stringify(body)), 'response');
    return { status: response.statusCode, body: await text(response) };
  }

  /** The body of `path`, once it is served and contains `expected`. */
  async function waitUntilServed(path, expected = '') {
    let last: { status?: number; body: string };
    for (let attempt = 0; attempt < 600; attempt++) {
      const dead = started.find(({ child }) => child.exitCode !== null || child.signalCode);
      if (dead) throw new Error(`${dead.program} stopped: ${dead.log}`);
      last = await send('GET', path).catch((error) => ({ body: error.message }));
      if (last.status === 200 && last.body.includes(expected)) return last.body;
      await sleep(100);
    }
    throw new Error(`${path} is not served: ${last.body}`);
  }

  const baseOf = (apiVersion) => `/${apiVersion.includes('/') ? 'apis' : 'api'}/${apiVersion}`;
  const discovery = new Map();

  /** The URL path for objects like this one, if the server knows their kind. */
  async function collectionOf({ apiVersion, kind, metadata }) {
    const base = baseOf(apiVersion);
    if (!discovery.has(base)) discovery.set(base, send('GET', base));
    const { status, body } = await discovery.get(base);
    if (status === 404) return undefined;
    const resource = JSON.parse(body).resources.find((each) => each.kind === kind && !each.name.includes('/'));
    const scope = resource?.namespaced ? `/namespaces/${metadata.namespace ?? 'default'}` : '';
    return resource && `${base}${scope}/${resource.name}`;
  }

  async function create(path, object) {
    const { status, body } = await send('POST', path, object);
    if (status !== 201 && status !== 409) throw new Error(body);
  }

  /** Why a strict dry run rejects the object, or `undefined` if it is valid. Any other error of the server throws. */
  async function rejectionOf(object) {
    const path = `${await collectionOf(object)}?dryRun=All&fieldValidation=Strict`;
    const { status, body } = await send('POST', path, object);
    if (status === 201) return undefined;
    if (status === 400 || status === 422) return JSON.parse(body).message;
    throw new Error(body);
  }

  const pathOf = async (object) => `${await collectionOf(object)}/${object.metadata.name}`;
  const apply = async (object, query = '') =>
    send(
      'PATCH',
      `${await pathOf(object)}?fieldManager=test&force=true${query}`,
      object,
      'application/apply-patch+yaml',
    );

  /** Tries a new version of an object that exists. */
  async function refusesUpdate(object) {
    const { status, body } = await apply(object, '&dryRun=All');
    if (status !== 200 && status !== 422) throw new Error(body);
    return status === 422;
  }

  /** Applies an object, and then its edit. It is `invalid` if the server would not create either of the two. */
  async function answerToEdit(before, after) {
    if ((await apply(after, '&dryRun=All')).status !== 201 || (await apply(before)).status !== 201) return 'invalid';
    // Only a claim that has a volume can grow.
    if (before.kind === 'PersistentVolumeClaim') {
      const status = { phase: 'Bound', capacity: before.spec.resources.requests };
      await send('PATCH', `${await pathOf(before)}/status`, { status }, 'application/merge-patch+json');
    }
    return (await refusesUpdate(after)) ? 'refused' : 'accepted';
  }

  try {
    start('etcd', {
      'data-dir': 'etcd',
      'unsafe-no-fsync': true,
      'listen-client-urls': client,
      'advertise-client-urls': client,
      'listen-peer-urls': peer,
      'initial-advertise-peer-urls': peer,
      'initial-cluster': `default=${peer}`,
    });
    start('kube-apiserver', {
      'etcd-servers': client,
      'bind-address': HOST,
      'advertise-address': HOST,
      'secure-port': port,
      'cert-dir': 'certs',
      'token-auth-file': 'tokens.csv',
      'service-account-key-file': 'sa.key',
      'service-account-signing-key-file': 'sa.key',
      'service-account-issuer': `https://${HOST}:${port}`,
      'service-cluster-ip-range': '10.0.0.0/24',
      'endpoint-reconciler-type': 'none',
      // These depend on other objects, and on controllers that do not run here.
      'disable-admission-plugins': 'ServiceAccount,PersistentVolumeClaimResize,ResourceQuota',
    });
    await waitUntilServed('/readyz');
    await Promise.all(crds.map((crd) => create('/apis/apiextensions.k8s.io/v1/customresourcedefinitions', crd)));
    for (const { spec } of crds)
      await waitUntilServed(baseOf(`${spec.group}/${spec.versions[0].name}`), `"${spec.names.kind}"`);
  } catch (error) {
    await stop();
    throw error;
  }
  const createNamespace = (name) => create('/api/v1/namespaces', { metadata: { name } });
  return { answerToEdit, collectionOf, createNamespace, refusesUpdate, rejectionOf, stop };
}
