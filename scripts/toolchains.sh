# shellcheck shell=bash
# Fetches into build/toolchains what no Debian package holds. Each function prints the folder to use.

# The oldest nvcc that Ferry takes, from conda-forge.
provide_cuda12() {
  local folder=$PWD/build/toolchains/cuda12
  if [[ ! -x $folder/bin/nvcc ]]; then
    has_command micromamba || { echo "cuda12 takes CUDA 12.4 from conda-forge. Please install micromamba." >&2; return 1; }
    micromamba create --yes --quiet --prefix "$folder" --channel conda-forge cuda-version=12.4 \
      cuda-nvcc-tools cuda-nvcc-impl cuda-cudart-dev cuda-cudart-static cuda-driver-dev cuda-nvtx-dev >&2 || return 1
  fi
  echo "$folder/bin"
}

# Intel's OpenCL runtime for processors, from PyPI. The folder is for OCL_ICD_VENDORS.
provide_intel_opencl() {
  local folder=$PWD/build/toolchains/intel
  if [[ ! -f $folder/vendors/intel.icd ]]; then
    python3 -m venv "$folder" && "$folder/bin/pip" install --quiet --disable-pip-version-check intel-opencl-rt intel-cmplr-lib-rt >&2 || return 1
    mkdir -p "$folder/vendors"
    echo "$folder/lib/libintelocl.so" >"$folder/vendors/intel.icd"
  fi
  echo "$folder/vendors"
}
