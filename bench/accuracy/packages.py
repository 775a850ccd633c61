"""Unpacks packages from npm, Debian and conda-forge, each through its own client.

A package is named `npm:NAME@VERSION`, `conda:NAME==VERSION`, `debian:NAME/RELEASE` or, for the
upstream part of a source package, `debian-source:NAME/RELEASE`.
"""

import re
from pathlib import Path

from store import Store, made, shell

DEBIAN_LISTS = ["deb bookworm", "deb-src bookworm", "deb-src trixie"]
DEBIAN_KEYS = "/usr/share/keyrings/debian-archive-keyring.gpg"


def apt_get(store: Store) -> str:
    """apt-get with package lists of its own, from the machine's mirror."""
    folder = store.root / "packages" / "apt"
    command = (
        f"apt-get -qq -o Dir::Etc::SourceList={folder}/sources.list -o Dir::Etc::SourceParts=- "
        f"-o Dir::State::Lists={folder}/lists -o Dir::Cache={folder} "
        "-o APT::Sandbox::User=$(id -un)"
    )

    def update(_: Path) -> None:
        query = "apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian'"
        mirror = shell(query).stdout.partition("\n")[0]
        (folder / "lists/partial").mkdir(parents=True)
        with (folder / "sources.list").open("w") as sources:
            for kind, release in map(str.split, DEBIAN_LISTS):
                print(kind, f"[signed-by={DEBIAN_KEYS}]", mirror, release, "main", file=sources)
        shell(f"{command} update")

    made(folder, update)
    return command


def unpacked(store: Store, package: str) -> Path:
    registry, name = package.split(":")

    def unpack(folder: Path) -> None:
        if registry == "conda":
            channel = "--override-channels --channel conda-forge"
            folder.rmdir()
            shell(f"micromamba create --quiet --yes --no-deps --prefix {folder} {channel} {name}")
        elif registry == "npm":
            archive = shell(f"npm pack --silent {name}", folder).stdout.strip()
            shell(
                f"tar xf {archive} --strip-components=1 --exclude=prebuilds; rm {archive}", folder
            )
        elif registry == "debian":
            shell(f"{apt_get(store)} download {name}; dpkg-deb --extract *.deb .; rm *.deb", folder)
        else:
            shell(f"{apt_get(store)} source --download-only --only-source {name}", folder)
            shell("tar xf *.orig.tar.?z --strip-components=1; rm *_*.tar.* *.dsc", folder)

    return made(store.root / "packages" / re.sub(r"[^\w.]+", "-", package), unpack)
