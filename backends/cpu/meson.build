backend_sources = files('device.cpp', 'memory.cpp', 'stream.cpp', 'work.cpp')
native_conversions = files('conversions.cpp')
raster_executor = files('raster.cpp', 'raster_blocks.cpp')
raster_kernels = []
