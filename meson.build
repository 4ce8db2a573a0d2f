project(
  'ferry',
  'cpp',
  version: '0.2.0',
  meson_version: '>=1.0',
  default_options: ['cpp_std=c++20', 'buildtype=release', 'warning_level=3', 'pkgconfig.relocatable=true'],
)

fs = import('fs')
cpp = meson.get_compiler('cpp')
backend = get_option('gpu_backend')
architectures = get_option('gpu_architectures')
if backend == 'auto'
  smi = find_program('nvidia-smi', required: false)
  has_gpu = smi.found() and run_command(smi, '-L', check: false).stdout().contains('GPU ')
  has_nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: false).found()
  backend = has_gpu and has_nvcc ? 'cuda' : 'cpu'
  architectures = architectures == ['all-major'] ? ['native'] : architectures
  if has_gpu and not has_nvcc
    warning('This machine has an NVIDIA GPU but no nvcc, so Ferry is built for the CPU. Install the CUDA toolkit to use the GPU')
  endif
endif
package = 'ferry-' + backend

warnings = cpp.get_supported_arguments(
  '-Wconversion', '-Wsign-conversion', '-Wshadow', '-Wnon-virtual-dtor', '-Woverloaded-virtual', '-Wformat=2',
  '-Wdouble-promotion', '-Wimplicit-fallthrough', '-Wextra-semi',
)
# g++ takes a joined source for a header, which should not use an unnamed namespace.
warnings += cpp.get_supported_arguments('-Wno-subobject-linkage')
# Weights that the host works out must have the same bits everywhere, and on ARM64 a compiler fuses a * b + c unasked.
# There a char is unsigned too, and in OpenCL C it never is.
same_everywhere = ['-ffp-contract=off', '-fsigned-char']
add_project_arguments(warnings + same_everywhere, language: 'cpp')

fmt_flags = get_option('wheel') or get_option('fmt') == 'header-only' ? ['-DFMT_HEADER_ONLY'] : []
fmt = dependency('fmt', version: '>=9', include_type: 'system', required: false)
if fmt_flags != [] and cpp.has_header('fmt/core.h', dependencies: fmt)
  fmt = declare_dependency(dependencies: fmt.partial_dependency(compile_args: true, includes: true), compile_args: fmt_flags)
endif
if not fmt.found() or not cpp.has_header('nlohmann/json.hpp')
  error('''Ferry needs fmt 9 or later, nlohmann-json and pkg-config. Install them with one of
    apt install pkg-config libfmt-dev nlohmann-json3-dev
    dnf install pkgconf fmt-devel json-devel
    conda install -c conda-forge cxx-compiler pkg-config fmt nlohmann_json''')
endif
threads = dependency('threads')
dl = dependency('dl')

# For targets whose time goes into reading headers.
joined = ['unity=on', 'unity_size=12']

# Parts of the seam that a backend may take as they are.
no_dlpack_streams = files('common/runtime/seam/absent/no_dlpack_streams.cpp')
no_flow_engine = files('common/runtime/seam/absent/no_flow_engine.cpp')
no_graphs = files('common/runtime/seam/absent/no_graphs.cpp')
no_opengl_sharing = files('common/runtime/seam/absent/no_opengl_sharing.cpp')
no_semaphores = files('common/runtime/seam/absent/no_semaphores.cpp')
pointer_tensors = files('common/interop/pointer_tensors.cpp')

# A backend sets backend_sources, and changes any of these.
unjoined_sources = []  # generated ones, and those that a test replaces
native_compile_flags = []  # what <ferry/native.hpp> needs
native_link_flags = []
application_link_flags = []  # the same, for pkg-config and CMake
native_rpath = ''
library_link_flags = []  # for Ferry's shared library alone
native_conversions = files('common/runtime/seam/absent/no_native_conversions.cpp')
raster_executor = files('common/transfer/raster/gpu/executor.cpp', 'common/transfer/raster/gpu/recipes.cpp', 'common/transfer/raster/gpu/tile_recipe.cpp')
raster_kernels = files('common/transfer/raster/gpu/raster_kernels.cpp')
resampling_executor = files('common/picture/resize/gpu/launch_planes.cpp', 'common/picture/resize/gpu/launch_resampling.cpp', 'common/picture/resize/gpu/tiling.cpp')
picture_kernels = files(
  'common/picture/overlay/gpu/launch_overlays.cpp',
  'common/picture/resize/gpu/blending_builds.cpp',
  'common/picture/resize/gpu/filtering_builds.cpp',
  'common/picture/resize/gpu/plane_builds.cpp',
  'common/picture/warp/gpu/launch_warp.cpp',
)
kernelc_settings = configuration_data({'CXX': ' '.join(cpp.cmd_array()), 'SAME_EVERYWHERE': ' '.join(same_everywhere)})
kernelc_flags = ['-fvisibility=hidden', '-Wall', '-Wextra'] + warnings + (get_option('werror') ? ['-Werror'] : [])
foreach flag : get_option('cpp_args')
  if flag.startswith('-stdlib=') or flag.startswith('--sysroot=') or flag.startswith('--target=')
    kernelc_flags += flag
  endif
endforeach
if not get_option('avx512')
  kernelc_flags += '-DFERRY_NO_AVX512'
endif
if get_option('b_sanitize') != 'none'
  kernelc_flags += ['-O1', '-g1', '-fsanitize=' + get_option('b_sanitize')]
  # Clang warns that instrumented loops do not vectorise.
  kernelc_flags += cpp.get_supported_arguments('-Wno-pass-failed')
endif
if get_option('b_sanitize').contains('undefined')
  # Checks that are calls and do not return, and no scopes within a kernel's frame, compile much sooner.
  kernelc_flags += ['-fno-sanitize-recover=undefined', '-fno-sanitize-address-use-after-scope']
  kernelc_flags += cpp.get_supported_arguments('--param=asan-instrumentation-with-call-threshold=0')
endif
subdir('backends' / backend)
kernelc_flags += fmt_flags

public_includes = include_directories('api', 'backends' / backend)
subdir('common')
subdir('packaging')
if get_option('python') != ''
  subdir('python')
endif

if not meson.is_subproject() and not get_option('wheel')
  # For the programs, the examples and the tests. The library links neither.
  ffmpeg_libraries = []
  has_ffmpeg = true
  foreach name, version : {'libavformat': '59.27', 'libavcodec': '59.37', 'libavutil': '57.28', 'libswscale': '6.7'}
    ffmpeg_libraries += dependency(name, version: '>=' + version, required: get_option('ffmpeg'), include_type: 'system')
    has_ffmpeg = has_ffmpeg and ffmpeg_libraries[-1].found()
  endforeach
  opengl = dependency('opengl', required: false, include_type: 'system')
  egl = dependency('egl', required: false, include_type: 'system')
  has_opengl = opengl.found() and egl.found()
  summary({'FFmpeg, in the programs and tests': has_ffmpeg, 'OpenGL, in the tests': has_opengl}, bool_yn: true, section: 'Optional parts')

  foreach folder : ['tools', 'docs/examples', 'tests', 'bench']
    subdir(folder)
  endforeach
  alias_target('installed', installed_targets)
endif
