# Shared by examples/run, tests/run, benchmarks/run and CI. Everything here writes to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
program_packages=(libeigen3-dev libfast-float-dev libhowardhinnant-date-dev nlohmann-json3-dev libcli11-dev
  libfmt-dev)

# install_missing PACKAGE...: on Debian and Ubuntu, installs those that are absent. Elsewhere, or without
# the right to install, it leaves the libraries for CMake to fetch.
install_missing() {
  command -v apt-get >/dev/null || return 0
  local missing=() package as_root=()
  command -v "${CXX:-c++}" >/dev/null || missing+=(g++)
  command -v cmake >/dev/null || missing+=(cmake)
  command -v make >/dev/null || missing+=(make)
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *'ok installed' ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing with apt: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null ||
    echo "apt could not install them; CMake will fetch the libraries that it lacks."
} >&2 </dev/null

# configure FOLDER OPTION...: runs CMake, unless the folder already has every -D option at that value.
configure() {
  local folder=$1 option
  shift
  for option in "$@"; do
    option=${option#-D}
    if [[ ! -e $folder/cmake_install.cmake ]] ||
      ! sed 's/:[A-Z]*=/=/' "$folder/CMakeCache.txt" | grep -xF "$option" >/dev/null; then
      cmake -S "$root" -B "$folder" --log-level=WARNING -DTSEG_FETCH=ON -DTSEG_INSTALL=OFF \
        -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG" "$@"
      return
    fi
  done
} >&2 </dev/null

# build FOLDER [TARGET...]
build() {
  local folder=$1
  shift
  cmake --build "$folder" --parallel "$(getconf _NPROCESSORS_ONLN)" ${1:+--target} "$@"
} >&2 </dev/null
