// Installs helm and kustomize from their makers' downloads, and checks each against the checksum published with it.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { input, temporaryFolder } from './runner.mjs';

const DOWNLOAD_SECONDS = 300;
const system = process.platform;
const processor = process.arch === 'x64' ? 'amd64' : process.arch;

/** For each tool: where its archives are, and the paths of one version's archive, its checksums and the program in it. */
const TOOLS = {
  helm: {
    site: process.env.WAVES_HELM_MIRROR || 'https://get.helm.sh',
    paths(version) {
      const archive = `helm-v${version}-${system}-${processor}.tar.gz`;
      return { archive, checksums: `${archive}.sha256sum`, folder: `${system}-${processor}` };
    },
  },
  kustomize: {
    site: process.env.WAVES_KUSTOMIZE_MIRROR || 'https://github.com/kubernetes-sigs/kustomize/releases/download',
    paths(version) {
      const release = `kustomize%2Fv${version}`;
      const archive = `${release}/kustomize_v${version}_${system}_${processor}.tar.gz`;
      return { archive, checksums: `${release}/checksums.txt`, folder: '.' };
    },
  },
};

async function download(tool, path) {
  const url = `${TOOLS[tool].site}/${path}`;
  const failure = (reason) =>
    new Error(`Cannot download ${path} for ${tool}: ${reason}. Check the input ${tool}-version.`);
  const response = await fetch(url, { signal: AbortSignal.timeout(DOWNLOAD_SECONDS * 1000) }).catch((error) => {
    throw failure(error.cause?.message ?? error.message);
  });
  if (!response.ok) throw failure(`the server answers ${response.status}`);
  return Buffer.from(await response.arrayBuffer());
}

/** Returns the folder that has the program. */
async function install(tool) {
  const version = input(`${tool}-version`).replace(/^v/, '');
  if (!/^\d+\.\d+\.\d+(-[\w.]+)?$/.test(version))
    throw new Error(
      `The input ${tool}-version is "${input(`${tool}-version`)}"; write a whole version, such as 1.2.3.`,
    );
  const { archive, checksums, folder } = TOOLS[tool].paths(version);
  const [content, published] = await Promise.all([download(tool, archive), download(tool, checksums)]);
  const checksum = createHash('sha256').update(content).digest('hex');
  if (!published.toString().includes(checksum))
    throw new Error(
      `The download of ${tool} ${version} does not match its published checksum, so it was not installed.`,
    );
  const place = temporaryFolder();
  writeFileSync(join(place, 'archive.tar.gz'), content);
  const { status, stderr } = spawnSync('tar', ['-xzf', 'archive.tar.gz'], { cwd: place, encoding: 'utf8' });
  if (status !== 0) throw new Error(`Cannot unpack ${tool} ${version}: ${stderr}`);
  console.log(`Installed ${tool} ${version}.`);
  return join(place, folder);
}

/** Installs both tools, and returns the folders to put on PATH. */
export const installTools = () => Promise.all(Object.keys(TOOLS).map(install));
