# shellcheck shell=bash
# What the scripts share. All their own output goes to standard error, which leaves standard output
# to the program.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# install_packages GROUP...: installs what is missing of those groups in packages.txt.
install_packages() {
  local group package packages missing=() as_root=()
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian; install the equivalents of $root/scripts/packages.txt yourself."
    return
  fi
  for group in "$@"; do
    packages=$(sed -n "s/^$group: //p" "$root/scripts/packages.txt")
    for package in $packages; do
      # shellcheck disable=SC2016
      dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -x installed >/dev/null ||
        missing+=("$package")
    done
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
} >&2

# build PRESET TARGET [CMAKE_OPTION...]: configures build/PRESET, and builds.
build() {
  cmake -S "$root" --preset "$1" --log-level=NOTICE "${@:3}"
  cmake --build "$root/build/$1" --target "$2" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
} >&2
