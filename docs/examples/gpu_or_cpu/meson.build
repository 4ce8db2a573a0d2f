project('gpu-or-cpu', 'cpp', meson_version: '>=1.0', default_options: ['cpp_std=c++20', 'buildtype=release'])

builds = []
foreach backend, is_for_gpu : {get_option('gpu_backend'): 1, 'cpu': 0}
  builds += static_library(
    'thumbnail-' + backend,
    'thumbnail.cpp',
    cpp_args: f'-DIS_FOR_GPU=@is_for_gpu@',
    dependencies: dependency('ferry-' + backend),
  )
endforeach

executable('gpu-or-cpu', 'main.cpp', link_with: builds)
