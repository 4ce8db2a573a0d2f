backend_sources = files('device.cpp', 'memory.cpp', 'stream.cpp', 'work.cpp')
native_conversions = files('conversions.cpp')
