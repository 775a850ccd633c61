# profkit is not enrolled. Whoever enrols it fills in the first three.
homepage: ""
main_repo: ""
primary_contact: ""
language: c
base_os_version: ubuntu-24-04
sanitizers: [address, undefined]
