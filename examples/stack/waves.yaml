samples:
  preview:
    pullRequest:
      - { number: "42", head_sha: 0a1b2c3d }
