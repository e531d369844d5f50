apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: root
  namespace: argocd
spec:
  project: default
  source: { repoURL: "https://git.example.com/platform.git", path: examples/yaml/dist/apps }
  destination: { name: in-cluster, namespace: argocd }
  syncPolicy:
    automated: { prune: true }
