# The package is put together in the build folder too, so that PYTHONPATH=BUILD/python finds it.
interpreter = import('python').find_installation(get_option('python'), pure: false, modules: 'nanobind')
if not interpreter.language_version().version_compare('>=3.11')
  error('The Python package needs Python 3.11 or later')
endif
nanobind_folder = run_command(interpreter, '-c', 'import nanobind; print(nanobind.__path__[0])', check: true).stdout().strip()
interpreter_dep = interpreter.dependency(required: false, include_type: 'system')
if not interpreter_dep.found()
  error('Python.h is missing. Install python3-dev (Debian, Ubuntu) or python3-devel (Fedora)')
endif
nanobind_flags = ['-isystem' + nanobind_folder / 'include', '-isystem' + nanobind_folder / 'ext/robin_map/include']
nanobind = static_library(
  'nanobind',
  nanobind_folder / 'src/nb_combined.cpp',
  cpp_args: nanobind_flags + ['-w', '-fno-strict-aliasing', '-DNDEBUG', '-DNB_COMPACT_ASSERTIONS'],
  dependencies: interpreter_dep,
  gnu_symbol_visibility: 'hidden',
  pic: true,
  override_options: ['optimization=2'],
)

binding_sources = files(
  'binding/arguments.cpp',
  'binding/array.cpp',
  'binding/arrays.cpp',
  'binding/call.cpp',
  'binding/filters.cpp',
  'binding/flow.cpp',
  'binding/frames.cpp',
  'binding/held_owners.cpp',
  'binding/import_array.cpp',
  'binding/interpreter.cpp',
  'binding/libraries.cpp',
  'binding/module.cpp',
  'binding/options.cpp',
  'binding/overlays.cpp',
  'binding/picture.cpp',
  'binding/picture_operations.cpp',
  'binding/results.cpp',
  'binding/runtime.cpp',
  'binding/streams.cpp',
  'binding/tensors.cpp',
  fs.is_dir('backends' / backend) ? 'backends' / backend / 'foreign_streams.cpp' : 'binding/no_foreign_streams.cpp',
)
binding_exports = meson.current_source_dir() / 'binding/exports.map'
subdir('ferry')
