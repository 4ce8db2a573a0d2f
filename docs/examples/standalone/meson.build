project('vignette', 'cpp', meson_version: '>=1.0', default_options: ['cpp_std=c++20', 'buildtype=release'])

# An installed Ferry if there is one, and else subprojects/ferry.wrap.
backend = get_option('gpu_backend')
ferry = dependency('ferry-' + backend, required: false, allow_fallback: false)
if not ferry.found()
  ferry = dependency('ferry', default_options: ['gpu_backend=' + backend])
endif

kernelc = generator(
  find_program(ferry.get_variable('kernelc').replace('\\ ', ' ')),  # pkg-config escapes spaces
  arguments: ['-c', '@INPUT@', '-o', '@OUTPUT@', '-MD', '-MF', '@DEPFILE@'],
  output: '@BASENAME@.o',
  depfile: '@BASENAME@.d',
)

executable('vignette', 'main.cpp', kernelc.process('vignette.cpp'), dependencies: ferry)
