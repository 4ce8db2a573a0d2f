# `./run fuzz` builds these, with Clang.
fuzzers = []
foreach name : ['dlpack', 'program_cache', 'regions', 'tuning_cache', 'y4m']
  fuzzers += executable(
    name + '-fuzzer',
    name + '_fuzz.cpp',
    name == 'y4m' ? files('../../tools/io/input_file.cpp', '../../tools/io/output_file.cpp', '../../tools/io/y4m.cpp') : [],
    include_directories: ['..', '../../tools'],
    dependencies: internals_dep,
    # Clang 19 and g++ make different symbols for one of fmt 9's templates.
    cpp_args: name == 'y4m' ? '-DFMT_HEADER_ONLY' : [],
    link_args: '-fsanitize=fuzzer',
    build_by_default: false,
  )
endforeach
alias_target('fuzzers', fuzzers)
