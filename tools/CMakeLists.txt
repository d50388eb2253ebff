add_subdirectory(weft)
add_subdirectory(weftc)
add_subdirectory(weft-opt)
add_subdirectory(weft-pack)
