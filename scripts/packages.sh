# shellcheck shell=bash
# Installs the Debian or Ubuntu packages that a command of ./run lacks. What is there counts, however it got there.

has_command() { command -v "$1" >/dev/null; }
has_header() { echo "#if !__has_include(<$1>)"$'\n#error\n#endif' | "${CXX:-c++}" -x c++ -E - >/dev/null 2>&1; }
has_python_module() { python3 -c "import $1" 2>/dev/null; }
has_python_headers() { [[ -e $(python3 -c 'import sysconfig; print(sysconfig.get_path("include"))' 2>/dev/null)/Python.h ]]; }
has_library() { pkg-config --exists "$1" 2>/dev/null; }
has_egl_driver() { { [[ -e /usr/share/glvnd/egl_vendor.d/50_mesa.json ]] && compgen -G '/usr/lib/*/dri/swrast_dri.so' >/dev/null; } || nvidia-smi -L >/dev/null 2>&1; }
has_fuzzer_runtime() { compgen -G "$(clang++-19 -print-resource-dir 2>/dev/null)/lib/*/libclang_rt.fuzzer*" >/dev/null; }
has_libcxx() { [[ -e /usr/lib/llvm-19/lib/libc++.so && -e /usr/lib/llvm-19/lib/libc++abi.so ]]; }
# The CUDA toolkit may register NVIDIA's driver on a machine with no GPU.
has_opencl_driver() { [[ -n ${OCL_ICD_VENDORS:-}${OCL_ICD_FILENAMES:-} ]] || grep -qsv nvidia /etc/OpenCL/vendors/*.icd || nvidia-smi -L >/dev/null 2>&1; }

# The package, the commands or backends that need it, and how to tell that it is there.
package_table=(
  "g++                 all             has_command ${CXX:-c++}"
  "python3             all             has_command python3"
  "meson               all             has_command meson"
  "ninja-build         all             has_command ninja"
  "pkg-config          all             has_command pkg-config"
  "libfmt-dev          all             has_header fmt/core.h"
  "libcli11-dev        all             has_header CLI/CLI.hpp"
  "libpng-dev          all             has_header png.h"
  "nlohmann-json3-dev  all             has_header nlohmann/json.hpp"
  "doctest-dev         test,lint,fuzz  has_header doctest/doctest.h"
  "libbenchmark-dev    bench,lint      has_header benchmark/benchmark.h"
  "ocl-icd-opencl-dev  opencl,intel    has_header CL/cl.h"
  "pocl-opencl-icd     opencl          has_opencl_driver -"
  "oclgrind            oclgrind        has_command oclgrind"
  "libvulkan-dev       lint            has_header vulkan/vulkan.h"
  "libyuv-dev          lint            has_header libyuv.h"
  "libswscale-dev      ffmpeg,lint     has_header libswscale/swscale.h"
  "libzimg-dev         lint            has_header zimg.h"
  "libavformat-dev     ffmpeg,lint     has_header libavformat/avformat.h"
  "ffmpeg              clips           has_command ffmpeg"
  "libegl-dev          opengl,lint     has_header EGL/egl.h"
  "libgl-dev           opengl,lint     has_header GL/glcorearb.h"
  "libopengl-dev       opengl          has_library opengl"
  "libegl-mesa0        opengl          has_egl_driver -"
  "libgl1-mesa-dri     opengl          has_egl_driver -"
  "libglfw3-dev        opengl,lint     has_header GLFW/glfw3.h"
  "xvfb                opengl          has_command xvfb-run"
  "xauth               opengl          has_command xauth"
  "cmake               packaging       has_command cmake"
  "git                 packaging       has_command git"
  "python3-venv        test,bench,lint has_python_module ensurepip"
  "python3-dev         test,bench,lint has_python_headers -"
  "clang-format-19     lint            has_command clang-format-19"
  "clang-tidy-19       lint            has_command clang-tidy-19"
  "clang-19            fuzz,packaging  has_command clang++-19"
  "libc++-19-dev       packaging       has_libcxx -"
  "libc++abi-19-dev    packaging       has_libcxx -"
  "g++-aarch64-linux-gnu arm64,arm64-short has_command aarch64-linux-gnu-g++"
  "qemu-user           arm64,arm64-short has_command qemu-aarch64"
  "libclang-rt-19-dev  fuzz            has_fuzzer_runtime -"
)
if [[ -n ${FERRY_TEST_DATA:-} ]]; then
  package_table+=("ffmpeg test has_command ffmpeg")
fi

# Sets `installed_packages` and `missing_packages`; the latter only of those that the arguments need.
survey_packages() {
  local row package needed_by probe subject need
  installed_packages=()
  missing_packages=()
  for row in "${package_table[@]}"; do
    read -r package needed_by probe subject <<<"$row"
    if "$probe" "$subject"; then
      [[ $probe != has_header ]] || installed_packages+=("$package")
    else
      for need in all "$@"; do
        if [[ ,$needed_by, == *",$need,"* ]]; then missing_packages+=("$package") && break; fi
      done
    fi
  done
}

install_missing_packages() {
  survey_packages "$@"
  ((${#missing_packages[@]})) || return 0
  if ! has_command apt-get; then
    echo "Please install your distribution's equivalents of: ${missing_packages[*]}" >&2
    exit 1
  fi
  echo "Installing with apt-get: ${missing_packages[*]}"
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing_packages[@]}"
  survey_packages "$@"
}
