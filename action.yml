name: waves
description: Check Argo CD, Argo Rollouts and Fleet manifests, and say on the pull request what the change will do.
branding: { icon: layers, color: blue }

inputs:
  working-directory:
    description: The folder to run in. Each folder has its own comment.
    default: .
  paths:
    description: The files and folders for lint and diff to report on, one per line, relative to the working directory.
    default: ""
  inventory:
    description: The file that lists the clusters, relative to the working directory. It replaces the one in waves.yaml.
    default: ""
  synth:
    description: >-
      Whether to run `waves synth --check`: true, false, or auto, which runs it if the working directory has a
      cdk8s.yaml, or a waves.yaml with `source`.
    default: auto
  comment:
    description: Whether to keep a comment on the pull request up to date.
    default: "true"
  fail-on-deletion:
    description: Whether to fail if the change deletes, or may delete, running resources.
    default: "false"
  fail-on-unknown:
    description: Whether to fail if a part of the change could not be compared, so that a deletion may be hidden.
    default: "false"
  accept-deletion-label:
    description: A pull request with this label passes although it deletes running resources. If it is empty, no label does that.
    default: accept-deletion
  install-tools:
    description: Whether to install helm and kustomize. Without this, the checks use those on the runner's PATH.
    default: "false"
  helm-version:
    description: The version of helm that install-tools installs.
    default: 4.2.1
  kustomize-version:
    description: The version of kustomize that install-tools installs.
    default: 5.8.1
  fetch:
    description: >-
      Whether to run `waves fetch` first: true, false, or auto, which runs it except for a fork on
      pull_request_target.
    default: auto
  cache:
    description: Whether to keep what was fetched and rendered in GitHub's cache.
    default: "true"
  token:
    description: The token that writes the comment.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - id: cache
      name: Choose the cache
      shell: bash
      run: node "$GITHUB_ACTION_PATH/action/cache.mjs"
      env:
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_FETCH: ${{ inputs.fetch }}
        INPUT_CACHE: ${{ inputs.cache }}
    - name: Restore the cache
      if: ${{ steps.cache.outputs.key }}
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.cache.outputs.path }}
        key: ${{ steps.cache.outputs.key }}
        restore-keys: ${{ steps.cache.outputs.prefix }}
    # This step runs the pull request's code, so it must not be given the token.
    - id: check
      name: Run waves
      shell: bash
      run: node "$GITHUB_ACTION_PATH/action/check.mjs"
      env:
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_INVENTORY: ${{ inputs.inventory }}
        INPUT_SYNTH: ${{ inputs.synth }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_FAIL_ON_DELETION: ${{ inputs.fail-on-deletion }}
        INPUT_FAIL_ON_UNKNOWN: ${{ inputs.fail-on-unknown }}
        INPUT_ACCEPT_DELETION_LABEL: ${{ inputs.accept-deletion-label }}
        INPUT_INSTALL_TOOLS: ${{ inputs.install-tools }}
        INPUT_HELM_VERSION: ${{ inputs.helm-version }}
        INPUT_KUSTOMIZE_VERSION: ${{ inputs.kustomize-version }}
        INPUT_FETCH: ${{ inputs.fetch }}
    # A failed check must save the cache too, as the next run is likely to come soon.
    - name: Save the cache
      if: ${{ !cancelled() && steps.cache.outputs.key }}
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.cache.outputs.path }}
        key: ${{ steps.cache.outputs.key }}
    - name: Comment on the pull request
      if: ${{ !cancelled() && steps.check.outputs.comment }}
      shell: bash
      run: node "$GITHUB_ACTION_PATH/action/comment.mjs"
      env:
        COMMENT_FILE: ${{ steps.check.outputs.comment }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_TOKEN: ${{ inputs.token }}
