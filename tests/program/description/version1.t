Descriptions that the first release wrote still open, whole.

  $ for file in "$TESTDIR"/version1/*.yaml; do profkit inspect $file | cmp - $file; echo ${file##*/}; done
  gcc-lines.yaml
  probes.yaml
  sampled-md5.yaml
