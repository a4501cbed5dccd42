name: spancov
description: Measure which endpoints your end-to-end tests reach, gate on it, and write a job summary.

inputs:
  args:
    description: Options of `spancov report`, quoted as in a shell. Not needed with a spancov.toml.
    default: ""
  command:
    description: A test command. If given, it runs under `spancov run`.
    default: ""
  base:
    description: A saved coverage or scan to show the difference from. It is skipped if the file is absent.
    default: ""
  output:
    description: The folder that gets coverage.json, report.html and summary.md.
    default: spancov
  working-directory:
    description: Where to run.
    default: .

outputs:
  covered:
    description: How many endpoints the suite covers.
    value: ${{ steps.measure.outputs.covered }}
  total:
    description: How many endpoints there are.
    value: ${{ steps.measure.outputs.total }}

runs:
  using: composite
  steps:
    - name: Install spancov, unless it is on the PATH
      shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
      run: bash "$GITHUB_ACTION_PATH/install.sh"
    - name: Measure
      id: measure
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # Inputs travel as variables, so that no text in them is run as a script.
      env:
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_OUTPUT: ${{ inputs.output }}
      run: bash "$GITHUB_ACTION_PATH/measure.sh"
