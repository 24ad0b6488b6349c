# shellcheck shell=bash
# What the scripts share. All their own output goes to standard error, which leaves standard output
# to the program.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

is_installed() {
  # shellcheck disable=SC2016
  dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -x installed >/dev/null
}

# Whether apt has a real package of that name.
is_offered() { apt-cache show "$1" 2>/dev/null | grep '^Version:' >/dev/null; }

# install_packages GROUP...: installs what is missing of those groups in packages.txt.
install_packages() {
  local group package packages=() missing=() as_root=()
  for group in "$@"; do
    read -r -a packages <<<"${packages[*]} $(sed -n "s/^$group: //p" "$root/scripts/packages.txt" | xargs)"
  done
  if ! command -v dpkg-query >/dev/null; then
    echo "This system has no apt. Warplight needs its equivalents of these Debian packages:"
    echo "${packages[*]%\?}" | fold -s
    return
  fi
  ((EUID == 0)) || as_root=(sudo)
  for package in "${packages[@]}"; do
    [[ $package == *\? ]] || is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]} == 0)) || "${as_root[@]}" apt-get update -qq
  for package in "${packages[@]}"; do
    if [[ $package == *\? ]] && ! is_installed "${package%\?}" && is_offered "${package%\?}"; then
      missing+=("${package%\?}")
    fi
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
} >&2

# build PRESET TARGET [CMAKE_OPTION...]: configures build/PRESET, and builds.
build() {
  local folder=$root/build/$1 answer
  cmake -S "$root" --preset "$1" --log-level=NOTICE "${@:3}"
  if [[ -t 0 && ! -e $folder/libwarplight.so ]] && grep -qx 'WARPLIGHT_MISSES_GPU:INTERNAL=ON' "$folder/CMakeCache.txt"; then
    read -r -p "Build for the CPU only? That takes some minutes. [y/N] " answer
    [[ $answer == [yY]* ]] || exit 1
  fi
  cmake --build "$folder" --target "$2" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
} >&2
