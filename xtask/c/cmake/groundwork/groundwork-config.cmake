# Defines groundwork::groundwork, the shared library, and except on Windows groundwork::static.
if(TARGET groundwork::groundwork)
  return()
endif()

get_filename_component(_groundwork "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

add_library(groundwork::groundwork SHARED IMPORTED)
set_target_properties(groundwork::groundwork PROPERTIES
  IMPORTED_LOCATION "${_groundwork}/lib/@SHARED@"
  INTERFACE_INCLUDE_DIRECTORIES "${_groundwork}/include")
if(WIN32)
  set_target_properties(groundwork::groundwork PROPERTIES
    IMPORTED_IMPLIB "${_groundwork}/lib/@SHARED@.lib")
elseif(APPLE)
  set_target_properties(groundwork::groundwork PROPERTIES IMPORTED_SONAME "@rpath/@SHARED@")
else()
  set_target_properties(groundwork::groundwork PROPERTIES IMPORTED_SONAME "@SHARED@")
endif()

if(NOT WIN32)
  add_library(groundwork::static STATIC IMPORTED)
  set_target_properties(groundwork::static PROPERTIES
    IMPORTED_LOCATION "${_groundwork}/lib/libgroundwork.a"
    INTERFACE_INCLUDE_DIRECTORIES "${_groundwork}/include"
    INTERFACE_LINK_LIBRARIES "@SYSTEM_LIST@")
endif()

unset(_groundwork)
