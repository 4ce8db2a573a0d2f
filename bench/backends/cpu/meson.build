if cpp.has_header('libyuv.h')
  optional_peers = files('libyuv_peers.cpp')
  peer_links = ['-lyuv']
endif
