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
  token:
    description: The token that writes the comment.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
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
    - name: Comment on the pull request
      if: ${{ !cancelled() && steps.check.outputs.comment }}
      shell: bash
      run: node "$GITHUB_ACTION_PATH/action/comment.mjs"
      env:
        COMMENT_FILE: ${{ steps.check.outputs.comment }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_TOKEN: ${{ inputs.token }}
