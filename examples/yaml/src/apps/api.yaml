# The API migrates the database when it starts.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: api
  namespace: argocd
spec:
  project: default
  source: { repoURL: "https://git.example.com/shop.git", path: charts/api }
  destination: { name: in-cluster, namespace: api }
  syncPolicy:
    automated: { prune: true }
  dependsOn:
    blockOnEmpty: true
    selectors:
      - namePattern: [db]
