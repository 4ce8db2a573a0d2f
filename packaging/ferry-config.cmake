# find_package(ferry REQUIRED COMPONENTS cuda) gives the target ferry::cuda; without components, every installed backend.
include(CMakeFindDependencyMacro)

file(GLOB _ferry_installed RELATIVE "${CMAKE_CURRENT_LIST_DIR}" "${CMAKE_CURRENT_LIST_DIR}/ferry-*.cmake")
list(FILTER _ferry_installed EXCLUDE REGEX "^ferry-config")
list(TRANSFORM _ferry_installed REPLACE "^ferry-(.*)[.]cmake$" "\\1")
set(_ferry_wanted ${ferry_FIND_COMPONENTS})
if(NOT _ferry_wanted)
  set(_ferry_wanted ${_ferry_installed})
endif()

foreach(_ferry_backend IN LISTS _ferry_wanted)
  if(_ferry_backend IN_LIST _ferry_installed)
    set(ferry_${_ferry_backend}_FOUND TRUE)
    if(NOT TARGET ferry::${_ferry_backend})
      include("${CMAKE_CURRENT_LIST_DIR}/ferry-${_ferry_backend}.cmake")
    endif()
  elseif(ferry_FIND_REQUIRED_${_ferry_backend})
    set(ferry_FOUND FALSE)
    set(ferry_NOT_FOUND_MESSAGE "The ${_ferry_backend} backend is not installed; these are: ${_ferry_installed}")
  endif()
endforeach()

# ferry_add_kernels(<target> BACKEND <backend> SOURCES <file>... [OPTIONS <flag>...])
# Compiles files that launch kernels into the target, with its include folders and definitions.
function(ferry_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" BACKEND "SOURCES;OPTIONS")
  get_target_property(kernelc ferry::${given_BACKEND} FERRY_KERNELC)
  set(includes "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  set(definitions "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  foreach(source IN LISTS given_SOURCES)
    get_filename_component(source "${source}" ABSOLUTE)
    file(RELATIVE_PATH name "${CMAKE_CURRENT_SOURCE_DIR}" "${source}")
    string(MAKE_C_IDENTIFIER "${target}/${name}" name)
    set(object "${CMAKE_CURRENT_BINARY_DIR}/${name}.o")
    add_custom_command(
      OUTPUT "${object}"
      COMMAND "${CMAKE_COMMAND}" -E env "CXX=${CMAKE_CXX_COMPILER}" "${kernelc}" -c "${source}" -o "${object}"
        -MD -MF "${object}.d" ${given_OPTIONS}
        "$<$<BOOL:${includes}>:-I$<JOIN:${includes},;-I>>" "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},;-D>>"
      DEPENDS "${source}"
      DEPFILE "${object}.d"
      COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(${target} PRIVATE "${object}")
  endforeach()
endfunction()
