# standalone/ is a project of its own.
video_examples = []
if has_ffmpeg and not get_option('examples').disabled() and get_option('b_sanitize') == 'none'
  example = {'override_options': ['optimization=0']}
  video_examples += executable('boxes', 'video/boxes.cpp', dependencies: [ferry_dep, ffmpeg_libraries], kwargs: example)
  glfw = dependency('glfw3', required: false, include_type: 'system')
  if glfw.found() and opengl.found()
    video_examples += executable('player', 'video/player.cpp', dependencies: [ferry_dep, ffmpeg_libraries, glfw, opengl], kwargs: example)
  endif
endif
