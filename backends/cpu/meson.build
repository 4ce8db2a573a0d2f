backend_sources = files('device.cpp', 'external.cpp', 'memory.cpp', 'stream.cpp', 'work.cpp')
backend_sources += no_dlpack_streams + no_flow_engine + no_graphs + no_opengl_sharing + pointer_tensors
unjoined_sources = no_semaphores
native_conversions = files('conversions.cpp')
raster_executor = files('raster.cpp', 'raster_blocks.cpp')
raster_kernels = []
resampling_executor = []
picture_kernels = files('pixel_rows.cpp', 'blend_tile.cpp', 'filter_tile.cpp', 'resampling.cpp', 'stored_cells.cpp', 'warp_rows.cpp', 'overlay_rows.cpp')
