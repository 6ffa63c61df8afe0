#!/usr/bin/env bash
# install.sh BUILD PREFIX VERSION: copies a build into a folder. Nothing in the result names that folder, so it can move.
set -euo pipefail
build=$1 prefix=$2 version=$3
root=$(dirname "$0")/..

mkdir -p "$prefix"/{bin,include,lib/{juliet,pkgconfig,cmake/Juliet},share/doc/juliet}
install -m 755 "$build/bin/juliet" "$prefix/bin"
install -m 644 "$build/include/julia.h" "$prefix/include"
install -m 755 "$build/lib/libjulia.so" "$prefix/lib"
install -m 644 "$build"/lib/juliet/*.o "$prefix/lib/juliet"
rm -rf "$prefix/lib/juliet/sysimg"
cp -RL "$build/lib/juliet/sysimg" "$prefix/lib/juliet"
install -m 644 "$build"/lib/juliet/*.so "$prefix/lib/juliet"  # after the sources, so that the image is the newer
cp -R "$root/LICENSE" "$root/README.md" "$root/docs" "$root/examples" "$prefix/share/doc/juliet"

cat > "$prefix/lib/pkgconfig/juliet.pc" <<END
prefix=\${pcfiledir}/../..

Name: Juliet
Description: A runtime for the Julia language, as a library
Version: $version
Cflags: -I\${prefix}/include
Libs: -L\${prefix}/lib -Wl,-rpath,\${prefix}/lib -ljulia
END

cat > "$prefix/lib/cmake/Juliet/JulietConfig.cmake" <<'END'
if(NOT TARGET Juliet::julia)
    get_filename_component(_juliet_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
    add_library(Juliet::julia SHARED IMPORTED)
    set_target_properties(Juliet::julia PROPERTIES
        IMPORTED_LOCATION "${_juliet_prefix}/lib/libjulia.so"
        INTERFACE_INCLUDE_DIRECTORIES "${_juliet_prefix}/include")
    unset(_juliet_prefix)
endif()
END
