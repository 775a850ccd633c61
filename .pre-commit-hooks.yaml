- id: profkit-validate
  name: profkit validate
  description: Check profiles before they are committed. Needs profkit on PATH.
  entry: profkit validate
  language: system
  files: '\.(afdo|prof|proftext|profdata|profraw|fdata)(\.(zst|gz))?$'
  require_serial: true # profkit uses all cores itself
