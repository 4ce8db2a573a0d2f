flow_peer = files('flow_peer.cpp')
if cpp.has_header('nppi.h', args: native_compile_flags)
  optional_peers = files('npp_peers.cpp')
  filter_peers = files('npp_filters.cpp')
  peer_links = ['-lnppicc', '-lnppidei', '-lnppif', '-lnppig', '-lnppist', '-lnppc']
endif
