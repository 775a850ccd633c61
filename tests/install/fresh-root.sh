#!/usr/bin/env bash
# usage: tests/install/fresh-root.sh SUITE TARBALL
# Makes a root of that release of Debian with nothing but its base system, and tries in it each way
# to get profkit. Run it as root; it takes about ten minutes, and downloads from this machine's mirror.
set -euo pipefail
suite=$1 tarball=$2
source=$(realpath "$(dirname "$0")/../..")
root=$(mktemp -d)
trap 'rm -rf --one-file-system "$root"' EXIT

# The sanitizers read /proc. It is mounted in a namespace that ends with the command.
inside() {
    echo "$suite: $1"
    # shellcheck disable=SC2016
    unshare --mount bash -c 'mount -t proc proc "$1/proc" && mount --rbind /dev "$1/dev" &&
        exec chroot "$1" env -i HOME=/root PATH=/usr/sbin:/usr/bin bash -euo pipefail -c "$2"' \
        - "$root" "cd /root && $1"
}

# main_job PROGRAM: merge a fleet, and gate the result.
main_job() {
    inside "$1 merge profkit/examples/fleet -o fleet.afdo && $1 validate fleet.afdo"
    "$source/build/profkit" merge "$source/examples/fleet" | cmp - "$root/root/fleet.afdo"
    rm "$root/root/fleet.afdo"
}

# shellcheck disable=SC2016 # the variable is apt's
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
debootstrap --variant=minbase "$suite" "$root" "$mirror" >/dev/null
chmod 755 "$root"
mkdir "$root/root/profkit"
git -C "$source" ls-files -z | tar -c -C "$source" --null -T - | tar -x -C "$root/root/profkit"

tar -xzf "$tarball" -C "$root/opt"
main_job '/opt/profkit-*/bin/profkit'

inside 'CI=true profkit/contrib/pre-commit/validate.sh profkit/examples/fleet'
inside 'cd profkit && ./dev demo && ./dev test'
inside 'cd profkit && ./dev package && apt-get install -qq -y ./build/profkit_*.deb'
main_job /usr/bin/profkit
