apiVersion: argoproj.io/v1alpha1
kind: RolloutStrategy
metadata: { name: staged, namespace: argocd }
spec:
  description: dev, then half of prod at a time
  type: RollingSync
  rollingSync:
    steps:
      - matchExpressions: [{ key: env, operator: In, values: [dev] }]
      - matchExpressions: [{ key: env, operator: In, values: [prod] }]
        maxUpdate: 50%
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: { name: web, namespace: argocd }
spec:
  goTemplate: true
  generators:
    - list:
        elements:
          - { cluster: dev-1, env: dev }
          - { cluster: prod-1, env: prod }
          - { cluster: prod-2, env: prod }
  strategy: { type: RolloutStrategy, name: staged }
  template:
    metadata:
      name: "web-{{.cluster}}"
      labels: { env: "{{.env}}" } # the steps test this
    spec:
      project: default
      source: { repoURL: "https://git.example.com/shop.git", path: web }
      destination: { name: "{{.cluster}}", namespace: web }
