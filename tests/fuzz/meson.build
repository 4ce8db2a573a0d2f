# `./run fuzz` builds these, with Clang.
readers = {'y4m': []} + (libpng.found() ? {'png': [libpng]} : {})
fuzzers = []
foreach name, libraries : {'dlpack': [], 'pictures': [], 'program_cache': [], 'regions': [], 'tuning_cache': []} + readers
  reads_files = name in readers
  fuzzers += executable(
    name + '-fuzzer',
    name + '_fuzz.cpp',
    reads_files ? files('../../tools/io/input_file.cpp', '../../tools/io/output_file.cpp', f'../../tools/io/@name@.cpp') : [],
    include_directories: ['..', '../../tools'],
    dependencies: [internals_dep, libraries],
    # Clang 19 and g++ make different symbols for one of fmt 9's templates.
    cpp_args: reads_files ? '-DFMT_HEADER_ONLY' : [],
    link_args: '-fsanitize=fuzzer',
    build_by_default: false,
  )
endforeach
alias_target('fuzzers', fuzzers)
