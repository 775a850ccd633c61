The program names its version.

  $ profkit --version
  profkit \d+\.\d+\.\d+ (re)
