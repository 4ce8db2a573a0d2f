flow_peer = files('flow_peer.cpp')
if cpp.has_header('nppi.h', args: native_compile_flags)
  optional_peers = files('npp_peers.cpp')
  peer_links = ['-lnppicc', '-lnppidei', '-lnppig', '-lnppc']
endif
