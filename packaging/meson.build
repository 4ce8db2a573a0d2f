library = library(
  package,
  link_whole: internals,
  include_directories: public_includes,
  dependencies: [fmt, threads, native],
  version: meson.project_version(),
)
ferry_dep = declare_dependency(link_with: library, include_directories: public_includes, dependencies: [threads, native])

import('pkgconfig').generate(
  library,
  name: package,
  description: 'A portable GPU layer for imaging applications (@0@ backend)'.format(backend),
  libraries: ['-Wl,-rpath,${rpath}'] + native_link_flags,
  extra_cflags: native_compile_flags,
  variables: {'rpath': '${libdir}'},
  uninstalled_variables: {'rpath': meson.current_build_dir(), 'kernelc': kernelc.full_path()},
)
