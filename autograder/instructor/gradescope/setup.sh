#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the autograder's image.
set -euo pipefail
umask 022
source=$(dirname "$(realpath "$0")")
# Students' code may read this folder, so it lies outside /autograder and holds no secret.
public=$(realpath -m "$source/../../opt/epipole")

if ! python3 -c 'import ensurepip, ctypes; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y python3-venv libseccomp2
fi

# The image's own Python may be too old. uv fetches the instructor's version if it must.
python3 -m venv "$public/installer"
"$public/installer/bin/pip" install --no-cache-dir uv
export UV_PYTHON_INSTALL_DIR="$public/interpreters" UV_NO_CACHE=1 UV_COMPILE_BYTECODE=1
uv="$public/installer/bin/uv"
"$uv" venv --python "$(cat "$source/python-version")" "$public/python"
export VIRTUAL_ENV="$public/python"
if [ -s "$source/torch.txt" ]; then
    "$uv" pip install -r "$source/torch.txt" --index-url https://download.pytorch.org/whl/cpu
fi
"$uv" pip install -r "$source/requirements.txt"

cp -r "$source/code" "$public/"
"$public/python/bin/python" -m compileall -q "$public/code"
chmod -R a+rX "$public"

# A library that is missing should fail this build, and not the first submission.
ours=autograder.instructor.gradescope
PYTHONPATH="$public/code" "$public/python/bin/python" -P -c "import $ours.running, $ours.unprivileged"
