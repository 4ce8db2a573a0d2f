# nvcc is called through kernelc, so this works with Meson versions that predate the installed toolkit.
nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc')
nvcc_path = run_command('realpath', nvcc.full_path(), check: true).stdout().strip()
cuda_root = fs.parent(fs.parent(nvcc_path))
cuda_libraries = fs.is_dir(cuda_root / 'lib64') ? cuda_root / 'lib64' : cuda_root / 'lib'

cuda_compile_flags = ['-isystem' + cuda_root / 'include']
cuda_link_flags = ['-L' + cuda_libraries, '-lcudart', '-Wl,-rpath,' + cuda_libraries]
if get_option('wheel')
  cuda_link_flags = ['-L' + cuda_libraries, '-lcudart_static', '-lrt']
endif

# Each listed architecture gets machine code, and the last also PTX, which later GPUs compile when they load it.
if architectures == ['native']
  architecture_flags = ['-arch=native']
elif architectures in [['all-major'], ['all']]
  # Most of the time goes into making PTX, so all share two: the oldest, and Hopper's, which lets kernels start early.
  numbers = []
  foreach code : run_command(nvcc, '--list-gpu-code', check: true).stdout().split()
    numbers += code.substring(3).to_int()
  endforeach
  oldest = 90
  foreach number : numbers
    oldest = number < oldest ? number : oldest
  endforeach
  architecture_flags = ['--threads=0', '-gencode=arch=compute_90,code=compute_90']
  foreach number : numbers
    if architectures == ['all'] or number % 10 == 0 or number == oldest
      architecture_flags += '-gencode=arch=compute_@0@,code=sm_@1@'.format(number < 90 ? oldest : 90, number)
    endif
  endforeach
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
native_rpath = cuda_libraries
