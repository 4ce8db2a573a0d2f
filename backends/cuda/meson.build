# nvcc is called through kernelc, so this works with Meson versions that predate the installed toolkit.
nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc')
nvcc_path = run_command('realpath', nvcc.full_path(), check: true).stdout().strip()
cuda_root = fs.parent(fs.parent(nvcc_path))
toolkit_version = run_command(nvcc, '--version', check: true).stdout().split('release ')[1].split(',')[0]
if toolkit_version.version_compare('<12.4')
  error(f'@nvcc_path@ is CUDA @toolkit_version@, and Ferry needs 12.4 or later')
endif
# As conda lays it out.
if not fs.exists(cuda_root / 'include/cuda.h')
  cuda_root = cuda_root / 'targets' / host_machine.cpu_family() + '-linux'
endif
cuda_libraries = fs.is_dir(cuda_root / 'lib64') ? cuda_root / 'lib64' : cuda_root / 'lib'

cuda_compile_flags = ['-isystem' + cuda_root / 'include']
cuda_link_flags = ['-L' + cuda_libraries, '-lcudart', '-Wl,-rpath,' + cuda_libraries]
# The library has a runtime of its own, so that it loads on a machine without the toolkit.
library_link_flags = ['-L' + cuda_libraries, '-lcudart_static', '-lrt']
if get_option('wheel')
  cuda_link_flags = library_link_flags
endif

# Each listed architecture gets machine code, and the last also PTX, which later GPUs compile when they load it.
if architectures == ['native']
  architecture_flags = ['-arch=native']
elif architectures in [['all-major'], ['all']]
  # Most of the time goes into making PTX, so all share two: the oldest, and Hopper's, which lets kernels start early.
  numbers = []
  foreach code : run_command(nvcc, '--list-gpu-code', check: true).stdout().split()
    number = code.substring(3).to_int()
    numbers += number >= 70 ? [number] : []
  endforeach
  oldest = 90
  foreach number : numbers
    oldest = number < oldest ? number : oldest
  endforeach
  # Both are kept as PTX too: a Jetson loads no other GPU's machine code.
  architecture_flags = ['--threads=0', '-gencode=arch=compute_90,code=compute_90', f'-gencode=arch=compute_@oldest@,code=compute_@oldest@']
  foreach number : numbers
    if architectures == ['all'] or number % 10 == 0 or number == oldest or (number == 87 and host_machine.cpu_family() == 'aarch64')
      architecture_flags += '-gencode=arch=compute_@0@,code=sm_@1@'.format(number < 90 ? oldest : 90, number)
    endif
  endforeach
elif architectures.length() == 1 and architectures[0].endswith('-ptx')
  architecture_flags = ['-gencode=arch=compute_@0@,code=compute_@0@'.format(architectures[0].split('-')[0])]
else
  architecture_flags = ['-gencode=arch=compute_@0@,code=compute_@0@'.format(architectures[-1])]
  foreach architecture : architectures
    architecture_flags += '-gencode=arch=compute_@0@,code=sm_@0@'.format(architecture)
  endforeach
endif

kernelc_settings.set('NVCC', nvcc_path)
kernelc_settings.set('ARCHITECTURES', ' '.join(architecture_flags))
kernelc_flags = ['-Xcompiler=-fvisibility=hidden,-Wall,-Wextra'] + (get_option('werror') ? ['--Werror=all-warnings'] : [])

backend_sources = pointer_tensors + files(
  'copy.cpp', 'device.cpp', 'driver.cpp', 'external_memory.cpp', 'external_streams.cpp', 'flow.cpp',
  'flow_driver.cpp', 'graph.cpp', 'image.cpp', 'launch.cpp', 'memory.cpp', 'native.cpp', 'opengl.cpp', 'profiler.cpp', 'stream.cpp',
)
native_compile_flags = cuda_compile_flags
native_link_flags = cuda_link_flags
# An application with no kernels or native calls of its own must not need the toolkit, whatever its linker's default.
application_link_flags = ['-L' + cuda_libraries, f'-Wl,-L@cuda_libraries@,--push-state,--as-needed,-lcudart,--pop-state', '-Wl,-rpath,' + cuda_libraries]
native_rpath = cuda_libraries
