apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: db
  namespace: argocd
spec:
  project: default
  source: { repoURL: "https://git.example.com/shop.git", path: charts/db }
  destination: { name: in-cluster, namespace: db }
  syncPolicy:
    automated: { prune: true }
