opencl = dependency('OpenCL', include_type: 'system')

unjoined_sources += configure_file(
  input: 'prelude.cpp.in',
  output: 'prelude.cpp',
  configuration: {'LANGUAGE': fs.read('language.cl'), 'IMAGES': fs.read('images.cl'), 'NO_IMAGES': fs.read('no_images.cl')},
)
backend_sources = no_dlpack_streams + no_flow_engine + no_graphs + no_opengl_sharing + files(
  'context.cpp', 'copy.cpp', 'device.cpp', 'driver.cpp', 'extensions.cpp', 'external.cpp', 'image.cpp', 'launch.cpp',
  'memory.cpp', 'native.cpp', 'program.cpp', 'source.cpp', 'stream.cpp',
)
native_link_flags = ['-L' + opencl.get_variable('libdir'), '-lOpenCL']
application_link_flags = native_link_flags
