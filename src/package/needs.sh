# Installs what a command lacks. `./run` sources it, in the root of the repository.

need() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu. Assuming that you have: $*" >&2
        return
    fi
    local missing=() package
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}"
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
    # Two commands may run at once, and apt will not wait for itself.
    flock run "${as_root[@]}" apt-get update -qq
    flock run "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

need_programs() {
    local program
    for program; do command -v "$program" >/dev/null || need "$program"; done
}

need_node_modules() {
    need_programs npm
    [[ node_modules/.package-lock.json -nt package-lock.json ]] ||
        flock package.json npm ci --silent
}

# from_conda_forge FOLDER PACKAGE...: fails if there is no micromamba to fetch them with.
from_conda_forge() {
    [[ ! -d $1/conda-meta ]] || return 0
    command -v micromamba >/dev/null || return 1
    echo "Installing ${*:2} into $1"
    micromamba create --yes --quiet --prefix "$(realpath -m "$1")" --override-channels \
        --channel conda-forge "${@:2}" || { rm -rf "${1:?}"; exit 1; }
}

# NASA's portrait of Eileen Collins, which is in the public domain. Fails if there is no apt.
portrait=build-models/astronaut.png
need_portrait() {
    [[ ! -s $portrait ]] || return 0
    command -v apt-get >/dev/null || { echo "Put a photo of one person at $portrait" >&2; return 1; }
    mkdir -p build-models
    (
        cd build-models &&
            apt-get download -qq -oAPT::Sandbox::User="$(id -un)" python3-skimage &&
            dpkg --fsys-tarfile python3-skimage_*.deb | tar -xO --wildcards '*/astronaut.png' >astronaut.png &&
            rm python3-skimage_*.deb
    )
}
