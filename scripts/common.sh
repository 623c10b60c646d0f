# shellcheck shell=bash disable=SC2034
# What every script needs to know. LLVM_VERSION chooses the LLVM to build for, and each has its own build folder.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export LLVM_VERSION=${LLVM_VERSION:-22}
build=$root/build
if [[ $LLVM_VERSION != 22 ]]; then
  build=$root/build-$LLVM_VERSION
fi
venv=$root/build/venv
export PATH=$PATH:$HOME/.cargo/bin
