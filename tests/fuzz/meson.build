# `./run fuzz` builds these, with Clang.
readers = {'y4m': files('../../tools/io/y4m.cpp')}
# The programs may be disabled, and have then not looked for it.
png = dependency('libpng', required: false, include_type: 'system')
if png.found()
  readers += {'png': files('../../tools/io/png.cpp')}
  videos = files('../../tools/io/container.cpp', '../../tools/io/no_ffmpeg.cpp', '../../tools/io/video_reader.cpp')
  readers += {'rig': [readers['y4m'], readers['png'], videos, files('../../tools/stitch/rig.cpp')]}
endif
fuzzers = []
foreach name : ['dlpack', 'pictures', 'program_cache', 'regions', 'tuning_cache'] + readers.keys()
  reads_files = name in readers
  fuzzers += executable(
    name + '-fuzzer',
    name + '_fuzz.cpp',
    reads_files ? [readers[name], files('../../tools/io/input_file.cpp', '../../tools/io/output_file.cpp')] : [],
    include_directories: ['..', '../../tools'],
    dependencies: [internals_dep, reads_files ? png : []],
    # Clang 19 and g++ make different symbols for one of fmt 9's templates.
    cpp_args: reads_files ? '-DFMT_HEADER_ONLY' : [],
    link_args: '-fsanitize=fuzzer',
    build_by_default: false,
  )
endforeach
alias_target('fuzzers', fuzzers)
