#!/usr/bin/env bash
# Fail if a folder includes a header from one that it may not use. See docs/architecture.md.
set -euo pipefail
cd "$(dirname "$0")/.."

declare -A may_use
may_use[base]="base"
may_use[model]="model ${may_use[base]}"
may_use[formats]="formats ${may_use[model]}"
may_use[binary]="binary ${may_use[model]}"
may_use[infer]="infer ${may_use[model]}"
may_use[remap]="remap ${may_use[infer]}"
may_use[convert]="convert formats ${may_use[remap]}"
may_use[merge]="merge ${may_use[convert]}"
may_use[generate]="generate binary ${may_use[convert]}"
may_use[load]="load binary ${may_use[merge]}"
may_use[show]="show ${may_use[formats]}"
may_use[validate]="validate show formats ${may_use[remap]}"
may_use[report]="report ${may_use[validate]}"
may_use[cli]=""

status=0
for folder in "${!may_use[@]}"; do
    [[ -d $folder ]] || continue
    allowed=$(tr ' ' '|' <<<"${may_use[$folder]:-none}")
    if grep -rnE '^#include "[^"]*/' "$folder" | grep -vE "#include \"($allowed)/"; then
        echo "$folder/ may use only: ${may_use[$folder]:-the public headers}" >&2
        status=1
    fi
done
exit $status
