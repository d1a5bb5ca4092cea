# Finds libclang 17 or later, preferring 19. Set LibClang_ROOT to an LLVM prefix to choose another.
#
# Gives the target LibClang::LibClang, LibClang_VERSION (the major version) and LibClang_RESOURCE_DIR, the folder whose
# include/ holds that library's own stddef.h.

set(libclang_versions 19 20 21 22 23 24 25 18 17)

# Distributions install several versions side by side. The header, the library and the resources must all come from
# one of them, so each prefix is tried as a whole.
set(libclang_prefixes ${LibClang_ROOT} $ENV{LibClang_ROOT})
if(NOT libclang_prefixes)
  foreach(version IN LISTS libclang_versions)
    list(APPEND libclang_prefixes /usr/lib/llvm-${version} /usr/lib/llvm${version} /usr/lib64/llvm${version}
         /usr/lib/llvm/${version} /usr/local/llvm${version})
  endforeach()
  list(APPEND libclang_prefixes ${CMAKE_PREFIX_PATH} ${CMAKE_SYSTEM_PREFIX_PATH})
endif()

function(libclang_try_prefix prefix)
  find_library(libclang_found NAMES clang PATHS "${prefix}/lib" "${prefix}/lib64" NO_DEFAULT_PATH NO_CACHE)
  if(NOT libclang_found OR NOT EXISTS "${prefix}/include/clang-c/Index.h")
    return()
  endif()
  foreach(version IN LISTS libclang_versions)
    foreach(resources "${prefix}/lib/clang/${version}" "${prefix}/lib64/clang/${version}")
      if(EXISTS "${resources}/include/stddef.h")
        set(LibClang_VERSION ${version} PARENT_SCOPE)
        set(LibClang_LIBRARY "${libclang_found}" PARENT_SCOPE)
        set(LibClang_INCLUDE_DIR "${prefix}/include" PARENT_SCOPE)
        set(LibClang_RESOURCE_DIR "${resources}" PARENT_SCOPE)
        return()
      endif()
    endforeach()
  endforeach()
endfunction()

unset(LibClang_VERSION)
foreach(prefix IN LISTS libclang_prefixes)
  libclang_try_prefix("${prefix}")
  if(LibClang_VERSION)
    break()
  endif()
endforeach()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(LibClang
  REQUIRED_VARS LibClang_LIBRARY LibClang_INCLUDE_DIR LibClang_RESOURCE_DIR
  VERSION_VAR LibClang_VERSION
  REASON_FAILURE_MESSAGE "Kiln needs libclang 17 or later (Debian: libclang-19-dev), or LibClang_ROOT set to one.")

if(LibClang_FOUND AND NOT TARGET LibClang::LibClang)
  add_library(LibClang::LibClang UNKNOWN IMPORTED)
  set_target_properties(LibClang::LibClang PROPERTIES IMPORTED_LOCATION "${LibClang_LIBRARY}"
                                                      INTERFACE_INCLUDE_DIRECTORIES "${LibClang_INCLUDE_DIR}")
endif()
