python_package = [interpreter.extension_module(
  '_ferry',
  binding_sources,
  cpp_args: nanobind_flags + ['-DNDEBUG'],
  dependencies: [internals_dep, interpreter_dep],
  link_with: nanobind,
  gnu_symbol_visibility: 'hidden',
  link_args: '-Wl,--version-script=' + binding_exports,
  link_depends: binding_exports,
  override_options: ['optimization=2'] + joined,
  subdir: 'ferry',
  install: get_option('wheel'),
  install_tag: 'python-runtime',
)]

package_files = files(
  '__init__.py', '_adapters.py', '_array.py', '_devices.py', '_errors.py', '_ferry.pyi', '_filters.py', '_flow.py',
  '_frame.py', '_options.py', '_overlays.py', '_pictures.py', '_streams.py', '_tensors.py', 'py.typed',
)
foreach file : package_files
  python_package += fs.copyfile(file)
endforeach
alias_target('python-package', python_package)
if get_option('wheel')
  interpreter.install_sources(package_files, subdir: 'ferry')
endif
