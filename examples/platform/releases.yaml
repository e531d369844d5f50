# Written by waves promote, rollback, hold and resume. Commit it together with the output of synth.
version: 1
units:
  ApplicationSet/argocd/catalog:
    steps:
      qa:
        release: v1.8.0-79ec1fd9
      prod:
        release: v1.8.0-79ec1fd9
    releases:
      v1.8.0-79ec1fd9:
        number: 1
        reached:
          qa: initial
          prod: initial
        runs:
          source:
            path: services/catalog
            repoURL: https://git.example.com/platform.git
            targetRevision: v1.8.0

  ApplicationSet/argocd/checkout:
    steps:
      qa:
        release: v1.8.0-834bc34b
      prod:
        release: v1.8.0-834bc34b
    releases:
      v1.8.0-834bc34b:
        number: 1
        reached:
          qa: initial
          prod: initial
        runs:
          source:
            path: services/checkout
            repoURL: https://git.example.com/platform.git
            targetRevision: v1.8.0

  ApplicationSet/argocd/storefront:
    steps:
      qa:
        release: v1.8.0-8ac3845f
      prod:
        release: v1.8.0-8ac3845f
    releases:
      v1.8.0-8ac3845f:
        number: 1
        reached:
          qa: initial
          prod: initial
        runs:
          source:
            path: services/storefront
            repoURL: https://git.example.com/platform.git
            targetRevision: v1.8.0
