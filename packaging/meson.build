version_numbers = meson.project_version().split('.')
exports = meson.current_source_dir() / 'exports.map'
library = library(
  package,
  link_whole: internals,
  include_directories: public_includes,
  dependencies: [fmt, threads, dl, native],
  link_args: ['-Wl,--version-script=' + exports] + library_link_flags,
  link_depends: exports,
  version: meson.project_version(),
  # Ferry promises that programs keep compiling, not that binaries keep loading, so each minor version has its own name.
  soversion: '@0@.@1@'.format(version_numbers[0], version_numbers[1]),
  install: true,
  install_rpath: native_rpath,
)

installed_targets = [library]

ferry_dep = declare_dependency(
  link_with: library,
  include_directories: public_includes,
  dependencies: [threads, native],
  variables: {'kernelc': kernelc.full_path()},
)
meson.override_dependency('ferry', ferry_dep)
meson.override_dependency(package, ferry_dep)

# Every installed path has the backend's name in it, and finds the others relatively, so an installation can be moved.
includes = get_option('includedir') / package
cmake_folder = get_option('libdir') / 'cmake' / 'ferry'
relative = {}
foreach name, ends : {
  'includes_from_bin': [get_option('bindir'), includes],
  'prefix_from_cmake': [cmake_folder, ''],
  'lib_from_programs': [get_option('libexecdir') / package, get_option('libdir')],
  'programs_from_bin': [get_option('bindir'), get_option('libexecdir') / package],
}
  from_and_to = ['--relative-to', get_option('prefix') / ends[0], get_option('prefix') / ends[1]]
  relative += {name: run_command('realpath', '-ms', from_and_to, check: true).stdout().strip()}
endforeach

foreach folder : [root / 'api', root / 'backends' / backend]
  install_subdir(folder / 'ferry', install_dir: includes)
endforeach

installed_kernelc = configuration_data()
installed_kernelc.merge_from(kernelc_settings)
installed_kernelc.set('CXX', '${CXX:-c++}')
installed_kernelc.set('FOLDERS', 'api="$(dirname "$(readlink -f "$0")")/@0@"; backend=$api'.format(relative['includes_from_bin']))
configure_file(input: kernelc_template, output: package + '-kernelc', configuration: installed_kernelc, install_dir: get_option('bindir'))

import('pkgconfig').generate(
  library,
  name: package,
  description: 'A portable GPU layer for imaging applications (@0@ backend)'.format(backend),
  subdirs: package,
  libraries: ['-Wl,-rpath,${rpath}'] + application_link_flags,
  extra_cflags: native_compile_flags,
  variables: {'rpath': '${libdir}', 'kernelc': '${prefix}' / get_option('bindir') / package + '-kernelc'},
  uninstalled_variables: {'rpath': meson.current_build_dir(), 'kernelc': kernelc.full_path()},
)

install_data('ferry-config.cmake', install_dir: cmake_folder)
configure_file(
  input: 'ferry-backend.cmake.in',
  output: package + '.cmake',
  configuration: {
    'BACKEND': backend,
    'PREFIX': relative['prefix_from_cmake'],
    'LIBDIR': get_option('libdir'),
    'BINDIR': get_option('bindir'),
    'INCLUDES': includes,
    'KIND': get_option('default_library') == 'static' ? 'STATIC' : 'SHARED',
    'COMPILE_FLAGS': ';'.join(native_compile_flags),
    'LINK_FLAGS': ';'.join(application_link_flags),
  },
  install_dir: cmake_folder,
)
configure_file(
  input: 'ferry-config-version.cmake.in',
  output: 'ferry-config-version.cmake',
  configuration: {'VERSION': meson.project_version()},
  install_dir: cmake_folder,
)
