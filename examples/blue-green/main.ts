import { FleetBlueGreen, FleetRepo, GitOpsApp } from 'cdk8s-waves';

const app = new GitOpsApp({ repoURL: 'https://git.example.com/platform.git' });
const release = (version: string) => ({
  helm: { repo: 'https://stefanprodan.github.io/podinfo', chart: 'podinfo', version },
});

new FleetBlueGreen(new FleetRepo(app, 'edge'), 'till', {
  live: 'blue',
  blue: release('6.9.1'),
  green: release('6.9.2'),
  defaultNamespace: 'till',
  ports: [{ port: 80, targetPort: 9898 }],
  podLabels: (name) => ({ 'app.kubernetes.io/name': `${name}-podinfo` }),
});

app.synth();
