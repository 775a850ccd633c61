- id: profkit-validate
  name: profkit validate
  description: Check profiles before they are committed.
  entry: contrib/pre-commit/validate.sh
  language: script
  files: '\.(afdo|prof|proftext|profdata|profraw|fdata)(\.(zst|gz))?$'
  require_serial: true # profkit uses all cores itself
