# Frozen code cannot be edited for a new compiler's warnings, so they never fail its build.
frozen_program = {'dependencies': ferry_dep, 'override_options': ['optimization=0', 'werror=false']}
frozen_kernelc_flags = ['-O0', '-w']

frozen_api = executable(
  'api-0.1',
  files('0.1/main.cpp', '0.1/memory.cpp', '0.1/pictures.cpp', '0.1/tensors.cpp'),
  kernel_compiler.process('0.1/kernels.cpp', extra_args: frozen_kernelc_flags),
  kwargs: frozen_program,
)
frozen_native = executable('native-0.1', f'0.1/native_@backend@.cpp', kwargs: frozen_program)

foreach name, program : {'API': frozen_api, 'native handles': frozen_native}
  foreach suffix, checker : {'': {}, ' under the hazard checker': {'FERRY_CHECK': 'hazards'}}
    test(f'0.1 @name@@suffix@', program, env: test_environment + checker, workdir: meson.current_source_dir() / '0.1', timeout: 600)
  endforeach
endforeach

if programs.has_key('info')
  test(
    '0.1 programs',
    python,
    args: ['-B', files('0.1/programs_test.py')],
    env: test_environment + {'FERRY_PROGRAMS': fs.parent(programs['info'].full_path())},
    depends: [programs['convert'], programs['flow'], programs['info'], programs['mosaic'], programs['stitch']],
    timeout: 600,
  )
endif
test('0.1 options', python, args: ['-B', files('0.1/options_test.py'), meson.global_build_root()])
test('frozen folders', python, args: ['-B', files('frozen_test.py')])
