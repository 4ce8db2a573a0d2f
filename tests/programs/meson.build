# Raw video, Y4M and PNG are tested on the programs as they are without FFmpeg, which also start much sooner.
bare_programs = []
foreach name, parts : program_parts
  bare_programs += executable('ferry-' + name, dependencies: parts, link_whole: no_ffmpeg)
endforeach
foreach name : ['mosaic', 'convert', 'resize', 'colours', 'flow', 'stitch', 'tour', 'info']
  test(
    name,
    python,
    args: ['-B', files(name + '_test.py')],
    env: checked_environment + {'FERRY_PROGRAMS': meson.current_build_dir()},
    depends: bare_programs,
    timeout: 600,
  )
endforeach

foreach name : has_ffmpeg ? ['decoding', 'encoding'] : []
  test(
    name,
    python,
    args: ['-B', files(name + '_test.py')],
    suite: 'ffmpeg',
    env: checked_environment + {
      'FERRY_PROGRAMS': fs.parent(programs['info'].full_path()),
      'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'known_leaks.txt',
    },
    depends: [programs['convert'], programs['flow'], programs['info'], programs['mosaic'], programs['scene'], programs['stitch']],
    timeout: 600,
  )
endforeach
if video_examples.length() > 0
  test(
    'video examples',
    python,
    args: ['-B', files('examples_test.py')],
    suite: 'ffmpeg',
    env: checked_environment + {'FERRY_PROGRAMS': fs.parent(programs['info'].full_path()), 'FERRY_EXAMPLES': fs.parent(video_examples[0].full_path())},
    depends: [video_examples, programs['info']],
    timeout: 300,
  )
endif
