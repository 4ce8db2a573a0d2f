if cpp.has_header('libyuv.h')
  optional_peers = files('libyuv_peers.cpp')
  peer_links = ['-lyuv']
endif
if cpp.has_header('libswscale/swscale.h')
  swscale_peer = files('swscale_peer.cpp')
  peer_links += ['-lswscale', '-lavutil']
endif
if cpp.has_header('zimg.h')
  zimg_peer = files('zimg_peer.cpp')
  peer_links += '-lzimg'
endif
