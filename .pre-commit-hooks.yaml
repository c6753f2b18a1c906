# A template or an included file may have any name, so each hook gets every file and picks its own.
# It also runs for a commit that only deletes, for which pre-commit has no file to give it.

- id: batchcfg-lint
  name: batchcfg lint
  description: Lint changes to CIME's machine files. The first run builds batchcfg in the hook's own clone.
  entry: tools/pre-commit-hook
  language: script
  types: [] # links and submodules too
  exclude: ^- # it would be taken for a flag
  always_run: true
  require_serial: true # one run must see every file

- id: batchcfg-lint-conda
  name: batchcfg lint
  description: Lint changes to CIME's machine files. The first run builds batchcfg with conda-forge's toolchain.
  # pre-commit makes the environment inside the hook's clone, and gives no other way to find that.
  entry: sh -c 'exec "$CONDA_PREFIX/../tools/pre-commit-hook" --conda "$@"' batchcfg-lint-conda
  language: conda
  types: []
  exclude: ^-
  always_run: true
  require_serial: true

- id: batchcfg-lint-system
  name: batchcfg lint
  description: Lint changes to CIME's machine files with the batchcfg on the PATH.
  # The shell turns death by a signal into a status, which pre-commit before 3.4 would miss.
  entry: sh -c 'batchcfg lint --hook "$@" || exit' batchcfg-lint-system
  language: system
  types: []
  exclude: ^-
  always_run: true
  require_serial: true
