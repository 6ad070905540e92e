# shellcheck shell=bash
# Finds or installs what Alcove is built and tested with. Sourced by ./run, ./test and scripts/release.

cache="${XDG_CACHE_HOME:-$HOME/.cache}/alcove"
wasm_target=wasm32-unknown-unknown

log_step() { printf '\033[1m==> %s\033[0m\n' "$*" >&2; }
has_command() { command -v "$1" >/dev/null 2>&1; }
exit_with_error() {
  log_step "$*"
  exit 1
}

# confirm_install DESCRIPTION
# Asks before a change to the system. With no terminal to ask on, it needs ALCOVE_INSTALL=yes.
confirm_install() {
  [ "${ALCOVE_INSTALL:-}" = yes ] && return
  [ -t 0 ] || exit_with_error "Alcove needs to $1. Do that yourself, run this on a terminal, or set ALCOVE_INSTALL=yes."
  local answer
  read -r -p "Alcove needs to $1. Continue? [y/N] " answer || true
  [[ $answer == [yY]* ]] || exit_with_error "Nothing was installed."
}

apt_install() {
  has_command apt-get || exit_with_error "Please install $* and try again."
  confirm_install "install $* with apt-get, as root"
  log_step "Installing $*"
  local sudo=()
  [ "$(id -u)" = 0 ] || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
}

# conda_install DIRECTORY PACKAGE...
conda_install() {
  local directory="$cache/$1"
  shift
  log_step "Installing $* into $directory"
  rm -rf "$directory"
  micromamba create --quiet --yes --prefix "$directory" --channel conda-forge "$@" >&2
}

is_rust_ready() {
  has_command cargo && [ "$(rustc --version | cut -d. -f2)" -ge 95 ] &&
    [ -d "$(rustc --print target-libdir --target $wasm_target)" ]
}

# Rust 1.95 or newer with the WebAssembly target, and a C compiler for SQLite.
ensure_rust() {
  has_command cc || apt_install build-essential
  PATH="$PATH:$HOME/.cargo/bin"
  is_rust_ready 2>/dev/null && return
  if [ ! -x "$cache/rust/bin/cargo" ]; then
    if ! has_command rustup && ! has_command micromamba; then
      confirm_install "install Rust by running the script at https://sh.rustup.rs"
      curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --no-modify-path
    fi
    log_step "Adding Rust's WebAssembly target"
    has_command rustup && timeout 600 rustup target add $wasm_target 2>/dev/null && is_rust_ready && return
    has_command micromamba || exit_with_error "Alcove needs Rust 1.95 or newer with $wasm_target. Run: rustup update && rustup target add $wasm_target"
    conda_install rust rust=1.96.0 rust-std-$wasm_target=1.96.0
  fi
  PATH="$cache/rust/bin:$PATH"
  is_rust_ready || exit_with_error "The Rust in $cache/rust is incomplete. Delete that directory and try again."
}

is_node_ready() { has_command node && [ "$(node -p 'parseInt(process.versions.node)')" -ge 22 ]; }

# Node 22 or newer, Chromium, and the browser tests' packages.
ensure_browser_tools() {
  if ! is_node_ready; then
    has_command micromamba || [ -x "$cache/node/bin/node" ] || exit_with_error "The browser tests need Node 22 or newer. Please install it."
    [ -x "$cache/node/bin/node" ] || conda_install node nodejs=24
    PATH="$cache/node/bin:$PATH"
  fi
  [ -n "${CHROMIUM:-}" ] || has_command chromium || apt_install chromium
  if ! cmp -s e2e/package-lock.json e2e/node_modules/.installed; then
    log_step "Installing the browser tests' packages"
    (cd e2e && npm ci --no-audit --no-fund --loglevel=error && cp package-lock.json node_modules/.installed)
  fi
}

# The OCR models that the tests serve from a stand-in, from their publisher's wheel. It uses ensure_python_tools' pip.
ensure_ocr_models() {
  export ALCOVE_TEST_MODELS="$cache/ocr-models"
  local requirements=floorplan/tests/ocr-requirements.txt
  cmp -s $requirements "$ALCOVE_TEST_MODELS/installed.txt" && return
  log_step "Installing the OCR models into $ALCOVE_TEST_MODELS"
  rm -rf "$ALCOVE_TEST_MODELS"
  local wheel_directory="$ALCOVE_TEST_MODELS/wheel"
  "$cache/python/bin/pip" download --quiet --disable-pip-version-check --no-deps --only-binary :all: --require-hashes \
    --requirement $requirements --dest "$wheel_directory"
  python3 -m zipfile --extract "$wheel_directory"/*.whl "$wheel_directory"
  mv "$wheel_directory"/rapidocr/models/PP-OCRv6_*_small.onnx "$ALCOVE_TEST_MODELS"
  rm -rf "$wheel_directory"
  cp $requirements "$ALCOVE_TEST_MODELS/installed.txt"
}

# Independent readers that check the USDZ and DXF exports. It uses ensure_python_tools' pip.
ensure_file_validators() {
  "$cache/python/bin/pip" install --quiet --disable-pip-version-check --no-compile --requirement e2e/requirements.txt
}

# The linter and the type checker for the scripts that train the plan reader, with the packages whose types they use.
ensure_python_tools() {
  local tools="$cache/python" requirements=floorplan/training/lint-requirements.txt
  if ! cmp -s $requirements "$tools/installed.txt"; then
    python3 -c 'import ensurepip' 2>/dev/null || apt_install python3-venv
    log_step "Installing Python's linters into $tools"
    python3 -m venv --clear "$tools"
    "$tools/bin/pip" install --quiet --disable-pip-version-check --no-compile --requirement $requirements
    cp $requirements "$tools/installed.txt"
  fi
  PATH="$tools/bin:$PATH"
}
